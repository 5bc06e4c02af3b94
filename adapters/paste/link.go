package paste

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// link is an address that may install a server.
type link struct {
	// address is what stands before the query, in lower case.
	address, rawQuery string
	query             url.Values
}

func parseLink(text string) link {
	text = strings.ReplaceAll(strings.Trim(text, " \t\r\n<>"), "&amp;", "&")
	address, rawQuery, _ := strings.Cut(text, "?")
	l := link{address: strings.TrimSuffix(strings.ToLower(address), "/"), rawQuery: rawQuery, query: url.Values{}}
	for pair := range strings.SplitSeq(rawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if !mayHoldPlus(name, value) {
			value = strings.ReplaceAll(value, "+", " ")
		}
		l.query.Add(name, unescaped(value))
	}
	return l
}

// mayHoldPlus tells where a + is itself, as in base64 and in JSON that was not encoded as a form.
func mayHoldPlus(name, value string) bool {
	switch name {
	case "config", "inputs":
		// An encoder that escaped JSON's colons would have escaped a + too.
		return !strings.Contains(value, "%22%3A")
	case "name", "description", "header", "env":
		return false
	default:
		return true
	}
}

func unescaped(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// installPaths end the addresses of the pages and apps that install a server.
var installPaths = []string{
	"/install-mcp", "/mcp-install", "mcp/install", "mcp:/install", "mcp/add", "/add_mcp", "/add-mcp", "/mcp-import",
	"vscode.dev/redirect", "://v1/import",
}

// isLink reports whether text is an install link, as opposed to an ID or a server's own address.
func isLink(text string) bool {
	text = strings.TrimSpace(text)
	scheme, _, hasScheme := strings.Cut(strings.TrimPrefix(text, "<"), ":")
	if !hasScheme || scheme == "" || strings.Trim(strings.ToLower(scheme), "abcdefghijklmnopqrstuvwxyz+-") != "" {
		return false
	}
	l := parseLink(text)
	endsAddress := func(end string) bool { return strings.HasSuffix(l.address, end) }
	isInstallPath := slices.ContainsFunc(installPaths, endsAddress)
	switch {
	case strings.ContainsAny(l.address, " \t\r\n"):
		return false
	case isInstallPath:
		return l.rawQuery != "" || !spec.HasWebScheme(l.address)
	default:
		return l.isSpelledOut() || l.connector() != "" || l.query.Has("name") && l.holdsServer()
	}
}

// isSpelledOut reports whether the link has a parameter for each field of the server, as Goose's do.
func (l link) isSpelledOut() bool {
	isExtension := strings.HasSuffix(l.address, "/extension")
	return isExtension && (!spec.HasWebScheme(l.address) || l.query.Has("cmd") || l.query.Has("url"))
}

// connector returns the address in a link that adds a custom connector to a chat service.
func (l link) connector() string {
	return cmp.Or(l.query.Get("mcpServerUrl"), l.query.Get("connectorUrl"))
}

// holdsServer recognises the link of an app that is not known by its address.
func (l link) holdsServer() bool {
	root, err := l.config()
	return err == nil && len(entriesIn(root)) > 0
}

// maxRedirects is how many links may stand within one another.
const maxRedirects = 3

// link reads an install link. It opens no connection.
func (r Reader) link(text string) ([]Server, diag.List) {
	if len(text) > maxScript {
		return nil, diag.List{diag.Errorf(diag.InvalidJSON, "the link is longer than the limit of 64 KiB").
			Next(copyAgain)}
	}
	l := parseLink(text)
	for i := 0; i < maxRedirects && strings.HasSuffix(l.address, "/redirect") && isLink(l.query.Get("url")); i++ {
		l = parseLink(l.query.Get("url"))
	}
	root, err := l.server()
	if err != nil {
		return nil, diag.From(err)
	}
	servers, problems := r.servers(root)
	for i := range servers {
		s := &servers[i]
		s.Name = cmp.Or(s.Name, l.query.Get("name"), l.query.Get("mcpName"), l.query.Get("connectorName"))
		if apps := l.query.Get("apps"); apps != "" {
			s.Clients = clientsOf(strings.Split(apps, ","))
		}
		if l.isSpelledOut() {
			s.Inputs = l.variablesToAsk()
		}
	}
	return servers, problems
}

// server returns what the link installs, as JSON would have it.
func (l link) server() (tree.Value, error) {
	resource := l.query.Get("resource")
	switch {
	case resource != "" && resource != "mcp":
		return tree.Value{}, diag.Errorf(diag.InvalidJSON, "the link is for a %q, not for an MCP server", resource).
			Next("open it in CC Switch")
	case l.connector() != "":
		return with(tree.MapOf(), "url", tree.Str(l.connector())), nil
	case l.isSpelledOut():
		return l.spelledOut()
	default:
		return l.config()
	}
}

const copyAgain = "copy the whole link again, and put it in quotes so that the shell leaves its & alone"

// config decodes the JSON that is the link's config, or else its whole query.
func (l link) config() (tree.Value, error) {
	payload, inputs := l.query.Get("config"), l.query.Get("inputs")
	if whole := unescaped(l.rawQuery); strings.HasPrefix(whole, "{") {
		payload, inputs = whole, ""
	}
	text, ok := decodePayload(payload)
	if !ok {
		const message = "the link's config is missing, or is neither JSON nor base64"
		return tree.Value{}, diag.Errorf(diag.InvalidJSON, message).
			Next(copyAgain)
	}
	root, err := parseJSON(text)
	if err == nil && inputs != "" {
		var wrapped tree.Value
		wrapped, err = parseJSON(`{"inputs":` + inputs + "}")
		root = with(root, "inputs", wrapped.Get("inputs"))
	}
	if err != nil {
		return root, diag.Errorf(diag.InvalidJSON, "the link's config does not parse: %v", err).Next(copyAgain)
	}
	return root, nil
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

// spelledOut reads cmd, each arg, url, type, each header and each env. Of an env, the link has only a description.
func (l link) spelledOut() (tree.Value, error) {
	e := entryBuilder{}
	switch {
	case l.query.Get("url") != "":
		e.set("url", l.query.Get("url"))
	case l.query.Get("cmd") != "":
		e.set("command", l.query.Get("cmd"))
		e.add("args", l.query["arg"]...)
	default:
		return tree.Value{}, diag.Errorf(diag.InvalidJSON, "the link names neither a command nor an address").
			Next("use the JSON or the command from the same page; if you typed it, %s", copyAgain)
	}
	e.set("name", cmp.Or(l.query.Get("id"), l.query.Get("name")))
	if !spec.ValidID(l.query.Get("id")) && l.query.Has("name") {
		e.set("name", l.query.Get("name"))
	}
	e.set("type", l.query.Get("type"))
	e.set("description", l.query.Get("description"))
	for _, header := range l.query["header"] {
		name, value, _ := strings.Cut(header, "=")
		e.put("headers", name, value)
	}
	for _, input := range l.variablesToAsk() {
		e.put("env", input.Variable, reference.Prefixed.Spell(input.Variable))
	}
	return e.value(), nil
}

// variablesToAsk lists the env parameters. Goose keeps all their values as secrets.
func (l link) variablesToAsk() []Input {
	var inputs []Input
	for _, variable := range l.query["env"] {
		name, description, _ := strings.Cut(variable, "=")
		inputs = append(inputs, Input{Variable: name, Description: description, Secret: true})
	}
	return inputs
}
