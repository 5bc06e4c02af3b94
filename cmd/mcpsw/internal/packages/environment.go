package packages

import (
	"path/filepath"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// exportedSettings are the flags that npx passes on as variables, so that an npm which the server runs goes to the same
// registry. It passes on none for a scope.
func exportedSettings(line launcher.Line) spec.Pairs {
	var variables spec.Pairs
	for _, setting := range line.Settings {
		name := strings.ReplaceAll(strings.TrimPrefix(setting.Name, "--"), "-", "_")
		if line.Kind == launcher.NPM && !strings.HasPrefix(name, "@") {
			variables = append(variables, spec.Pair{Name: "npm_config_" + name, Value: setting.Value})
		}
	}
	return variables
}

// launcherVariables are those that a launcher sets and that programs rely on.
func launcherVariables(line launcher.Line, conn launch.Connection, b build, buildDir string) []string {
	if line.Kind == launcher.PyPI {
		return []string{
			"PATH=" + joinPath(pythonBin(buildDir), pathOf(conn)),
			"UV=" + filepath.Join(b.ToolDir, "uv"+executableSuffix),
		}
	}
	cwd, _ := filepath.Abs(conn.Dir)
	var path []string
	for _, dir := range append([]string{buildDir}, ancestors(cwd)...) {
		path = append(path, filepath.Join(dir, nodeModules, ".bin"))
	}
	path = append(path, filepath.SplitList(pathOf(conn))...)
	// npx could not have run without node on PATH, so a server may count on it.
	nodeDir := filepath.Dir(b.Runtime.Path)
	path = lists.AppendNew(path, nodeDir)
	variables := []string{"PATH=" + joinPath(path...), "PWD=" + cwd, "INIT_CWD=" + cwd, "NODE=" + b.Runtime.Path}
	if line.Tool != launcher.Npx && line.Tool != launcher.NpmExec {
		return variables
	}
	variables = append(variables, "npm_command=exec", "npm_lifecycle_event=npx", "npm_node_execpath="+b.Runtime.Path)
	// Programs run this file with node, which would not do for a version manager's script.
	if script := disk.RealPath(filepath.Join(b.ToolDir, "npm")); filepath.Ext(script) == ".js" {
		variables = append(variables, "npm_execpath="+script)
	}
	return variables
}
