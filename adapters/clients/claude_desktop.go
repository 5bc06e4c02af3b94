package clients

import (
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
)

// claudeDesktop is known from the setup guide on modelcontextprotocol.io, and from users' reports up to
// September 2026.
var claudeDesktop = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "claude-desktop",
		Title:    "Claude Desktop",
		Evidence: adapters.Docs,
		Desktop:  true,
		Locate:   locateClaudeDesktop,
		Marks: func(m adapters.Environment) []string {
			return append(claudePackages(m), filepath.Join(appData(m), "Claude"))
		},
		Format:     document.JSON,
		RefusesBOM: true,
		Overwrites: true,
		Map:        adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds:   untyped(stdioOnly),
			Process: adapters.Process{Inherits: adapters.Filtered},
		},
		Blockers: claudeDesktopBlockers,
	}
})

const claudeDesktopFile = "Claude/claude_desktop_config.json"

// claudePackages returns the directory of an MSIX install, which has its own copy of %APPDATA%.
func claudePackages(m adapters.Environment) []string {
	if m.OS != "windows" {
		return nil
	}
	return m.Files.Glob(filepath.Join(localAppData(m), "Packages", "Claude_*"))
}

func packagedClaudeFile(dir string) string {
	return filepath.Join(dir, "LocalCache", "Roaming", claudeDesktopFile)
}

// locateClaudeDesktop creates the package's copy only if that cannot hide servers in the usual file.
func locateClaudeDesktop(m adapters.Environment) string {
	var files []string
	for _, dir := range claudePackages(m) {
		files = append(files, packagedClaudeFile(dir))
	}
	files = append(files, filepath.Join(appData(m), claudeDesktopFile))
	return existingOr(m, files[0], files...)
}

// claudeDesktopBlockers is for an MSIX install without its copy. Reports differ on whether it reads the usual file.
func claudeDesktopBlockers(s adapters.Surroundings) []adapters.Blocker {
	packages := claudePackages(s.Machine)
	if len(packages) == 0 || s.Path != filepath.Join(appData(s.Machine), claudeDesktopFile) {
		return nil
	}
	return []adapters.Blocker{{
		Hides: func(string, *adapters.Entry) bool { return true },
		File:  s.Path,
		Why:   "it is installed as an MSIX package, which may not read this file",
		Next:  "move the file to " + packagedClaudeFile(packages[0]),
	}}
}
