package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// windsurf is known from its docs and other projects' quotations of them, as of September 2026.
// This is the file of its Cascade agent, whose successor is devin.
var windsurf = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "windsurf",
		Title:    "Windsurf",
		Evidence: adapters.Reports,
		Desktop:  true,
		Locate:   inHome(".codeium/windsurf/mcp_config.json"),
		Format:   document.JSON,
		Map:      adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds:     untyped(allTransports),
			Bare:      spec.HTTP,
			FallsBack: true,
			Keys:      adapters.Keys{URLs: []adapters.URLKey{{Key: "serverUrl"}, {Key: "url"}}},
			Expansion: adapters.Expansion{Syntaxes: syntaxes{reference.Prefixed}, Hazards: anyBraced},
			OAuth:     signsInUnasked,
			Windows:   wrapsShims,
		},
	}
})
