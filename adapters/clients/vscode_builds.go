package clients

import (
	"cmp"
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
)

// These builds of VS Code have user files of their own. The paths are from ToolHive and from users' reports,
// as of January 2027.
var (
	vsCodeInsiders = sync.OnceValue(func() *adapters.Client {
		return vsCodeBuild("vscode-insiders", "VS Code Insiders", locateInsiders)
	})
	// vsCodeServer is the far end of a session over SSH, in WSL or in a container.
	vsCodeServer = sync.OnceValue(func() *adapters.Client {
		return vsCodeBuild("vscode-server", "VS Code Server", inHome(".vscode-server/data/User/mcp.json"))
	})
)

func locateInsiders(m adapters.Environment) string {
	return filepath.Join(cmp.Or(m.PathVar("VSCODE_APPDATA"), appData(m)), "Code - Insiders", "User", "mcp.json")
}

func vsCodeBuild(name, title string, locate func(adapters.Environment) string) *adapters.Client {
	build := *vsCode()
	build.Name = name
	build.Title = title
	build.Aliases = nil
	build.Evidence = adapters.Reports
	build.Locate = locate
	return &build
}
