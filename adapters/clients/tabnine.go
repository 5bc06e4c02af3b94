package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// tabnine is known from the page "MCP Server Config" of docs.tabnine.com, as of late 2026. The keys of a remote
// entry and the filters are from rulesync.
var tabnine = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "tabnine",
		Title:    "Tabnine",
		Evidence: adapters.Docs,
		Locate:   inHome(".tabnine/agent/settings.json"),
		Project:  []string{".tabnine/agent/settings.json"},
		Trust:    "the workspace is trusted",
		Format:   document.Format{Comments: true},
		Map:      adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioOnly, typed("type", "stdio", "http", "sse")...),
			Bare:  spec.HTTP,
			Keys:  adapters.Keys{Cwd: "cwd"},
			// Its settings follow Gemini's, and it may or may not expand Gemini's references.
			Expansion: adapters.Expansion{Doubtful: syntaxes{reference.Braced, reference.Bare}, Hazards: anyDollar},
			Tool:      milliseconds("timeout"),
			Filter:    adapters.Filter{Allow: adapters.Key{"includeTools"}, Deny: adapters.Key{"excludeTools"}},
			Windows:   wrapsShims,
		},
	}
})
