package clients

import (
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// openHands is known from the source of OpenHands/OpenHands-CLI and of its SDK, as of May 2026.
var openHands = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "openhands",
		Title:    "OpenHands CLI",
		Evidence: adapters.Source,
		Locate:   inDir("OPENHANDS_PERSISTENCE_DIR", ".openhands", "mcp.json"),
		// Its web app makes the directory too, and does not read the file.
		Marks: func(m adapters.Environment) []string {
			return []string{filepath.Join(m.Dir("OPENHANDS_PERSISTENCE_DIR", ".openhands"), "agent_settings.json")}
		},
		Program: "openhands",
		Format:  document.JSON,
		Map:     adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: append(typed("transport", "stdio", "http", "sse"), typed("transport", "", "streamable-http", "")...),
			Bare:  spec.HTTP,
			// Later releases of its SDK expand these, but prefer a conversation's own secrets.
			Expansion: adapters.Expansion{
				Doubtful: syntaxes{reference.Braced, reference.BracedDefault},
				Hazards:  anyBraced,
			},
			Switch:  enabledKey,
			OAuth:   &adapters.OAuth{Flag: adapters.Key{"auth"}, On: tree.Str("oauth")},
			Windows: wrapsShims,
		},
	}
})
