package clients

import (
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// codeBuddy is known from running 2.192.0, and from its bundle.
var codeBuddy = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "codebuddy",
		Title:    "CodeBuddy Code",
		Evidence: adapters.Ran,
		// The first that exists hides the others, so a new file gets the last name.
		Locate: func(m adapters.Environment) string {
			dir := codeBuddyDir(m)
			last := filepath.Join(m.Dir("CODEBUDDY_CONFIG_DIR"), ".codebuddy.json")
			return existingOr(m, last, filepath.Join(dir, ".mcp.json"), filepath.Join(dir, "mcp.json"))
		},
		Marks:         func(m adapters.Environment) []string { return []string{codeBuddyDir(m)} },
		Program:       "codebuddy",
		SharedProject: sharedProjectFile,
		Trust:         "they are approved",
		Format:        document.JSONC,
		Map:           adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: claudeCodeDialect().Kinds,
			Bare:  spec.HTTP,
			Keys:  adapters.Keys{Cwd: "cwd"},
			Expansion: adapters.Expansion{
				Syntaxes:   syntaxes{reference.Braced, reference.BracedDefault},
				KeepsEmpty: true,
				Hazards:    anyBraced,
				UpperCase:  true,
			},
			Process: inheritsInWorkspace,
			Windows: wrapsShims,
		},
		PerDirectory: &adapters.PerDirectory{
			At: adapters.Key{"projects"},
			// They stay in this file even when another is the user file.
			Locate: func(m adapters.Environment) string {
				return filepath.Join(m.Dir("CODEBUDDY_CONFIG_DIR"), ".codebuddy.json")
			},
			DenyKey: "disabledMcpServers",
		},
		Settings: func(m adapters.Environment) string { return filepath.Join(codeBuddyDir(m), "settings.json") },
		ProjectBlockers: func(s adapters.Surroundings) []adapters.Blocker {
			return []adapters.Blocker{s.DenyList(s.Path, "disabledMcpServers")}
		},
	}
})

func codeBuddyDir(m adapters.Environment) string { return m.Dir("CODEBUDDY_CONFIG_DIR", ".codebuddy") }
