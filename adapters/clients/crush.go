package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// crush is known from running 0.46.1, and from its source, charmbracelet/crush, as of August 2026.
var crush = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "crush",
		Title:    "Crush",
		Evidence: adapters.Ran,
		Locate: func(m adapters.Environment) string {
			dir := cmp.Or(m.PathVar("CRUSH_GLOBAL_CONFIG"), filepath.Join(configHome(m), "crush"))
			return filepath.Join(dir, "crush.json")
		},
		Marks: func(m adapters.Environment) []string {
			return []string{
				filepath.Join(configHome(m), "crush"),
				m.InHome(".local", "share", "crush"),
				filepath.Join(localAppData(m), "crush"),
			}
		},
		Program:         "crush",
		Project:         []string{".crush.json", "crush.json"},
		UserEntryCounts: true,
		Format:          document.JSON,
		RefusesBOM:      true,
		Map:             adapters.Key{"mcp"},
		Dialect: &adapters.Dialect{
			Kinds: typed("type", "stdio", "http", "sse"),
			// It expands values as a shell would a here-document.
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced, reference.Bare, reference.Subshell, reference.Backticks},
				// Release 0.46 leaves out a header that has a default.
				Doubtful: syntaxes{reference.BracedDefault},
				Hazards:  hazards{{Open: "$"}, {Open: "`"}, {Open: `\`}},
				Unset:    adapters.BecomesEmpty,
			},
			FormerExpansion: &adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced, reference.Bare},
				Hazards:  hazards{{Open: "$"}, {Open: "`"}, {Open: `\`}},
			},
			Process: inheritsInWorkspace,
			Switch:  disabledKey,
			Startup: seconds("timeout"),
			Filter:  adapters.Filter{Allow: adapters.Key{"enabled_tools"}, Deny: adapters.Key{"disabled_tools"}},
			OAuth: &adapters.OAuth{
				Flag:     adapters.Key{"oauth"},
				On:       tree.Boolean(true),
				ClientID: adapters.Key{"oauth_client_id"},
				Port:     adapters.Key{"oauth_callback_port"},
			},
			Validation: adapters.Validation{
				NeedsKind: true,
				Fragile:   true,
				Tolerates: hasOnlyTextInEnv,
				Cannot:    needsPlainArguments,
				Caveat:    needsNewerCrush,
			},
		},
		NameRule: func(name string) string {
			if strings.Contains(name, ".") {
				return "cannot store a login under a name with a dot"
			}
			return ""
		},
	}
})

// hasOnlyTextInEnv recognises the faults that cost only their own entry. A number in env stops the program.
func hasOnlyTextInEnv(entry tree.Value) bool {
	notText := func(m tree.Member) bool { return m.Value.Kind != tree.String }
	return !slices.ContainsFunc(entry.Get("env").Members, notText)
}

// needsPlainArguments sends such a server through exec, which serves every release.
func needsPlainArguments(s spec.Server) string {
	for _, arg := range s.Args {
		if arg.HasRef() {
			return "expands a reference in args only from release 0.67 on"
		}
	}
	return ""
}

func needsNewerCrush(s spec.Server) string {
	_, plainURL := s.URL.Plain()
	switch {
	case s.OAuth != nil && s.OAuth.ClientID != "":
		return "takes a client ID only from release 0.87 on"
	case s.AllowTools != nil:
		return "heeds allow_tools only from release 0.68 on"
	case !plainURL:
		return "expands a reference in a url only from release 0.68 on"
	}
	return ""
}
