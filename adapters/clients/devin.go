package clients

import (
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// devin is known from docs.devin.ai and other projects' quotations of it, as of late 2026.
var devin = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "devin",
		Title:    "Devin",
		Aliases:  []string{"devin-desktop", "devin-cli"},
		Evidence: adapters.Docs,
		Locate: func(m adapters.Environment) string {
			if m.OS == "windows" {
				return filepath.Join(appData(m), "devin", "mcp_config.json")
			}
			return m.InHome(".config", "devin", "mcp_config.json")
		},
		Project: []string{".devin/mcp_config.json"},
		Format:  document.Format{Comments: true},
		Map:     adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds:     untyped(stdioOnly, typed("transport", "stdio", "http", "sse")...),
			Bare:      spec.HTTP,
			Expansion: adapters.Expansion{Syntaxes: syntaxes{reference.Prefixed}, Hazards: anyBraced},
			Switch:    disabledKey,
			Filter:    adapters.Filter{Deny: adapters.Key{"disabledTools"}},
			OAuth:     &adapters.OAuth{ClientID: adapters.Key{"oauthClientId"}},
			Windows:   wrapsShims,
		},
		Borrows: []adapters.Borrowing{
			devinImport("claude", claudeCode().Locate, ".mcp.json"),
			devinImport("opencode", openCode().Locate, "opencode.json"),
			devinImport("windsurf", windsurf().Locate, ""),
			devinImport("zed", zed().Locate, ".zed/settings.json"),
			{ProjectFile: ".cursor/mcp.json"},
			{ProjectFile: ".vscode/mcp.json"},
		},
	}
})

// devinImport is a client whose servers it loads until the setting of that name is switched off.
func devinImport(name string, locate func(adapters.Environment) string, projectFile string) adapters.Borrowing {
	return adapters.Borrowing{
		Locate:       locate,
		ProjectFile:  projectFile,
		Switch:       adapters.Key{"read_config_from", name},
		SettingsFile: "config.json",
	}
}
