package packages

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// npmrc is the .npmrc that npx would have read besides the user's, or "". npm takes the nearest directory with packages
// for the project. If that has none, the project's own counts all the same, so that no private name goes astray.
func (j Job) npmrc() string {
	if j.Dir() == "" || j.Line.Kind != launcher.NPM {
		return ""
	}
	hasPackages := func(dir string) bool {
		return disk.Exists(filepath.Join(dir, lockfile.PackageFile)) || disk.Exists(filepath.Join(dir, nodeModules))
	}
	candidates := []string{j.Dir(), j.Machine.Project}
	above := ancestors(j.Dir())
	if root := slices.IndexFunc(above, hasPackages); root >= 0 {
		candidates = slices.Insert(candidates, 0, above[root])
	}
	for _, dir := range candidates {
		file := filepath.Join(dir, ".npmrc")
		if dir != "" && disk.Exists(file) && !disk.Same(dir, j.Machine.Home) {
			return file
		}
	}
	return ""
}

// RegistriesBeside returns the registries in the job's .npmrc, unless that is the one of the manifest's project.
func (j Job) RegistriesBeside(project string) spec.Pairs {
	file := j.npmrc()
	if file == "" || project != "" && disk.Same(j.Dir(), project) || filepath.Dir(file) == project {
		return nil
	}
	var registries spec.Pairs
	for line := range strings.Lines(string(lockfile.Normalize([]byte(readText(file))))) {
		name, address, _ := strings.Cut(line, "=")
		name, address = strings.TrimSpace(name), strings.Trim(address, " \t\n\"'")
		if name == "registry" || strings.HasPrefix(name, "@") && lockfile.NamesRegistry(name) {
			registries = append(registries, spec.Pair{Name: name, Value: spec.Literal(address)})
		}
	}
	return registries
}

// npmrcText is the settings of the user and the project, in which ${NAME} stands for a variable.
func (j Job) npmrcText() string {
	if j.Line.Kind != launcher.NPM {
		return ""
	}
	return readText(j.Machine.InHome(".npmrc")) + readText(j.npmrc())
}
