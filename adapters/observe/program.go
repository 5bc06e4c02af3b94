package observe

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
)

// installedProgram returns an absolute path, since a desktop app has a bare PATH. It prefers a link or a shim to the
// executable itself, which package managers and version managers keep in a directory named after a version.
func installedProgram(machine host.Machine) adapters.Program {
	self, err := os.Executable()
	temporary := err != nil || isTemporaryBuild(self)
	for _, candidate := range programCandidates(machine) {
		if isTemporaryBuild(candidate) || !isExecutable(candidate, machine) {
			continue
		}
		if temporary || isShim(candidate) {
			return adapters.Program{Path: candidate}
		}
		if disk.Same(self, candidate) {
			return adapters.Program{Path: shimOf(candidate, machine)}
		}
	}
	if temporary {
		return adapters.Program{Path: adapters.ProgramName, Missing: true}
	}
	return adapters.Program{Path: shimOf(self, machine)}
}

// programCandidates are the places on PATH where mcpsw may be, and then the path by which it was started.
func programCandidates(machine host.Machine) []string {
	var candidates []string
	for _, dir := range pathDirs(machine) {
		candidates = append(candidates, filepath.Join(dir, programFile(machine)))
	}
	wasStartedByPath := filepath.Base(machine.StartedAs) != machine.StartedAs
	if started, err := filepath.Abs(machine.StartedAs); err == nil && wasStartedByPath {
		candidates = append(candidates, started)
	}
	return candidates
}

func programFile(machine host.Machine) string {
	if machine.OS == "windows" {
		return adapters.ProgramName + ".exe"
	}
	return adapters.ProgramName
}

func isTemporaryBuild(path string) bool { return strings.Contains(path, "go-build") }

// shimsDir is where mise, asdf, goenv and Scoop keep the commands that pick a version when they are run.
const shimsDir = "shims"

func isShim(path string) bool { return filepath.Base(filepath.Dir(path)) == shimsDir }

// shimOf returns the shim of an executable that lies among a version manager's installs, or else the executable.
// A shim puts the version's own directory first on PATH, and so does a shell in which the manager is active.
func shimOf(executable string, machine host.Machine) string {
	for dir := filepath.Dir(executable); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if name := filepath.Base(dir); name != "installs" && name != "versions" {
			continue
		}
		if shim := filepath.Join(filepath.Dir(dir), shimsDir, programFile(machine)); isExecutable(shim, machine) {
			return shim
		}
	}
	return executable
}
