package paste

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// readme reads the connection once normalised has given its keys one spelling.
var readme = &adapters.Dialect{
	Kinds: []adapters.Kind{
		{Means: spec.Stdio, Key: "type", Value: "stdio"},
		{Means: spec.HTTP, Key: "type", Value: "http"},
		{Means: spec.SSE, Key: "type", Value: "sse"},
	},
	Bare: spec.HTTP,
	Keys: adapters.Keys{
		Cwd: "cwd", Forward: "env_vars", Bearer: "bearer_token_env_var", HeaderVars: "env_http_headers",
	},
	Validation: adapters.Validation{LooseText: true},
}

var (
	// describing are the keys that become the comment.
	describing = []string{
		"description", "comment", "tags", "homepage", "docs", "documentation", "repository", "website",
	}
	// besideTheServer are the other keys that are read apart, or mean nothing for it.
	besideTheServer = []string{"id", "name", "apps", "inputs", "enabled", "disabled", "source"}
)

// server reads one entry. Its problems are an error, or at most a note about what was left out.
func (r Reader) server(e entry, prompts map[string]prompt) (Server, diag.List) {
	v := normalised(e.value)
	read := readme.Read(v)
	s, _ := read.Server()
	fault := read.Fault()
	if slices.ContainsFunc(s.Refs(), func(ref *spec.Ref) bool { return ref.Name != "" }) {
		fault = "it runs mcpsw with the secrets of another manifest"
	}
	if fault != "" {
		problem := diag.Errorf(diag.InvalidSpec, "the pasted server %q cannot be used: %s", e.name, fault)
		return Server{}, diag.List{problem.Next("correct the text, and paste it again")}
	}
	references := &referenceReader{home: r.Home, prompts: prompts, ownEnv: s.Env}
	s = s.Rewrite(references.inText)
	if err := s.CheckSize(); err != nil {
		return Server{}, diag.From(err)
	}
	// The manifest would start a relative directory at itself, which is not what the paste's writer meant.
	if cwd, plain := s.Cwd.Plain(); plain && cwd != "" && !spec.IsAbs(cwd) && cwd[0] != '~' {
		s.Cwd = spec.Text{{Text: cwd, Raw: true}}
	}
	s.Switch = spec.OffIf(v.Get("disabled").Is(true) || v.Get("enabled").Is(false))

	rest := without(read.Rest([]adapters.Field{adapters.Connection}), slices.Concat(describing, besideTheServer)...)
	rest = takeOptions(&s, rest, e.timeoutInSeconds)
	server := Server{Name: e.name, Comment: comment(v), Clients: appsOf(v), Server: s, Inputs: references.inputs}
	return server, leftOut(e.name, slices.Concat(keysOf(rest), misplacedKeys(v, s.Transport, rest)))
}

func leftOut(server string, what []string) diag.List {
	if len(what) == 0 {
		return nil
	}
	shown := credential.MaskLine(strings.Join(what, ", "))
	note := diag.Notef(diag.UnsupportedField, "left out of the paste: %s", shown)
	next := "set timeouts in the server's block, and a client's own keys in extra"
	if len(what) == 1 && strings.HasPrefix(what[0], "--scope") {
		next = "to have it in one directory only, give add --directory DIR"
	}
	return diag.List{note.For("", server).Next("%s", next)}
}

func keysOf(v tree.Value) []string {
	keys := make([]string, len(v.Members))
	for i, m := range v.Members {
		keys[i] = m.Key
	}
	return keys
}

// misplacedKeys names what an entry has for another transport, unless it is among the rest already.
func misplacedKeys(v tree.Value, transport spec.Transport, rest tree.Value) []string {
	keys := []string{"command", "args", "env", "cwd"}
	if transport == spec.Stdio {
		keys = []string{"url", "headers"}
	}
	return slices.DeleteFunc(keys, func(key string) bool {
		value := v.Get(key)
		isEmpty := len(value.Text)+len(value.Items)+len(value.Members) == 0
		return isEmpty || rest.Get(key).Exists()
	})
}

// appsOf returns the clients that CC Switch's envelope switches on.
func appsOf(v tree.Value) []string {
	var apps []string
	for _, app := range v.Get("apps").Members {
		if app.Value.Is(true) {
			apps = append(apps, app.Key)
		}
	}
	return clientsOf(apps)
}

// clientsOf turns CC Switch's names of apps into spellings of clients. Only its name for Grok is none.
func clientsOf(apps []string) []string {
	var clients []string
	for _, app := range apps {
		if name := strings.TrimSuffix(strings.TrimSpace(app), "build"); name != "" {
			clients = append(clients, name)
		}
	}
	return clients
}

func comment(v tree.Value) string {
	var lines []string
	for _, key := range describing {
		value := v.Get(key)
		if len(value.Items) > 0 {
			lines = append(lines, key+": "+credential.MaskLine(strings.Join(value.Texts(), ", ")))
		} else if value.Text != "" {
			lines = append(lines, credential.MaskLine(value.Text))
		}
	}
	return strings.Join(lines, "\n")
}
