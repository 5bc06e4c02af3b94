package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// deepAgents is known from mcp_config.py (commit 6b81b18) and mcp_tools.py in langchain-ai/deepagents, and its filters
// from rulesync.
var deepAgents = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "deepagents",
		Title:    "Deep Agents Code",
		Evidence: adapters.Source,
		Locate:   inDir("DEEPAGENTS_HOME", ".deepagents", ".mcp.json"),
		Project:  []string{".deepagents/.mcp.json"},
		Trust:    "they are approved",
		Format:   document.JSON,
		Map:      adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: append(typed("type", "stdio", "http", "sse"), typed("transport", "stdio", "http", "sse")...),
			Bare:  spec.HTTP,
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced, reference.BracedDefault},
				// It also refuses a ${ that is not closed.
				Hazards: hazards{{Open: "${"}},
				Unset:   adapters.FailsServer,
			},
			Filter: adapters.Filter{
				Allow:     adapters.Key{"allowedTools"},
				Deny:      adapters.Key{"disabledTools"},
				AllowWins: true,
				Globs:     true,
			},
			OAuth:   &adapters.OAuth{Flag: adapters.Key{"auth"}, On: tree.Str("oauth")},
			Windows: wrapsShims,
		},
		NameRule: wordsOnly,
		Borrows:  []adapters.Borrowing{{ProjectFile: ".mcp.json"}},
		ProjectBlockers: func(s adapters.Surroundings) []adapters.Blocker {
			return []adapters.Blocker{sharedEntries(s, nil)}
		},
	}
})
