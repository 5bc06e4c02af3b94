package clients

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// claudeCode is known from running 2.1.358. The paths on macOS and Windows are from its docs.
var claudeCode = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:          "claude-code",
		Title:         "Claude Code",
		Aliases:       []string{"claude", "claude-cli"},
		Evidence:      adapters.Ran,
		Locate:        claudeCodeFile,
		Marks:         func(m adapters.Environment) []string { return []string{claudeDir(m)} },
		Program:       "claude",
		SharedProject: sharedProjectFile,
		Trust:         "they are approved",
		Format:        document.JSON,
		Lock: func(path string) adapters.Lock {
			return adapters.Lock{Kind: adapters.EmptyDirLock, Path: path + ".lock"}
		},
		Scratch:      ".tmp.*",
		Misplaced:    claudeCodeMisplaced,
		MentionsName: claudeCodeMentions,
		DeniesTools:  claudeCodeDenials,
		Map:          adapters.Key{"mcpServers"},
		Dialect:      claudeCodeDialect(),
		PerDirectory: &adapters.PerDirectory{
			At:             adapters.Key{"projects"},
			ByRepository:   true,
			ForwardSlashes: true,
			DenyKey:        "disabledMcpServers",
		},
		NameRule:        reserved("workspace", "computer-use", "claude-in-chrome", "__proto__"),
		Settings:        func(m adapters.Environment) string { return filepath.Join(claudeDir(m), "settings.json") },
		Blockers:        claudeCodeBlockers,
		ProjectBlockers: claudeCodeProjectBlockers,
	}
})

func claudeCodeDialect() *adapters.Dialect {
	return &adapters.Dialect{
		Kinds:     append(typed("type", "stdio", "http", "sse"), typed("type", "", "streamable-http", "")...),
		FallsBack: true,
		Expansion: adapters.Expansion{
			Syntaxes:   syntaxes{reference.Braced, reference.BracedDefault},
			KeepsEmpty: true,
			Hazards:    anyBraced,
			Again:      attributes{spec.Headers},
			Withheld: []string{
				"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "NPM_TOKEN",
				"AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AZURE_CLIENT_SECRET",
			},
		},
		Process: inheritsInWorkspace,
		Tool:    adapters.Timeout{Key: adapters.Key{"timeout"}, Unit: time.Millisecond, Min: time.Second},
		OAuth: &adapters.OAuth{
			ClientID:    adapters.Key{"oauth", "clientId"},
			Scopes:      adapters.Key{"oauth", "scopes"},
			ScopeString: true,
			Port:        adapters.Key{"oauth", "callbackPort"},
		},
		Windows: wrapsShims,
	}
}

func claudeCodeFile(m adapters.Environment) string {
	usual := filepath.Join(m.Dir("CLAUDE_CONFIG_DIR"), ".claude.json")
	return existingOr(m, usual, filepath.Join(claudeDir(m), ".config.json"))
}

func claudeDir(m adapters.Environment) string { return m.Dir("CLAUDE_CONFIG_DIR", ".claude") }

func claudeCodeBlockers(s adapters.Surroundings) []adapters.Blocker {
	return []adapters.Blocker{
		managedServers(s.Machine),
		s.DenyList(s.SettingsPath, "deniedMcpServers"),
		s.AllowList(s.SettingsPath, "allowedMcpServers"),
	}
}

func claudeCodeProjectBlockers(s adapters.Surroundings) []adapters.Blocker {
	blockers := []adapters.Blocker{s.DenyList(s.SettingsPath, "disabledMcpjsonServers")}
	for _, file := range []string{s.Beside(".claude/settings.json"), s.Beside(".claude/settings.local.json")} {
		blockers = append(blockers, s.DenyList(file, "deniedMcpServers"), s.DenyList(file, "disabledMcpjsonServers"))
	}
	return blockers
}

// managedServers is an administrator's file. While it exists, even blank or broken, no other server is loaded.
func managedServers(m adapters.Environment) adapters.Blocker {
	dir := inSystem(m, "/etc/claude-code")
	switch m.OS {
	case "darwin":
		dir = inSystem(m, "/Library/Application Support/ClaudeCode")
	case "windows":
		dir = inSystem(m, "C:/Program Files/ClaudeCode")
	}
	file := filepath.Join(dir, "managed-mcp.json")
	exists := m.Files.Exists(file)
	return adapters.Blocker{
		Hides: func(string, *adapters.Entry) bool { return exists },
		File:  file,
		Why:   "while this file exists, only its servers are loaded",
		Next:  "ask your administrator to add the server there",
	}
}

// claudeCodeMisplaced looks where guides put servers that Claude Code never loads.
func claudeCodeMisplaced(m adapters.Environment) []adapters.Misplaced {
	dir := claudeDir(m)
	if m.Project != "" {
		dir = filepath.Join(m.Project, ".claude")
	}
	var files []string
	for _, name := range []string{"settings.json", "settings.local.json", "mcp.json"} {
		files = append(files, filepath.Join(dir, name))
	}
	return misplacedIn(m, adapters.Key{"mcpServers"}, files...)
}

// claudeCodeMentions finds a login, a rule for mcp__NAME in any directory's settings, or a directory's off switch.
func claudeCodeMentions(m adapters.Environment, name string) string {
	if file := withLogin(m, name, filepath.Join(claudeDir(m), ".credentials.json")); file != "" {
		return file
	}
	settings := []string{filepath.Join(claudeDir(m), "settings.json")}
	userFile := claudeCodeFile(m)
	for _, project := range m.Files.Value(userFile, document.JSON, "projects").Members {
		if slices.Contains(project.Value.Get("disabledMcpServers").Texts(), name) {
			return userFile
		}
		dir := filepath.Join(project.Key, ".claude")
		settings = append(settings, filepath.Join(dir, "settings.json"), filepath.Join(dir, "settings.local.json"))
	}
	rule := `"` + claudeCodeRule(name)
	return mentioning(m, []string{rule + `"`, rule + "__"}, settings...)
}

// claudeCodeRule is how permissions name a server. One of its tools has __TOOL after that.
func claudeCodeRule(name string) string {
	return "mcp__" + strings.NewReplacer(" ", "_", ".", "_").Replace(name)
}

func claudeCodeDenials(m adapters.Environment, _, name string) string {
	files := []string{filepath.Join(claudeDir(m), "settings.json")}
	files = append(files, inEach([]string{m.Project}, ".claude/settings.json", ".claude/settings.local.json")...)
	concerns := func(rule string) bool { return strings.HasPrefix(rule+"__", claudeCodeRule(name)+"__") }
	for _, file := range files {
		if slices.ContainsFunc(m.Files.Value(file, document.JSON, "permissions", "deny").Texts(), concerns) {
			return file
		}
	}
	return ""
}
