package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// mastraCode is known from mastracode/sdk/src/mcp/config.ts in mastra-ai/mastra, at commit 034ff43.
var mastraCode = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "mastracode",
		Title:    "Mastra Code",
		Evidence: adapters.Source,
		Locate:   inHome(".mastracode/mcp.json"),
		Program:  "mastracode",
		Project:  []string{".mastracode/mcp.json"},
		Format:   document.JSON,
		Map:      adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioAndHTTP),
			Bare:  spec.HTTP,
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced, reference.Bare, reference.BracedDefault},
				Hazards:  anyDollar,
				Only:     attributes{spec.Env, spec.URL, spec.Headers},
				Unset:    adapters.BecomesEmpty,
			},
			OAuth: &adapters.OAuth{
				ClientID: adapters.Key{"oauth", "clientId"},
				Scopes:   adapters.Key{"oauth", "scopes"},
				Port:     adapters.Key{"oauth", "callbackPort"},
			},
			Windows: wrapsShims,
		},
		Borrows: []adapters.Borrowing{{ProjectFile: ".mcp.json"}},
	}
})
