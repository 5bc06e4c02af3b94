package clients

import (
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// visualStudio is known from the page "Use MCP servers" of Microsoft Learn, as of August 2025 (release 17.14).
var visualStudio = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "visual-studio",
		Title:    "Visual Studio",
		Evidence: adapters.Docs,
		Desktop:  true,
		Locate:   onlyOn("windows", inHome(".mcp.json")),
		// Other clients read a file of that name, so only the settings of release 17 or later count.
		OnlyMarks: true,
		Marks: func(m adapters.Environment) []string {
			return m.Files.Glob(filepath.Join(localAppData(m), "Microsoft", "VisualStudio", "1[7-9].0_*"))
		},
		Project: []string{".vs/mcp.json"},
		Format:  document.JSON,
		Reloads: true,
		Map:     adapters.Key{"servers"},
		Dialect: &adapters.Dialect{
			Kinds: typed("type", "stdio", "http", "sse"),
			Bare:  spec.HTTP,
			// It reads VS Code's files, and may or may not expand VS Code's references.
			Expansion: adapters.Expansion{Doubtful: syntaxes{reference.Prefixed, reference.Input}, Hazards: anyBraced},
			OAuth:     signsInUnasked,
			Windows:   wrapsShims,
		},
		Borrows: []adapters.Borrowing{
			{ProjectFile: ".mcp.json"}, {ProjectFile: ".vscode/mcp.json"}, {ProjectFile: ".cursor/mcp.json"},
		},
	}
})
