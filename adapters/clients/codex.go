package clients

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// codex is known from running 0.177.4, and from its source, openai/codex.
var codex = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:            "codex",
		Title:           "Codex",
		Aliases:         []string{"codex-cli", "openai-codex"},
		Evidence:        adapters.Ran,
		Locate:          inDir("CODEX_HOME", ".codex", "config.toml"),
		Program:         "codex",
		Project:         []string{".codex/config.toml"},
		UserEntryCounts: true,
		Trust:           "the folder is trusted",
		Format:          document.TOML,
		EnvFile:         ".env",
		MentionsName: func(m adapters.Environment, name string) string {
			return withLogin(m, name, filepath.Join(m.Dir("CODEX_HOME", ".codex"), ".credentials.json"))
		},
		Map:     adapters.Key{"mcp_servers"},
		Dialect: codexDialect(),
		Others:  []adapters.OtherMap{{At: adapters.Key{"mcp", "servers"}, Dialect: codexStrays(), Stranded: true}},
		Bundles: cameWithCodexApp,
		NameRule: func(name string) string {
			switch {
			case name == "codex_apps":
				return "keeps that name for itself"
			case !madeOf(name, "_-.:@/"):
				return "allows only letters, digits and _-.:@/"
			}
			return ""
		},
	}
})

func codexDialect() *adapters.Dialect {
	return &adapters.Dialect{
		Kinds: untyped(stdioAndHTTP),
		Bare:  spec.HTTP,
		Keys: adapters.Keys{
			Cwd:        "cwd",
			Headers:    adapters.Key{"http_headers"},
			Forward:    "env_vars",
			Bearer:     "bearer_token_env_var",
			HeaderVars: "env_http_headers",
			RemoteOnly: []string{"oauth", "oauth_resource"},
		},
		Process: adapters.Process{Inherits: adapters.Filtered, InWorkspace: true},
		Switch:  enabledKey,
		Startup: adapters.Timeout{
			Key: adapters.Key{"startup_timeout_sec"}, Unit: time.Second, Fractions: true, Millis: "startup_timeout_ms",
		},
		Tool: adapters.Timeout{Key: adapters.Key{"tool_timeout_sec"}, Unit: time.Second, Fractions: true},
		Filter: adapters.Filter{
			Allow:      adapters.Key{"enabled_tools"},
			Deny:       adapters.Key{"disabled_tools"},
			AllowsNone: true,
		},
		OAuth: &adapters.OAuth{
			ClientID: adapters.Key{"oauth", "client_id"},
			Scopes:   adapters.Key{"scopes"},
			Port:     adapters.Key{"oauth", "callback_port"},
		},
		Validation: adapters.Validation{
			StrictKeys: true,
			Forbidden:  []string{"bearer_token"},
			Invalid:    unknownApprovalMode,
			Fragile:    true,
		},
	}
}

func unknownApprovalMode(entry tree.Value) string {
	modes := []tree.Value{entry.Get("default_tools_approval_mode")}
	for _, tool := range entry.Get("tools").Members {
		modes = append(modes, tool.Value.Get("approval_mode"))
	}
	for _, mode := range modes {
		if mode.Exists() && !slices.Contains([]string{"auto", "prompt", "writes", "approve"}, mode.Text) {
			return "an approval mode is not auto, prompt, writes or approve"
		}
	}
	return ""
}

// codexStrays reads what other tools left under mcp.servers, in Codex's spelling or in their own.
func codexStrays() *adapters.Dialect {
	return codexDialect().With(func(d *adapters.Dialect) {
		d.Kinds = strayDialect().Kinds
		d.Keys.OtherHeaders = adapters.Key{"headers"}
		d.Validation.StrictKeys = false
		d.Validation.LooseText = true
	})
}

// cameWithCodexApp recognises the servers that the desktop app adds, with the paths of its current release.
func cameWithCodexApp(name string, e *adapters.Entry) bool {
	if name == "codex_apps" || adapters.ProgramOf(e.AsWritten()) == "node_repl" {
		return true
	}
	command := strings.ReplaceAll(e.AsWritten().Command.String(), `\`, "/")
	appDirs := []string{"/Codex.app/", "/OpenAI/Codex/", "Codex Computer Use.app/"}
	return slices.ContainsFunc(appDirs, func(dir string) bool { return strings.Contains(command, dir) })
}
