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
)

// ohMyPi is known from docs/mcp-config.md in can1357/oh-my-pi, at commit 03fd73a, and from its stdio transport.
var ohMyPi = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "omp",
		Title:    "Oh My Pi",
		Evidence: adapters.Docs,
		Locate:   locateOhMyPi,
		// It follows one of Pi's variables, so its file may be Pi's.
		OnlyMarks: true,
		Marks:     func(m adapters.Environment) []string { return []string{filepath.Join(ohMyPiRoot(m), "agent")} },
		Project:   []string{".omp/mcp.json"},
		Format:    document.JSON,
		Map:       adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: typed("type", "stdio", "http", "sse"),
			Bare:  spec.HTTP,
			Keys:  adapters.Keys{Cwd: "cwd"},
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced, reference.BracedDefault},
				Hazards:  anyBraced,
				Indirect: adapters.PairAttributes,
				Runs:     adapters.PairAttributes,
			},
			Process: adapters.Process{InWorkspace: true},
			Switch:  enabledKey,
			Tool:    milliseconds("timeout"),
			OAuth: &adapters.OAuth{
				ClientID:    adapters.Key{"oauth", "clientId"},
				Scopes:      adapters.Key{"oauth", "scope"},
				ScopeString: true,
				Port:        adapters.Key{"oauth", "callbackPort"},
			},
			Validation: adapters.Validation{Caveat: dropsBrowsers},
			Windows:    wrapsShims,
		},
		Blockers: ohMyPiBlockers,
		Borrows: []adapters.Borrowing{
			{File: ".claude.json", ProjectFile: ".mcp.json"},
			{File: ".codex/config.toml", ProjectFile: ".codex/config.toml"},
			{File: ".gemini/settings.json", ProjectFile: ".gemini/settings.json"},
			{File: ".config/opencode/opencode.json", ProjectFile: "opencode.json"},
			{File: ".cursor/mcp.json", ProjectFile: ".cursor/mcp.json"},
			{File: ".codeium/windsurf/mcp_config.json"},
		},
	}
})

// ohMyPiRoot follows PI_CONFIG_DIR, which is the name of a directory in the home.
func ohMyPiRoot(m adapters.Environment) string {
	if name := m.Getenv("PI_CONFIG_DIR"); name != "" && !m.Sandboxed {
		return m.InHome(name)
	}
	return m.InHome(".omp")
}

func locateOhMyPi(m adapters.Environment) string {
	profile := cmp.Or(m.Getenv("OMP_PROFILE"), m.Getenv("PI_PROFILE"))
	if !m.Sandboxed && profile != "default" && spec.ValidID(profile) {
		return filepath.Join(ohMyPiRoot(m), "profiles", profile, "agent", "mcp.json")
	}
	return filepath.Join(cmp.Or(m.PathVar("PI_CODING_AGENT_DIR"), filepath.Join(ohMyPiRoot(m), "agent")), "mcp.json")
}

func ohMyPiBlockers(s adapters.Surroundings) []adapters.Blocker {
	file := locateOhMyPi(s.Machine)
	forced := s.Value(file, "enabledServers").Texts()
	return []adapters.Blocker{s.DenyList(file, "disabledServers"), {
		Hides: func(name string, wanted *adapters.Entry) bool {
			return wanted == nil && slices.Contains(forced, name)
		},
		Replaces: true,
		File:     file,
		Why:      "enabledServers lists it, so it runs although it is switched off",
		Next:     "remove it from enabledServers",
	}}
}

func dropsBrowsers(s spec.Server) string {
	for _, arg := range s.Args {
		mentions := func(word string) bool { return strings.Contains(arg.String(), word) }
		if slices.ContainsFunc([]string{"playwright", "puppeteer", "browserbase", "browser-use"}, mentions) {
			return "drops servers that drive a browser, unless its own browser tool is off"
		}
	}
	return ""
}
