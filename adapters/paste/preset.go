package paste

import (
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

var presets = [...]struct{ name, command, about string }{
	{
		name:    "fetch",
		command: "uvx mcp-server-fetch",
		about:   "Fetches web pages as Markdown.",
	},
	{
		name:    "time",
		command: "uvx mcp-server-time",
		about:   "Tells the time and converts between time zones.",
	},
	{
		name:    "memory",
		command: "npx -y @modelcontextprotocol/server-memory",
		about:   "Keeps a knowledge graph between conversations.",
	},
	{
		name:    "sequential-thinking",
		command: "npx -y @modelcontextprotocol/server-sequential-thinking",
		about:   "Works through a problem step by step.",
	},
	{
		name:    "context7",
		command: "npx -y @upstash/context7-mcp",
		about:   "Looks up current documentation for libraries.",
	},
}

// presetNames lists the names that Preset knows.
func presetNames() []string {
	names := make([]string, len(presets))
	for i, p := range presets {
		names[i] = p.name
	}
	return names
}

// Preset returns a well-known server.
func Preset(name string) ([]Server, diag.List) {
	for _, p := range presets {
		if strings.EqualFold(p.name, name) {
			words := spec.Literals(strings.Fields(p.command)...)
			server := spec.Server{Transport: spec.Stdio, Command: words[0], Args: words[1:]}
			return []Server{{Name: p.name, Comment: p.about, Server: server}}, nil
		}
	}
	return nil, diag.List{diag.Errorf(diag.ServerNotFound, "there is no preset %q", name).
		Next("%s", diag.Suggest(name, presetNames(), "the presets are "+strings.Join(presetNames(), ", ")))}
}
