package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// openCode is known from running 1.19.5, and from its bundle.
var openCode = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "opencode",
		Title:    "OpenCode",
		Evidence: adapters.Ran,
		Locate: func(m adapters.Environment) string {
			return withServers(m, filepath.Join(configHome(m), "opencode"), openCodeFiles)
		},
		Program: "opencode",
		Project: []string{
			"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc",
		},
		UserEntryCounts: true,
		Format:          openCodeFormat,
		// It would add this key itself on its next start.
		Seed: tree.MapOf(tree.Member{Key: "$schema", Value: tree.Str("https://opencode.ai/config.json")}),
		// Its permission and tools settings name a tool as SERVER_TOOL.
		MentionsName: func(m adapters.Environment, name string) string {
			tokens := filepath.Join(m.Dir("XDG_DATA_HOME", ".local", "share"), "opencode", "mcp-auth.json")
			config := withServers(m, filepath.Join(configHome(m), "opencode"), openCodeFiles)
			rules := []string{`"` + name + "_", `"` + name + "*"}
			return cmp.Or(withLogin(m, name, tokens), mentioning(m, rules, config))
		},
		DeniesTools: openCodeDenials,
		Map:         adapters.Key{"mcp"},
		Dialect:     openCodeDialect(),
		Others: []adapters.OtherMap{
			{At: adapters.Key{"mcpServers"}, Dialect: strayDialect(), Stranded: true},
			{At: adapters.Key{"mcp", "servers"}, Dialect: openCodeSecondLayout()},
		},
		NameRule: reserved("servers", "timeout"),
		Blockers: openCodeBlockers,
	}
})

// openCodeFiles are all read and merged.
var openCodeFiles = []string{"opencode.json", "opencode.jsonc", "config.json"}

var openCodeFormat = document.Format{Comments: true, TrailingCommas: true, EscapedBraces: true}

func openCodeDialect() *adapters.Dialect {
	return &adapters.Dialect{
		// A remote server is tried as streamable HTTP, then as SSE.
		Kinds:     typed("type", "local", "remote", "remote"),
		FallsBack: true,
		Keys:      adapters.Keys{CommandIsList: true, Env: "environment", Cwd: "cwd"},
		Expansion: adapters.Expansion{
			Syntaxes: syntaxes{reference.Curly, reference.CurlyFile},
			Hazards:  hazards{{Open: "{env:", Close: "}"}, {Open: "{file:", Close: "}"}},
			Unset:    adapters.BecomesEmpty,
			Pasted:   true,
			Escapes:  []adapters.Escape{{Written: adapters.EscapedBrace, Means: "{"}},
			Protect: func(_ spec.Attribute, literal string) string {
				literal = strings.ReplaceAll(literal, "{env:", adapters.EscapedBrace+"env:")
				return strings.ReplaceAll(literal, "{file:", adapters.EscapedBrace+"file:")
			},
		},
		Process: inheritsInWorkspace,
		Switch:  enabledKey,
		// One key limits both the start and every call.
		Startup: adapters.Timeout{Key: adapters.Key{"timeout"}, Unit: time.Millisecond, Default: 30 * time.Second},
		Tool:    adapters.Timeout{Key: adapters.Key{"timeout"}, Unit: time.Millisecond, Default: time.Minute},
		OAuth: &adapters.OAuth{
			ClientID:    adapters.Key{"oauth", "clientId"},
			Scopes:      adapters.Key{"oauth", "scope"},
			ScopeString: true,
			Port:        adapters.Key{"oauth", "callbackPort"},
		},
		Validation: adapters.Validation{NeedsKind: true, Fragile: true, Tolerates: isOpenCodeSetting},
	}
}

// openCodeSecondLayout is how it reads the entries under mcp.servers.
func openCodeSecondLayout() *adapters.Dialect {
	return openCodeDialect().With(func(d *adapters.Dialect) {
		d.Switch = disabledKey
		d.Startup = milliseconds("timeout", "startup")
		d.Tool = milliseconds("timeout", "execution")
		d.OAuth = &adapters.OAuth{
			ClientID:    adapters.Key{"oauth", "client_id"},
			Scopes:      adapters.Key{"oauth", "scope"},
			ScopeString: true,
			Port:        adapters.Key{"oauth", "callback_port"},
		}
	})
}

// withServers chooses, among files that are merged, the first that has a server map, else the first that exists.
func withServers(m adapters.Environment, dir string, names []string) string {
	var present []string
	for _, name := range names {
		if path := filepath.Join(dir, name); m.Files.Exists(path) {
			present = append(present, path)
		}
	}
	switch len(present) {
	case 0:
		return filepath.Join(dir, names[0])
	case 1:
		return present[0]
	}
	for _, path := range present {
		if m.Files.Value(path, openCodeFormat, "mcp").Exists() {
			return path
		}
	}
	return present[0]
}

// openCodeBlockers looks in the other files that are merged with the one at hand.
func openCodeBlockers(s adapters.Surroundings) []adapters.Blocker {
	files := inEach([]string{s.Beside(""), s.Machine.InHome(".opencode"), s.Machine.PathVar("OPENCODE_CONFIG_DIR")},
		"opencode.json", "opencode.jsonc")
	if s.Machine.Project == "" {
		files = append(files, s.Beside("config.json"))
	}
	files = append(files, s.Machine.PathVar("OPENCODE_CONFIG"))
	slices.Sort(files)

	var blockers []adapters.Blocker
	for _, file := range slices.Compact(files) {
		if file != "" && file != s.Path {
			blockers = append(blockers, s.Competitor(file, "mcp"))
		}
	}
	return blockers
}

// isOpenCodeSetting recognises a toggle for a server of another layer, or the second layout's global timeout.
func isOpenCodeSetting(entry tree.Value) bool {
	isTimeout := entry.Get("startup").Exists() || entry.Get("catalog").Exists() || entry.Get("execution").Exists()
	return isTimeout || entry.Get("enabled").Kind == tree.Bool
}

func openCodeDenials(m adapters.Environment, file, name string) string {
	rules := slices.Concat(
		m.Files.Value(file, openCodeFormat, "tools").Members,
		m.Files.Value(file, openCodeFormat, "permission").Members,
	)
	for _, rule := range rules {
		concerns := strings.HasPrefix(rule.Key, name+"_") || rule.Key == name+"*"
		if concerns && (rule.Value.Is(false) || rule.Value.Text == "deny") {
			return file
		}
	}
	return ""
}
