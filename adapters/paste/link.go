package paste

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// IsLink reports whether text is an install link, as opposed to an ID or a server's own address.
func IsLink(text string) bool {
	address, _ := splitLink(text)
	scheme, _, _ := strings.Cut(address, ":")
	if slices.Contains([]string{"ccswitch", "cursor", "vscode", "vscode-insiders"}, scheme) && scheme != address {
		return true
	}
	host, path, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "www."), "/")
	switch host {
	case "cursor.com":
		return strings.HasSuffix(path, "install-mcp")
	case "vscode.dev", "insiders.vscode.dev":
		return strings.HasPrefix(path, "redirect")
	}
	return false
}

// Link reads an install link of CC Switch, Cursor or VS Code. It opens no connection.
func (r Reader) Link(link string) ([]Server, diag.List) {
	address, rawQuery := splitLink(link)
	query := parameters(rawQuery)
	if inner := query["url"]; strings.HasSuffix(address, "/redirect") && IsLink(inner) {
		return r.Link(inner)
	}
	payload := query["config"]
	if whole := unescaped(rawQuery); strings.HasPrefix(whole, "{") {
		payload, query = whole, nil
	}
	if resource := query["resource"]; resource != "" && resource != "mcp" {
		return nil, diag.List{diag.Errorf(diag.InvalidJSON, "the link is for a %q, not for an MCP server", resource).Next("open it in CC Switch")}
	}
	text, ok := decodePayload(payload)
	if !ok {
		return nil, diag.List{diag.Errorf(diag.InvalidJSON, "the link's config is missing, or is neither JSON nor base64").
			Next("copy the whole link again, and put it in quotes so that the shell leaves its & alone")}
	}
	root, err := parseJSON(text)
	if inputs := query["inputs"]; err == nil && inputs != "" {
		var wrapped tree.Value
		wrapped, err = parseJSON(`{"inputs":` + inputs + "}")
		root = root.With([]string{"inputs"}, wrapped.Get("inputs"))
	}
	if err != nil {
		return nil, diag.List{diag.Errorf(diag.InvalidJSON, "the link's config does not parse: %v", err).Next("copy the whole link again")}
	}
	servers, problems := r.servers(root, document.JSONSyntax)
	for i := range servers {
		servers[i].Name = cmp.Or(servers[i].Name, strings.ReplaceAll(query["name"], "+", " "))
		if apps := query["apps"]; apps != "" {
			servers[i].Clients = clientsOf(strings.Split(apps, ","))
		}
	}
	return servers, problems
}

func splitLink(link string) (address, query string) {
	address, query, _ = strings.Cut(strings.Trim(link, " \t\r\n<>"), "?")
	return strings.TrimSuffix(strings.ToLower(address), "/"), query
}

// parameters keeps a + as it is, since base64 and JSON both have them. It takes the &amp; of a link that was copied from HTML.
func parameters(query string) map[string]string {
	values := map[string]string{}
	for pair := range strings.SplitSeq(strings.ReplaceAll(query, "&amp;", "&"), "&") {
		name, value, _ := strings.Cut(pair, "=")
		// An encoder that escaped JSON's colons would have escaped a + too, so there it stands for a space.
		if (name == "config" || name == "inputs") && strings.Contains(value, "%22%3A") {
			value = strings.ReplaceAll(value, "+", " ")
		}
		values[name] = unescaped(value)
	}
	return values
}

func unescaped(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// decodePayload takes JSON, or base64 in either alphabet whose + became spaces and whose padding may be lost.
func decodePayload(payload string) (string, bool) {
	if strings.HasPrefix(payload, "{") {
		return payload, true
	}
	repaired := strings.NewReplacer(" ", "+", "-", "+", "_", "/", "=", "").Replace(unescaped(payload))
	data, err := base64.RawStdEncoding.DecodeString(repaired)
	text := string(data)
	if strings.HasPrefix(text, "%7B") {
		text = unescaped(text)
	}
	return text, err == nil && text != ""
}

// clientsOf turns CC Switch's names of apps into spellings of clients.
func clientsOf(apps []string) []string {
	var clients []string
	for _, app := range apps {
		if app = strings.Replace(strings.TrimSpace(app), "grokbuild", "grok", 1); app != "" {
			clients = append(clients, app)
		}
	}
	return clients
}
