package clients

import (
	"cmp"
	"slices"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// rovo is known from Atlassian's docs of the Rovo Dev CLI, as of January 2027, with details from rulesync.
var rovo = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "rovo",
		Title:    "Rovo Dev CLI",
		Aliases:  []string{"rovodev"},
		Evidence: adapters.Docs,
		Locate: func(m adapters.Environment) string {
			moved := pathFromSetting(m, m.Expand(rovoSetting(m, "mcpConfigPath").Text))
			// Its guide and its reference of settings give different names for the default.
			return cmp.Or(moved, firstExisting(m, m.InHome(".rovodev"), "mcp.json", "mcp_config.json"))
		},
		Marks:  markedBy(".rovodev"),
		Format: document.JSON,
		Map:    adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds:   typed("transport", "stdio", "http", "sse"),
			Bare:    spec.HTTP,
			Windows: wrapsShims,
		},
		Blockers: func(s adapters.Surroundings) []adapters.Blocker {
			disabled := rovoSetting(s.Machine, "disabledMcpServers").Texts()
			return []adapters.Blocker{{
				Hides: func(name string, _ *adapters.Entry) bool { return slices.Contains(disabled, name) },
				File:  s.Machine.InHome(rovoSettings),
				Why:   "mcp.disabledMcpServers lists it",
				Next:  "remove it from mcp.disabledMcpServers",
			}}
		},
	}
})

const rovoSettings = ".rovodev/config.yml"

func rovoSetting(m adapters.Environment, key string) tree.Value {
	return m.Files.Value(m.InHome(rovoSettings), document.YAML, "mcp", key)
}
