package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
)

// zCode is known from docs/usage/07-mcp.md in zai-org/ZCode, as of October 2026. Its paths are from a copy of the
// guide that comes with it, with which many other projects agree.
var zCode = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:            "zcode",
		Title:           "ZCode",
		Evidence:        adapters.Docs,
		Locate:          inHome(".zcode/cli/config.json"),
		Project:         []string{".zcode/config.json"},
		UserEntryCounts: true,
		Notice:          "stops loading .agents/mcp.json once this file has a server",
		Format:          document.JSON,
		Map:             adapters.Key{"mcp", "servers"},
		Dialect: &adapters.Dialect{
			Kinds:      typed("type", "stdio", "http", "sse"),
			Expansion:  adapters.Expansion{Hazards: anyBraced},
			Switch:     enabledKey,
			Validation: adapters.Validation{NeedsKind: true},
			Windows:    wrapsShims,
		},
		Blockers: func(s adapters.Surroundings) []adapters.Blocker {
			off := s.Value(s.Path, "features", "mcp").Is(false)
			return []adapters.Blocker{{
				Hides: func(string, *adapters.Entry) bool { return off },
				File:  s.Path,
				Why:   "features.mcp is false",
				Next:  "set it to true",
			}}
		},
	}
})
