package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// kiro is known from the page on MCP configuration at kiro.dev, as of late 2026.
var kiro = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "kiro",
		Title:    "Kiro",
		Aliases:  []string{"kiro-cli"},
		Evidence: adapters.Docs,
		Desktop:  true,
		// Only the CLI heeds the variable, so whoever sets it is taken to mean the CLI.
		Locate:  inDir("KIRO_HOME", ".kiro", "settings/mcp.json"),
		Marks:   func(m adapters.Environment) []string { return []string{m.Dir("KIRO_HOME", ".kiro")} },
		Project: []string{".kiro/settings/mcp.json"},
		Format:  document.JSON,
		Reloads: true,
		Map:     adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioAndHTTP),
			Bare:  spec.HTTP,
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced},
				Hazards:  anyBraced,
				Sure:     adapters.PairAttributes,
			},
			Switch: disabledKey,
			Filter: adapters.Filter{Deny: adapters.Key{"disabledTools"}},
			OAuth: &adapters.OAuth{
				ClientID:    adapters.Key{"oauth", "clientId"},
				Scopes:      adapters.Key{"oauth", "oauthScopes"},
				OtherScopes: adapters.Key{"oauthScopes"},
				Port:        adapters.Key{"oauth", "redirectUri"},
				Redirect:    ":%d",
			},
			Validation: adapters.Validation{Cannot: needsHTTPS},
			Windows:    wrapsShims,
		},
	}
})
