package clients

import (
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// cursor is known from running its SDK, @cursor/sdk 1.5.3, and from its docs of October 2026.
// The editor itself was not run.
var cursor = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "cursor",
		Title:    "Cursor",
		Aliases:  []string{"cursor-cli", "cursor-agent"},
		Evidence: adapters.Ran,
		Desktop:  true,
		Locate:   inHome(".cursor/mcp.json"),
		Program:  "cursor",
		Project:  []string{".cursor/mcp.json"},
		Trust:    "each new or changed server is approved",
		Format:   document.JSONC,
		Map:      adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds:     untyped([]spec.Transport{spec.HTTP}, typed("type", "stdio", "http", "sse")...),
			Bare:      spec.HTTP,
			FallsBack: true,
			Keys:      adapters.Keys{Cwd: "cwd"},
			// The editor and the SDK agree only on ${env:NAME}.
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Prefixed, reference.Braced},
				Doubtful: append(syntaxes{reference.BracedDefault}, editorVariables...),
				Hazards:  anyBraced,
				Tilde:    adapters.LocalAttributes,
				Dot:      attributes{spec.Args},
			},
			Process: adapters.Process{
				Inherits: adapters.Filtered, InWorkspace: true, Splits: adapters.SplitsWithoutArgs,
			},
			Startup: adapters.Timeout{
				Key: adapters.Key{"startupTimeoutSec"}, Unit: time.Second, Max: 5 * time.Minute, StdioOnly: true,
			},
			OAuth: &adapters.OAuth{
				ClientID: adapters.Key{"auth", "CLIENT_ID"},
				Scopes:   adapters.Key{"auth", "scopes"},
				NeedsID:  true,
			},
			Validation: adapters.Validation{Fragile: true},
		},
	}
})
