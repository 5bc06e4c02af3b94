package clients

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Trae and its edition for China are known from the page "Add MCP servers" of its docs, and their paths from
// ToolHive and from users' reports, all as of January 2027.
var (
	trae   = sync.OnceValue(func() *adapters.Client { return traeEdition("trae", "Trae") })
	traeCN = sync.OnceValue(func() *adapters.Client { return traeEdition("trae-cn", "Trae CN") })
)

// traeEdition describes an edition, whose title is also the name of its directory.
func traeEdition(name, title string) *adapters.Client {
	return &adapters.Client{
		Name:     name,
		Title:    title,
		Evidence: adapters.Docs,
		Desktop:  true,
		Locate:   func(m adapters.Environment) string { return filepath.Join(appData(m), title, "User", "mcp.json") },
		Project:  []string{".trae/mcp.json"},
		Trust:    "project MCP is switched on in its settings",
		Format:   document.JSON,
		Map:      adapters.Key{"mcpServers"},
		Dialect:  traeDialect(),
	}
}

func traeDialect() *adapters.Dialect {
	return &adapters.Dialect{
		Kinds:     untyped(stdioAndHTTP),
		Bare:      spec.HTTP,
		FallsBack: true,
		Expansion: adapters.Expansion{Syntaxes: syntaxes{reference.WorkspaceFolder}},
		Validation: adapters.Validation{
			Cannot: func(s spec.Server) string {
				if strings.Contains(s.Command.String(), " ") {
					return "cannot take a space in command"
				}
				return ""
			},
		},
		Windows: wrapsShims,
	}
}
