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

// gemini is known from running 0.72.0, and from its source, google-gemini/gemini-cli.
var gemini = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "gemini",
		Title:    "Gemini CLI",
		Evidence: adapters.Ran,
		Locate:   inDir("GEMINI_CLI_HOME", "", ".gemini/settings.json"),
		Marks: func(m adapters.Environment) []string {
			dir := filepath.Join(m.Dir("GEMINI_CLI_HOME"), ".gemini")
			if slices.ContainsFunc(inEach([]string{dir}, "config", "antigravity"), m.Files.Exists) {
				// Antigravity makes the directory too.
				return []string{filepath.Join(dir, "installation_id")}
			}
			return []string{dir}
		},
		Program:       "gemini",
		Project:       []string{".gemini/settings.json"},
		Trust:         "the folder is trusted",
		Format:        document.Format{Comments: true},
		RefusesBOM:    true,
		EnvFile:       ".env",
		SavesExpanded: true,
		MentionsName: func(m adapters.Environment, name string) string {
			return geminiMentions(m, name, filepath.Join(m.Dir("GEMINI_CLI_HOME"), ".gemini"))
		},
		Map: adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds:     untyped(stdioOnly, typed("type", "stdio", "http", "sse")...),
			Bare:      spec.HTTP,
			FallsBack: true,
			Keys: adapters.Keys{
				Cwd: "cwd", URLs: []adapters.URLKey{{Key: "url"}, {Key: "httpUrl", Means: spec.HTTP}},
			},
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced, reference.Bare, reference.BracedDefault},
				Hazards:  hazards{{Open: "$"}, {Open: `\$`}},
				Again:    adapters.PairAttributes,
			},
			Process: adapters.Process{
				Inherits:    adapters.Filtered,
				Drops:       slices.Concat(geminiDrops, loaderVariables),
				InWorkspace: true,
			},
			// Its one timeout also limits every call, so it cannot stand for startup_timeout.
			Tool: milliseconds("timeout"),
			Filter: adapters.Filter{
				Allow:      adapters.Key{"includeTools"},
				Deny:       adapters.Key{"excludeTools"},
				AllowsNone: true,
			},
			OAuth: &adapters.OAuth{
				Flag:     adapters.Key{"oauth", "enabled"},
				On:       tree.Boolean(true),
				ClientID: adapters.Key{"oauth", "clientId"},
				Scopes:   adapters.Key{"oauth", "scopes"},
				Port:     adapters.Key{"oauth", "redirectUri"},
				Redirect: "http://localhost:%d/oauth/callback",
			},
			Windows: adapters.Windows{ExpandsPercent: true},
		},
		Blockers: func(s adapters.Surroundings) []adapters.Blocker {
			file := s.Beside("mcp-server-enablement.json")
			states := s.Value(file)
			return append(mcpLists(s), adapters.Blocker{
				Hides: func(name string, _ *adapters.Entry) bool {
					return states.Get(strings.ToLower(name), "enabled").Is(false)
				},
				File: file,
				Why:  "it is switched off here",
				Next: "remove it from this file",
			})
		},
	}
})

var geminiDrops = []string{"NODE_CLI_FLAGS", "_FORCE_NODE_OPTIONS", "ELECTRON_RUN_AS_NODE"}

// mcpLists are the settings that allow and exclude servers by name.
func mcpLists(s adapters.Surroundings) []adapters.Blocker {
	return []adapters.Blocker{s.DenyList(s.Path, "mcp", "excluded"), s.AllowList(s.Path, "mcp", "allowed")}
}

// geminiMentions finds a login, an off switch, or the name in one of mcpLists, given the client's directory.
func geminiMentions(m adapters.Environment, name, dir string) string {
	settings := filepath.Join(dir, "settings.json")
	lists := m.Files.Value(settings, document.Format{Comments: true}, "mcp")
	if slices.Contains(slices.Concat(lists.Get("allowed").Texts(), lists.Get("excluded").Texts()), name) {
		return settings
	}
	return cmp.Or(
		withLogin(m, name, filepath.Join(dir, "mcp-oauth-tokens.json")),
		mentioning(m, []string{`"` + strings.ToLower(name) + `"`}, filepath.Join(dir, "mcp-server-enablement.json")),
	)
}
