package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// kilo is known from running 7.7.9, and from its bundle. It is built on OpenCode.
var kilo = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "kilo",
		Title:    "Kilo Code",
		Evidence: adapters.Ran,
		Locate: func(m adapters.Environment) string {
			if file := m.PathVar("KILO_CONFIG"); file != "" {
				return file
			}
			dir := cmp.Or(m.PathVar("KILO_CONFIG_DIR"), kiloDir(m))
			names := []string{"kilo.json", "kilo.jsonc", "config.json", "opencode.json", "opencode.jsonc"}
			return withServers(m, dir, names)
		},
		Project: []string{"kilo.json", "kilo.jsonc", ".kilo/kilo.json", ".kilo/kilo.jsonc"},
		Format:  openCodeFormat,
		// If its first start finds settings but no rule for the shell, it takes the user for an old one and stops
		// asking before it runs commands. An empty set of rules prevents that, and changes none of its defaults.
		UserSeed:    tree.MapOf().With(adapters.Key{"permission", "bash"}, tree.MapOf()),
		DeniesTools: openCodeDenials,
		Map:         adapters.Key{"mcp"},
		Dialect:     kiloDialect(),
		// One reference to a variable makes it ignore a project's whole file.
		ProjectDialect: kiloDialect().With(func(d *adapters.Dialect) {
			d.Expansion.Syntaxes = syntaxes{reference.CurlyFile}
		}),
		Blockers: kiloBlockers,
	}
})

func kiloDialect() *adapters.Dialect {
	return openCodeDialect().With(func(d *adapters.Dialect) {
		// Its schema discards cwd.
		d.Keys.Cwd = ""
		d.Keys.OtherEnv = "env"
		// An escaped brace turns back into a plain one whenever it saves the file.
		d.Expansion.Protect = nil
		d.Process.Drops = []string{
			"KILO_CONFIG", "KILO_CONFIG_DIR", "KILO_CONFIG_CONTENT", "KILO_SERVER_USERNAME", "KILO_SERVER_PASSWORD",
			"KILO_BROWSER_BROKER_URL", "KILO_BROWSER_BROKER_TOKEN",
		}
	})
}

func kiloDir(m adapters.Environment) string { return filepath.Join(configHome(m), "kilo") }

// kiloBlockers lists the files that it merges, each winning over those before it.
func kiloBlockers(s adapters.Surroundings) []adapters.Blocker {
	m := s.Machine
	inDirs := func(dirs ...string) []string {
		return inEach(dirs, "kilo.jsonc", "kilo.json", "opencode.jsonc", "opencode.json")
	}
	files := inEach([]string{kiloDir(m)}, "config.json", "kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc")
	files = append(files, m.PathVar("KILO_CONFIG"))
	if m.Project != "" {
		project := slices.Concat(
			inEach([]string{m.Project}, "kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc"),
			inDirs(filepath.Join(m.Project, ".kilocode"), filepath.Join(m.Project, ".kilo")),
		)
		for _, file := range project {
			if file == s.Path || !refersToVariable(s.Value(file, "mcp")) {
				files = append(files, file)
			}
		}
	}
	files = append(files, inDirs(m.InHome(".kilocode"), m.InHome(".kilo"), m.PathVar("KILO_CONFIG_DIR"))...)
	blockers := s.Layers(files)
	for i, blocker := range blockers {
		blockers[i].Conflicts = func(theirs tree.Value, wanted *adapters.Entry) bool {
			return !refersToVariable(theirs) && blocker.Conflicts(theirs, wanted)
		}
	}
	return blockers
}

// refersToVariable reports whether it would ignore a project's file. A reference in headers does not go that far.
func refersToVariable(servers tree.Value) bool {
	for _, leaf := range servers.Leaves() {
		for text := range leaf.Value.Strings() {
			if strings.Contains(text, reference.Curly.Open) && !slices.Contains(leaf.Path, "headers") {
				return true
			}
		}
	}
	return false
}
