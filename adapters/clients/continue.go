package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// continueDev is known from running the CLI 1.5.47, and from its source, continuedev/continue, as of June 2026.
// The CLI and the editor extensions share the user's file.
var continueDev = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "continue",
		Title:    "Continue",
		Aliases:  []string{"continue-dev", "cn"},
		Evidence: adapters.Ran,
		Locate:   inDir("CONTINUE_GLOBAL_DIR", ".continue", "config.yaml"),
		Project:  []string{".continue/mcpServers/servers.yaml"},
		Trust:    "it is opened in an editor; the CLI never loads it",
		Format:   document.YAML.WithNamedList("mcpServers"),
		// A file without these is invalid.
		Seed: tree.MapOf(
			tree.Member{Key: "name", Value: tree.Str("Local Config")},
			tree.Member{Key: "version", Value: tree.Str("1.0.0")},
			tree.Member{Key: "schema", Value: tree.Str("v1")},
		),
		// The editor extensions take references from here, and not from the environment.
		EnvFile: ".env",
		Map:     adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioOnly, typed("type", "stdio", "streamable-http", "sse")...),
			Bare:  spec.HTTP,
			Keys:  adapters.Keys{Cwd: "cwd", Headers: adapters.Key{"requestOptions", "headers"}},
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Templated},
				Hazards:  hazards{{Open: "${{", Close: "}}"}},
				Unset:    adapters.FailsServer,
				Pasted:   true,
			},
			// The CLI passes its environment on, and the editor extensions do not.
			Process:    adapters.Process{InWorkspace: true},
			Validation: adapters.Validation{Fragile: true},
		},
	}
})
