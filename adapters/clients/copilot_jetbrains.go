package clients

import (
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// copilotJetBrains is known from the source of @github/copilot-language-server 1.583.0, and its path from
// microsoft/apm and the plugin's issue tracker.
var copilotJetBrains = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "copilot-jetbrains",
		Title:    "GitHub Copilot for JetBrains",
		Aliases:  []string{"copilot-intellij"},
		Evidence: adapters.Source,
		Desktop:  true,
		Locate: func(m adapters.Environment) string {
			base := configHome(m)
			if m.OS == "windows" {
				base = localAppData(m)
			}
			return filepath.Join(base, "github-copilot", "intellij", "mcp.json")
		},
		Format:  document.Format{Comments: true},
		Map:     adapters.Key{"servers"},
		Dialect: copilotServerDialect(),
	}
})

// copilotServerDialect is that of the language server behind Copilot's plugins.
func copilotServerDialect() *adapters.Dialect {
	return &adapters.Dialect{
		Kinds:     typed("type", "stdio", "http", "sse"),
		Bare:      spec.HTTP,
		FallsBack: true,
		// A plugin of 2025 ignored plain headers.
		Keys: adapters.Keys{
			Headers: adapters.Key{"requestInit", "headers"}, OtherHeaders: adapters.Key{"headers"},
		},
		Expansion: adapters.Expansion{Doubtful: syntaxes{reference.Prefixed, reference.Input}, Hazards: anyBraced},
		Tool:      milliseconds("timeout"),
		OAuth: &adapters.OAuth{
			ClientID: adapters.Key{"oauthClientId"},
			Scopes:   adapters.Key{"oauthScopes"},
			Port:     adapters.Key{"auth", "redirectPort"},
			NeedsID:  true,
		},
		Windows: wrapsShims,
	}
}
