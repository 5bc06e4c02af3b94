package clients

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// vsCode is known from running 1.114 as code-server builds it, from the source of 1.151, and from its docs of
// November 2026. This is the default profile's file. A client block with a path reaches another profile.
var vsCode = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "vscode",
		Title:    "VS Code",
		Aliases:  []string{"code", "visual-studio-code"},
		Evidence: adapters.Ran,
		Desktop:  true,
		Locate:   func(m adapters.Environment) string { return filepath.Join(vscodeUserDir(m), "mcp.json") },
		Project:  []string{".vscode/mcp.json"},
		Trust:    "they are trusted",
		Notice: "is moving to Copilot's files and has deprecated this one; the client copilot writes those, " +
			"and recent releases read them",
		Format: document.JSONC,
		// Servers used to stand in the settings.
		Misplaced: func(m adapters.Environment) []adapters.Misplaced {
			dir := vscodeUserDir(m)
			if m.Project != "" {
				dir = filepath.Join(m.Project, ".vscode")
			}
			return misplacedIn(m, adapters.Key{"mcp", "servers"}, filepath.Join(dir, "settings.json"))
		},
		Map:            adapters.Key{"servers"},
		Dialect:        vsCodeDialect().With(func(d *adapters.Dialect) { d.Validation.Skips = needsOpenFolder }),
		ProjectDialect: vsCodeDialect(),
	}
})

func vsCodeDialect() *adapters.Dialect {
	return &adapters.Dialect{
		Kinds:     typed("type", "stdio", "http", "sse"),
		Bare:      spec.HTTP,
		FallsBack: true,
		Keys:      adapters.Keys{Cwd: "cwd"},
		Expansion: adapters.Expansion{
			Syntaxes: append(syntaxes{
				reference.Prefixed, reference.Input, reference.NamedWorkspace,
				reference.EditorSetting, reference.EditorCommand,
			}, editorVariables...),
			Hazards: anyBraced,
			Tilde:   adapters.LocalAttributes,
		},
		// It appends PATH to its own.
		Process:    adapters.Process{Inherits: adapters.Everything, Drops: []string{"PATH"}},
		OAuth:      &adapters.OAuth{ClientID: adapters.Key{"oauth", "clientId"}},
		Validation: adapters.Validation{LooseText: true},
	}
}

func vscodeUserDir(m adapters.Environment) string {
	if portable := m.PathVar("VSCODE_PORTABLE"); portable != "" {
		return filepath.Join(portable, "user-data", "User")
	}
	return filepath.Join(cmp.Or(m.PathVar("VSCODE_APPDATA"), appData(m)), "Code", "User")
}

// needsOpenFolder is for the user's file, which VS Code reads without a folder (microsoft/vscode issue 245905).
func needsOpenFolder(s spec.Server) string {
	for _, text := range s.Texts() {
		for _, part := range text {
			isWorkspace := part.Ref != nil && part.Ref.Dir == spec.WorkspaceDir
			if isWorkspace || part.Raw && strings.Contains(part.Text, reference.WorkspaceFolder.Open) {
				return "as of release 1.114, it resolves the workspace only in a project's file"
			}
		}
	}
	return ""
}
