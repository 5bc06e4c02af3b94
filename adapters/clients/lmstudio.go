package clients

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// lmStudio is known from its docs, lmstudio-ai/docs, as of April 2026, and from the source of lmstudio-js.
var lmStudio = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "lmstudio",
		Title:    "LM Studio",
		Evidence: adapters.Docs,
		Desktop:  true,
		Locate: func(m adapters.Environment) string {
			pointer := m.Files.Text(m.InHome(".lmstudio-home-pointer"))
			home := pathFromSetting(m, strings.TrimSpace(pointer))
			if home == "" {
				home = existingOr(m, m.InHome(".lmstudio"), m.InHome(".cache", "lm-studio"))
			}
			return filepath.Join(cmp.Or(m.PathVar("LMSTUDIO_HOME"), home), "mcp.json")
		},
		Format: document.JSON,
		Map:    adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioAndHTTP),
			Bare:  spec.HTTP,
			// It follows Cursor's notation, and may or may not expand Cursor's references.
			Expansion: adapters.Expansion{Doubtful: syntaxes{reference.Prefixed}, Hazards: anyBraced},
			OAuth:     &adapters.OAuth{ClientID: adapters.Key{"auth", "CLIENT_ID"}, FixedPort: 33389},
			Windows:   wrapsShims,
		},
	}
})
