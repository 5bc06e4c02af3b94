// Package host describes the computer that a command runs on.
package host

import (
	"path/filepath"
	"strings"
)

// Machine is the computer that a command runs on.
type Machine struct {
	Home string
	// OS and Arch use Go's names.
	OS, Arch string
	Getenv   func(name string) string
	// HasEnv tells a variable that is empty from one that is not set.
	HasEnv func(name string) bool
	// StartedAs is the name or path by which mcpsw itself was started.
	StartedAs string
	// Project is the directory of the project at hand, if that is known.
	Project string
	// Sandboxed is set by --home: no variable may lead to a file outside Home.
	Sandboxed bool
}

// PathVar returns the path that an environment variable names, or "" if it is blank or ignored.
func (m Machine) PathVar(name string) string {
	value := strings.TrimSpace(m.Getenv(name))
	if m.Sandboxed || value == "" {
		return ""
	}
	if abs, err := filepath.Abs(m.Expand(value)); err == nil {
		return abs
	}
	return value
}

// Dir returns the directory that the variable names, or else the one below the home.
func (m Machine) Dir(variable string, belowHome ...string) string {
	if dir := m.PathVar(variable); dir != "" {
		return dir
	}
	return m.InHome(belowHome...)
}

// InHome returns a path below the home.
func (m Machine) InHome(elem ...string) string {
	return filepath.Join(m.Home, filepath.Join(elem...))
}

// Expand replaces a leading ~ with the home.
func (m Machine) Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || m.OS == "windows" && strings.HasPrefix(path, `~\`) {
		return m.InHome(path[1:])
	}
	return path
}

// Abbreviate is the reverse of Expand, with forward slashes.
func (m Machine) Abbreviate(path string) string {
	if rel, err := filepath.Rel(m.Home, path); err == nil && filepath.IsLocal(rel) {
		return strings.TrimSuffix("~/"+filepath.ToSlash(rel), "/.")
	}
	return path
}

// DefaultManifest is where init puts the manifest.
func (m Machine) DefaultManifest() string {
	return filepath.Join(m.Dir("XDG_CONFIG_HOME", ".config"), "mcpsw", "mcpsw.hcl")
}

// StateDir holds the state and the history.
func (m Machine) StateDir() string {
	return filepath.Join(m.Dir("XDG_STATE_HOME", ".local", "state"), "mcpsw")
}

// SecretsDir holds the secrets that mcpsw was given or took out of a client's file.
func (m Machine) SecretsDir() string {
	return filepath.Join(m.Dir("XDG_DATA_HOME", ".local", "share"), "mcpsw", "secrets")
}

// DataDir holds what exec and bridge need as a server starts. It ignores XDG, since clients strip those variables.
func (m Machine) DataDir() string { return m.InHome(".local", "share", "mcpsw") }

// PathFrom returns a path as seen from a directory, which makes no difference to an absolute one.
func PathFrom(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
