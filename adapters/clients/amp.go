package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// amp is known from running release 0.0.1790142911 (September 2026), and from its bundle.
var amp = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "amp",
		Title:    "Amp",
		Aliases:  []string{"ampcode"},
		Evidence: adapters.Ran,
		Locate: func(m adapters.Environment) string {
			if file := m.PathVar("AMP_SETTINGS_FILE"); file != "" {
				return file
			}
			return firstExisting(m, configHome(m), "amp/settings.json", "amp/settings.jsonc")
		},
		Program:    "amp",
		Project:    []string{".amp/settings.json", ".amp/settings.jsonc"},
		Trust:      "they are approved with `amp mcp approve`",
		Format:     document.JSONC,
		RefusesBOM: true,
		Map:        adapters.Key{"amp.mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds:     untyped(allTransports),
			Bare:      spec.HTTP,
			FallsBack: true,
			Expansion: adapters.Expansion{Syntaxes: syntaxes{reference.Braced}, Hazards: anyBraced},
			FormerExpansion: &adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced},
				Hazards:  anyBraced,
				Sure:     adapters.RemoteAttributes,
			},
			Process: adapters.Process{
				Inherits:    adapters.Everything,
				Drops:       []string{"AMP_API_KEY", "AWS_VAULT_PROMPT"},
				InWorkspace: true,
			},
			OAuth:   signsInUnasked,
			Windows: wrapsShims,
		},
	}
})
