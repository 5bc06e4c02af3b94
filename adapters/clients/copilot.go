package clients

import (
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// copilot is known from running 1.0.102, and from its bundle.
var copilot = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:          "copilot",
		Title:         "GitHub Copilot CLI",
		Aliases:       []string{"copilot-cli", "github-copilot"},
		Evidence:      adapters.Ran,
		Locate:        inDir("COPILOT_HOME", ".copilot", "mcp-config.json"),
		SharedProject: sharedProjectFile,
		Trust:         "the folder is trusted",
		Format:        document.JSONC,
		Lock:          flockOn(".mcp-writer.lock"),
		Map:           adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: append(typed("type", "local", "http", "sse"), typed("type", "stdio", "streamable-http", "")...),
			Bare:  spec.HTTP,
			Keys:  adapters.Keys{Cwd: "cwd"},
			Expansion: adapters.Expansion{
				Syntaxes:   syntaxes{reference.Braced, reference.Bare, reference.BracedDefault},
				KeepsEmpty: true,
				Hazards:    anyDollar,
				Tilde:      attributes{spec.Cwd},
				Indirect:   attributes{spec.Env},
			},
			Process:    inheritsInWorkspace,
			Switch:     disabledKey,
			Tool:       milliseconds("timeout"),
			Filter:     adapters.Filter{Allow: adapters.Key{"tools"}, Deny: adapters.Key{"excludeTools"}},
			OAuth:      &adapters.OAuth{ClientID: adapters.Key{"oauthClientId"}, Scopes: adapters.Key{"oauthScopes"}},
			Validation: adapters.Validation{Cannot: needsLiteralScheme},
		},
		Blockers: func(s adapters.Surroundings) []adapters.Blocker {
			settings := filepath.Join(s.Machine.Dir("COPILOT_HOME", ".copilot"), "settings.json")
			return []adapters.Blocker{s.DenyList(settings, "disabledMcpServers")}
		},
	}
})
