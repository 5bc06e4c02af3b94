package git

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/host"
)

// deepestInclude is git's own limit.
const deepestInclude = 10

// config is the part of git's settings that decides what is ignored.
type config struct {
	excludesFile string
	ignoreCase   bool
}

// readConfig reads the user's files and the repository's. It does not follow a conditional include.
func readConfig(repo repository, machine host.Machine) config {
	xdg := filepath.Join(machine.Dir("XDG_CONFIG_HOME", ".config"), "git")
	c := config{excludesFile: filepath.Join(xdg, "ignore")}
	files := []string{filepath.Join(xdg, "config"), machine.InHome(".gitconfig")}
	if global := machine.PathVar("GIT_CONFIG_GLOBAL"); global != "" {
		files = []string{global}
	}
	for _, file := range append(files, filepath.Join(repo.commonDir, "config")) {
		c.load(file, machine, deepestInclude)
	}
	return c
}

func (c *config) load(file string, machine host.Machine, includesLeft int) {
	section := ""
	for line := range strings.Lines(strings.TrimPrefix(string(read(file)), "\uFEFF")) {
		line = strings.TrimSpace(line)
		if header, opens := strings.CutPrefix(line, "["); opens {
			section, line, _ = strings.Cut(header, "]")
		}
		key, value, _ := strings.Cut(line, "=")
		value = unquote(value)
		switch strings.ToLower(section + "." + strings.TrimSpace(key)) {
		case "core.excludesfile":
			c.excludesFile = machine.Expand(value)
		case "core.ignorecase":
			c.ignoreCase = slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(cmp.Or(value, "true")))
		case "include.path":
			if includesLeft > 0 {
				c.load(host.PathFrom(filepath.Dir(file), machine.Expand(value)), machine, includesLeft-1)
			}
		}
	}
}

// unquote returns a value without its quotes, escapes and comment.
func unquote(raw string) string {
	var value strings.Builder
	quoted, escaped := false, false
	for _, r := range raw {
		switch {
		case escaped:
			value.WriteRune(r)
			escaped = false
		case r == '\\':
			escaped = true
		case r == '"':
			quoted = !quoted
		case !quoted && (r == '#' || r == ';'):
			return strings.TrimSpace(value.String())
		default:
			value.WriteRune(r)
		}
	}
	return strings.TrimSpace(value.String())
}
