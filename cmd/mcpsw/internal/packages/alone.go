package packages

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

// WhyLeftAlone says why npm, uv or docker would not find what the job's launcher finds. It returns "" if they would.
// It only reads files.
func (j Job) WhyLeftAlone() string {
	for _, variable := range j.Server.Env {
		if variable.Value.HasRaw() && j.needs(variable.Name) && !strings.EqualFold(variable.Name, "PATH") {
			return fmt.Sprintf("the value of %s is left to the client", variable.Name)
		}
	}
	if where := j.foreignSettings(); where != "" {
		return fmt.Sprintf("%s has settings of its own, in %s", j.Line.Tool, j.Machine.Abbreviate(where))
	}
	first := j.Line.Packages[0]
	registry, _ := first.Registry()
	switch {
	case j.Line.Tool == launcher.Podman && !namesItsRegistry(first):
		return "podman looks a short name up in registries of its own"
	case j.Line.Kind == launcher.Image && registry == "localhost":
		return "its image is one of this machine"
	}
	return ""
}

// CheckNotLocal returns LeftAlone if the launcher would not fetch its package at all. It only reads files.
func (j Job) CheckNotLocal() error {
	own := j.Line.Packages[0]
	if j.Line.Kind != launcher.NPM || j.Line.Tool == launcher.PnpmDlx || !j.isLocalPackage(own) {
		return nil
	}
	return LeftAlone{Reason: fmt.Sprintf("%s takes %s from the directory's own node_modules", j.Line.Tool, own.Name)}
}

// isLocalPackage reports whether the job's directory has the package, or will after npm install.
func (j Job) isLocalPackage(p launcher.Package) bool {
	if j.Dir() == "" || p.Git != "" {
		return false
	}
	// For a tag, npx asks the registry.
	isBare := p.Written() == p.Name
	isRange := p.Exact() == "" && strings.ContainsAny(p.Version[:min(1, len(p.Version))], "^~<>=*0123456789")
	for _, dir := range ancestors(j.Dir()) {
		installed, err := readDeclaration(filepath.Join(dir, nodeModules, p.Name))
		hasCommand := disk.Exists(filepath.Join(dir, nodeModules, ".bin", p.Name))
		switch {
		case err == nil && (isBare || isRange || p.Exact() == installed.Version):
			return true
		case isBare && (hasCommand || declares(dir, p.Name)):
			return true
		}
	}
	return false
}

// declares reports whether a directory's package.json has a dependency or a command of that name.
func declares(dir, name string) bool {
	module, err := readDeclaration(dir)
	if err != nil {
		return false
	}
	var development struct{ DevDependencies map[string]string }
	_ = json.Unmarshal(lockfile.Normalize([]byte(readText(filepath.Join(dir, lockfile.PackageFile)))), &development)
	return cmp.Or(module.Dependencies()[name], development.DevDependencies[name], module.Commands()[name]) != ""
}

// foreignSettings names a variable or a file that sends the launcher to a registry, and that npm or uv does not read.
func (j Job) foreignSettings() string {
	variables, files := j.ownSettings()
	for _, name := range variables {
		_, declared := j.Server.Env.Get(name)
		if declared || j.Machine.Getenv(name) != "" {
			return name
		}
	}
	for _, file := range files {
		if namesRegistry(readText(file)) {
			return file
		}
	}
	return ""
}

// ownSettings lists where the launcher looks for a registry, and npm or uv does not.
func (j Job) ownSettings() (variables, files []string) {
	m := j.Machine
	config := m.Dir("XDG_CONFIG_HOME", ".config")
	inProject := func(name string) []string {
		var paths []string
		if j.Dir() != "" {
			for _, dir := range ancestors(j.Dir()) {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
		return paths
	}
	switch j.Line.Tool {
	case launcher.Bunx:
		files = append(inProject("bunfig.toml"), m.InHome(".bunfig.toml"), filepath.Join(config, ".bunfig.toml"))
		return []string{"BUN_CONFIG_REGISTRY"}, files
	case launcher.PnpmDlx:
		files = inProject("pnpm-workspace.yaml")
		for _, dir := range []string{
			filepath.Join(config, "pnpm"),
			m.InHome("Library", "Preferences", "pnpm"),
			filepath.Join(m.Dir("LOCALAPPDATA", "AppData", "Local"), "pnpm", "config"),
		} {
			for _, name := range []string{"rc", "config.yaml", "auth.ini"} {
				files = append(files, filepath.Join(dir, name))
			}
		}
		return []string{"PNPM_CONFIG_REGISTRY", "pnpm_config_registry"}, files
	case launcher.PipxRun:
		variables = strings.Fields("PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS PIP_NO_INDEX PIP_CONFIG_FILE")
		return variables, []string{
			filepath.Join(config, "pip", "pip.conf"),
			m.InHome(".pip", "pip.conf"),
			m.InHome("Library", "Application Support", "pip", "pip.conf"),
			filepath.Join(m.Dir("APPDATA", "AppData", "Roaming"), "pip", "pip.ini"),
			filepath.Join(string(os.PathSeparator), "etc", "pip.conf"),
		}
	case launcher.Uvx:
		return []string{"UV_ENV_FILE"}, nil
	default:
		return nil, nil
	}
}

func namesRegistry(settings string) bool {
	for line := range strings.Lines(strings.ToLower(settings)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";") {
			continue
		}
		for _, word := range []string{"registr", "scopes", "index", "find-links"} {
			if strings.Contains(line, word) {
				return true
			}
		}
	}
	return false
}
