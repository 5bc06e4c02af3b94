package clients

import (
	"cmp"
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// qoder is known from running the CLI 1.1.112, and from its docs and bundle. The IDE has another file.
var qoder = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "qoder",
		Title:    "Qoder CLI",
		Aliases:  []string{"qodercli"},
		Evidence: adapters.Ran,
		Locate: func(m adapters.Environment) string {
			return filepath.Join(qoderDir(m), "settings.json")
		},
		// The IDE makes the directory too, but not this.
		Marks: func(m adapters.Environment) []string {
			return []string{filepath.Join(qoderDir(m), "logs", "runs")}
		},
		Program: "qodercli",
		// It reads the shared .mcp.json too, but there it lacks defaults, and variables that the other readers pass on.
		Project:         []string{".qoder/settings.json"},
		Trust:           "the folder is trusted",
		Format:          document.Format{Comments: true},
		Map:             adapters.Key{"mcpServers"},
		Dialect:         qoderDialect(),
		ProjectBlockers: qoderBlockers,
	}
})

// qoderCN is the build for China. The bundle of 1.1.112 has its command and its directories too.
var qoderCN = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:            "qoder-cn",
		Title:           "Qoder CLI CN",
		Aliases:         []string{"qoderclicn"},
		Evidence:        adapters.Source,
		Locate:          inHome(".qoder-cn/settings.json"),
		Program:         "qoderclicn",
		Project:         qoder().Project,
		Trust:           qoder().Trust,
		Format:          qoder().Format,
		Map:             qoder().Map,
		Dialect:         qoderDialect(),
		ProjectBlockers: qoderBlockers,
	}
})

func qoderDialect() *adapters.Dialect {
	return &adapters.Dialect{
		Kinds: untyped(stdioOnly, typed("type", "stdio", "http", "sse")...),
		Bare:  spec.HTTP,
		Keys:  adapters.Keys{Cwd: "cwd"},
		Expansion: adapters.Expansion{
			Syntaxes:   syntaxes{reference.Braced, reference.Bare, reference.BracedDefault},
			KeepsEmpty: true,
			Hazards:    anyDollar,
		},
		// It withholds the variables whose names look secret.
		Process: adapters.Process{Inherits: adapters.Filtered, InWorkspace: true},
		Switch:  disabledKey,
		// One key limits both the start and every call.
		Startup: milliseconds("timeout"),
		Tool:    milliseconds("timeout"),
		Filter:  adapters.Filter{Allow: adapters.Key{"includeTools"}, Deny: adapters.Key{"excludeTools"}},
		OAuth: &adapters.OAuth{
			ClientID: adapters.Key{"oauth", "clientId"},
			Port:     adapters.Key{"oauth", "callbackPort"},
		},
	}
}

func qoderDir(m adapters.Environment) string {
	return cmp.Or(m.PathVar("QODER_CONFIG_DIR"), filepath.Join(m.Dir("QODER_CLI_HOME"), ".qoder"))
}

// qoderBlockers looks in the two files that win over a project's own.
func qoderBlockers(s adapters.Surroundings) []adapters.Blocker {
	local := s.Competitor(s.Beside("settings.local.json"), "mcpServers")
	return []adapters.Blocker{local, sharedEntries(s, hasDefault)}
}

// hasDefault finds a ${NAME:-default}, which it leaves as text in the shared file.
func hasDefault(entry tree.Value) bool {
	for text := range entry.Strings() {
		for _, match := range reference.Find(text) {
			if match.Syntax == reference.BracedDefault {
				return true
			}
		}
	}
	return false
}
