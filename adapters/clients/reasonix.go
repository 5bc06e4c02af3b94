package clients

import (
	"cmp"
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
)

// reasonix is known from internal/config/plugin_entry.go (commit 6a67def) and docs/CONFIG_PATHS.md (release 1.9) of
// esengine/DeepSeek-Reasonix.
var reasonix = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "reasonix",
		Title:    "Reasonix",
		Evidence: adapters.Source,
		Locate: func(m adapters.Environment) string {
			home := m.InHome(".reasonix")
			if m.OS == "windows" {
				home = filepath.Join(appData(m), "reasonix")
			}
			return filepath.Join(cmp.Or(m.PathVar("REASONIX_HOME"), home), "config.toml")
		},
		Program: "reasonix",
		Project: []string{"reasonix.toml"},
		Format:  document.TOML.WithNamedList("plugins"),
		Map:     adapters.Key{"plugins"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioOnly, typed("type", "stdio", "http", "sse")...),
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced, reference.BracedDefault},
				Hazards:  anyBraced,
			},
			Switch:  adapters.Switch{Key: "auto_start", Off: false},
			Startup: seconds("startup_timeout_seconds"),
			Tool:    seconds("call_timeout_seconds"),
			Windows: wrapsShims,
		},
		Borrows: []adapters.Borrowing{{ProjectFile: ".mcp.json"}},
	}
})
