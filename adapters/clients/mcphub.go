package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// mcpHub is known from running mcp-hub 4.2.1, and from the source of the plugin that starts it, mcphub.nvim.
var mcpHub = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "mcphub",
		Title:    "mcphub.nvim",
		Aliases:  []string{"mcp-hub"},
		Evidence: adapters.Ran,
		Locate:   inHome(".config/mcphub/servers.json"),
		Project:  []string{".mcphub/servers.json"},
		Format:   document.JSONC,
		Reloads:  true,
		Map:      adapters.Key{"mcpServers"},
		Dialect:  mcpHubDialect(),
		// A project has a hub of its own, where the user's serves every folder.
		ProjectDialect: mcpHubDialect().With(func(d *adapters.Dialect) { d.Process.InWorkspace = true }),
	}
})

func mcpHubDialect() *adapters.Dialect {
	return &adapters.Dialect{
		Kinds:     untyped(allTransports),
		Bare:      spec.HTTP,
		FallsBack: true,
		Keys:      adapters.Keys{Cwd: "cwd"},
		Expansion: adapters.Expansion{
			Syntaxes: syntaxes{reference.Braced, reference.Prefixed, reference.BracedCommand},
			// It expands this only as a whole argument.
			Doubtful: syntaxes{reference.Bare},
			Hazards:  anyDollar,
			Unset:    adapters.FailsServer,
		},
		Process: adapters.Process{Inherits: adapters.Filtered, DropsEmpty: true, FillsEmpty: true},
		Switch:  disabledKey,
		Filter:  adapters.Filter{Deny: adapters.Key{"disabled_tools"}},
		OAuth:   signsInUnasked,
	}
}
