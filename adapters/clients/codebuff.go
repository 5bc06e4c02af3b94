package clients

import (
	"slices"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// codebuff is known from load-mcp-config.ts and its schema in CodebuffAI/codebuff, as of 2026.
var codebuff = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "codebuff",
		Title:    "Codebuff",
		Evidence: adapters.Source,
		Locate:   inHome(".agents/mcp.json"),
		// Many programs keep files in that directory. Its own settings still have its former name.
		Marks:           markedBy(".config/manicode"),
		OnlyMarks:       true,
		Program:         "codebuff",
		Project:         []string{".agents/mcp.json"},
		UserEntryCounts: true,
		Format:          document.JSON,
		RefusesBOM:      true,
		Map:             adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioOnly, typed("type", "stdio", "http", "sse")...),
			Bare:  spec.HTTP,
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Bare},
				Hazards:  anyDollar,
				Only:     attributes{spec.Env},
				Unset:    adapters.LosesAll,
			},
			Validation: adapters.Validation{StrictKeys: true, Invalid: unknownCodebuffKey, Fragile: true},
			Windows:    wrapsShims,
		},
	}
})

func unknownCodebuffKey(entry tree.Value) string {
	for _, member := range entry.Members {
		if !slices.Contains([]string{"type", "command", "args", "env", "url", "params", "headers"}, member.Key) {
			return "it has the unknown key " + member.Key
		}
	}
	return ""
}
