package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// commandCode is known from the docs in its package, release 1.64.0.
var commandCode = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:          "command-code",
		Title:         "Command Code",
		Evidence:      adapters.Docs,
		Locate:        inHome(".commandcode/mcp.json"),
		SharedProject: sharedProjectFile,
		Format:        document.JSON,
		Map:           adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: append(typed("transport", "stdio", "http", "sse"), typed("type", "stdio", "http", "sse")...),
			Bare:  spec.HTTP,
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced, reference.BracedDefault},
				Hazards:  anyBraced,
				Sure:     adapters.PairAttributes,
			},
			Switch: enabledKey,
			OAuth: &adapters.OAuth{
				ClientID: adapters.Key{"oauth", "clientId"},
				Scopes:   adapters.Key{"oauth", "scopes"},
				Port:     adapters.Key{"oauth", "callbackPort"},
			},
			Windows: wrapsShims,
		},
	}
})
