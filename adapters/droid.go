package adapters

import (
	"github.com/mcpsw/mcpsw/adapters/document"
)

// Its docs and later reports disagree, so only what both support is used.
var droid = Client{
	Name: "droid", Title: "Factory Droid", Aliases: []string{"factory"}, Evidence: Docs,
	Locate:          inHome(".factory/mcp.json"),
	Program:         "droid",
	Project:         []string{".factory/mcp.json"},
	UserEntryCounts: true,
	Format:          document.JSON,
	Reloads:         true,
	Map:             Key{"mcpServers"},
	Dialect: &Dialect{
		Kinds:      typed("type", "stdio", "http", "sse"),
		Expansion:  Expansion{Forms: []Form{braced, anyBraced}, Sure: pairSites},
		Switch:     disabledKey,
		Filter:     Filter{Deny: Key{"disabledTools"}},
		OAuth:      &OAuth{},
		WrapsShims: true,
	},
}
