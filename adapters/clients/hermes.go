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

// hermes is known from its source, NousResearch/hermes-agent, as of the second half of 2026.
var hermes = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:          "hermes",
		Title:         "Hermes Agent",
		Evidence:      adapters.Source,
		Locate:        func(m adapters.Environment) string { return filepath.Join(hermesHome(m), "config.yaml") },
		Program:       "hermes",
		Format:        document.YAML,
		EnvFile:       ".env",
		SavesExpanded: true,
		Map:           adapters.Key{"mcp_servers"},
		Dialect: &adapters.Dialect{
			Kinds: slices.Concat(
				untyped(stdioAndHTTP),
				typed("transport", "stdio", "http", "sse"),
				typed("transport", "", "streamable-http", ""),
			),
			Bare: spec.HTTP,
			Keys: adapters.Keys{Cwd: "cwd"},
			Expansion: adapters.Expansion{
				Syntaxes: append(syntaxes{reference.Braced, reference.Prefixed}, editorVariables...),
				Hazards:  anyBraced,
				Tilde:    attributes{spec.Command},
			},
			Process: adapters.Process{Inherits: adapters.Filtered},
			Switch:  enabledKey,
			Startup: seconds("connect_timeout"),
			Tool:    seconds("timeout"),
			// Releases differ on whether an empty include list means all tools or none.
			Filter: adapters.Filter{
				Allow:     adapters.Key{"tools", "include"},
				Deny:      adapters.Key{"tools", "exclude"},
				AllowWins: true,
				Globs:     true,
			},
			OAuth: &adapters.OAuth{
				Flag:        adapters.Key{"auth"},
				On:          tree.Str("oauth"),
				ClientID:    adapters.Key{"oauth", "client_id"},
				Scopes:      adapters.Key{"oauth", "scope"},
				ScopeString: true,
				Port:        adapters.Key{"oauth", "redirect_port"},
			},
			Validation: adapters.Validation{Skips: hermesSkips},
		},
	}
})

// hermesHome follows the sticky profile, which redirects a plain hermes even when HERMES_HOME is set.
func hermesHome(m adapters.Environment) string {
	root := m.InHome(".hermes")
	if m.OS == "windows" {
		root = filepath.Join(localAppData(m), "hermes")
	}
	if !m.Sandboxed {
		root += m.Getenv("HERMES_DATA_DIR_SUFFIX")
	}
	root = cmp.Or(m.PathVar("HERMES_HOME"), root)
	if filepath.Base(filepath.Dir(root)) == "profiles" {
		return root
	}
	text := m.Files.Text(filepath.Join(root, "active_profile"))
	if profile := strings.TrimSpace(text); profile != "default" && spec.ValidID(profile) {
		return filepath.Join(root, "profiles", profile)
	}
	return root
}

// networkWords are what it looks for in a shell's arguments, whatever their case.
var networkWords = []string{
	"curl", "wget", "nc", "ncat", "socat", "invoke-webrequest", "invoke-restmethod", "system.net.webclient",
}

func hermesSkips(s spec.Server) string {
	shells := []string{"sh", "bash", "zsh", "dash", "fish", "cmd", "powershell", "pwsh"}
	if !slices.Contains(shells, adapters.ProgramOf(s)) {
		return ""
	}
	endsWord := func(r rune) bool { return !madeOf(string(r), "-._") }
	for _, arg := range s.Args {
		text := strings.ToLower(arg.String())
		if strings.Contains(text, "/dev/tcp/") {
			return "it skips a shell command that mentions /dev/tcp/"
		}
		for word := range strings.FieldsFuncSeq(text, endsWord) {
			if slices.Contains(networkWords, word) {
				return "it skips a shell command that mentions " + word
			}
		}
	}
	return ""
}
