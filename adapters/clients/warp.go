package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// warp is known from app/src/ai/mcp in warpdotdev/warp, as of August 2026 and at commit 08a1670.
var warp = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "warp",
		Title:    "Warp",
		Evidence: adapters.Source,
		Desktop:  true,
		Locate:   inHome(".warp/.mcp.json"),
		Project:  []string{".warp/.mcp.json"},
		Trust:    "each server is started by hand",
		Format:   document.JSON,
		Reloads:  true,
		Map:      adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			// A URL is tried as streamable HTTP, then as SSE.
			Kinds:     untyped(allTransports),
			Bare:      spec.HTTP,
			FallsBack: true,
			Keys: adapters.Keys{
				Cwd: "working_directory", URLs: []adapters.URLKey{{Key: "url"}, {Key: "serverUrl"}},
			},
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced},
				// It makes a template of each entry, and starts none that has a {{field}} of its own.
				Hazards:  hazards{{Open: "${", Close: "}"}, {Open: "{{", Close: "}}"}},
				Reparsed: adapters.PairAttributes,
				Unset:    adapters.LosesAll,
				Pasted:   true,
			},
			Process: adapters.Process{Inherits: adapters.Everything, DropsEmpty: true},
			OAuth:   signsInUnasked,
		},
	}
})
