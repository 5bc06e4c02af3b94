package clients

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
)

// zoo succeeds Roo Code, whose schema it kept. It is known from McpHub.ts in the source of both, and its path from
// users' reports, all as of January 2027.
var zoo = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "zoo",
		Title:    "Zoo Code",
		Aliases:  []string{"roo", "roo-code"},
		Evidence: adapters.Source,
		Desktop:  true,
		Locate: func(m adapters.Environment) string {
			stores := zooStores(m)
			return filepath.Join(existingOr(m, stores[0], stores...), "settings", "mcp_settings.json")
		},
		Marks:   zooStores,
		Project: []string{".roo/mcp.json"},
		Format:  document.JSON,
		Reloads: true,
		Map:     adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioOnly, typed("type", "stdio", "streamable-http", "sse")...),
			Keys:  adapters.Keys{Cwd: "cwd"},
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Prefixed, reference.WorkspaceFolder},
				Hazards:  anyBraced,
				Pasted:   true,
			},
			Process:    adapters.Process{Inherits: adapters.Filtered},
			Switch:     disabledKey,
			Tool:       adapters.Timeout{Key: adapters.Key{"timeout"}, Unit: time.Second, Max: time.Hour},
			Filter:     adapters.Filter{Deny: adapters.Key{"disabledTools"}},
			OAuth:      signsInUnasked,
			Validation: adapters.Validation{StrictKeys: true, Fragile: true},
		},
	}
})

// zooStores lists where VS Code keeps the data of the extension, and of its predecessor.
func zooStores(m adapters.Environment) []string {
	storage := filepath.Join(appData(m), "Code", "User", "globalStorage")
	return inEach([]string{storage}, "zoocodeorganization.zoo-code", "rooveterinaryinc.roo-cline")
}
