package clients

import (
	"slices"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// droid is known from running 0.225.2, and from its bundle.
var droid = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:            "droid",
		Title:           "Factory Droid",
		Aliases:         []string{"factory"},
		Evidence:        adapters.Ran,
		Locate:          inDir("FACTORY_HOME_OVERRIDE", "", ".factory/mcp.json"),
		Program:         "droid",
		Project:         []string{".factory/mcp.json"},
		UserEntryCounts: true,
		Format:          document.Format{Comments: true},
		RefusesBOM:      true,
		Reloads:         true,
		Map:             adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: typed("type", "stdio", "http", "sse"),
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced, reference.BracedDefault},
				Hazards:  anyBraced,
				Only:     adapters.PairAttributes,
				Unset:    adapters.FailsServer,
			},
			FormerExpansion: &adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced},
				Hazards:  anyBraced,
				Sure:     adapters.PairAttributes,
			},
			// A server inherits the environment only while the sandbox is off, so variables are passed on by name.
			Process: adapters.Process{InWorkspace: true},
			Switch:  disabledKey,
			Startup: milliseconds("connectTimeout"),
			Tool:    milliseconds("timeout"),
			Filter:  adapters.Filter{Allow: adapters.Key{"enabledTools"}, Deny: adapters.Key{"disabledTools"}},
			OAuth: &adapters.OAuth{
				ClientID:    adapters.Key{"oauth", "clientId"},
				Issuer:      adapters.Key{"oauth", "authorizationServerIssuer"},
				NeedsIssuer: true,
				Scopes:      adapters.Key{"oauth", "scopes"},
				Port:        adapters.Key{"oauth", "callbackPort"},
			},
			Validation: adapters.Validation{
				Fragile: true,
				// Only an unknown type is known to cost more than its own entry.
				Tolerates: func(entry tree.Value) bool {
					return slices.Contains([]string{"", "stdio", "http", "sse"}, entry.Get("type").Text)
				},
			},
			Windows: wrapsShims,
		},
		Confuses: "-. ",
	}
})
