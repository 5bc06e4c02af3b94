package clients

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// includeKey pulls another file into a map of OpenClaw's config.
const includeKey = "$include"

// openClaw is known from running 2026.9.6, and from its source, openclaw/openclaw.
var openClaw = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "openclaw",
		Title:    "OpenClaw",
		Aliases:  []string{"clawdbot"},
		Evidence: adapters.Ran,
		Locate:   locateOpenClaw,
		Program:  "openclaw",
		Format:   document.JSON5,
		Lock: func(path string) adapters.Lock {
			return adapters.Lock{Kind: adapters.PIDFileLock, Path: path + ".lock"}
		},
		Backup:     ".bak",
		Reloads:    true,
		EnvFile:    ".env",
		Map:        adapters.Key{"mcp", "servers"},
		NotServers: []string{includeKey},
		Dialect: &adapters.Dialect{
			Kinds: slices.Concat(
				untyped(stdioOnly),
				typed("transport", "stdio", "streamable-http", "sse"),
				typed("type", "stdio", "http", "sse"),
			),
			Bare:      spec.SSE,
			Keys:      adapters.Keys{Cwd: "cwd"},
			Expansion: adapters.Expansion{Syntaxes: syntaxes{reference.Braced}, UpperCase: true, Quote: "$"},
			Process: adapters.Process{
				Inherits: adapters.Filtered, Drops: slices.Concat(loaderVariables, openClawDrops),
			},
			Switch:  enabledKey,
			Startup: milliseconds("connectionTimeoutMs"),
			Tool:    milliseconds("requestTimeoutMs"),
			Filter: adapters.Filter{
				Allow: adapters.Key{"toolFilter", "include"},
				Deny:  adapters.Key{"toolFilter", "exclude"},
				Globs: true,
			},
			OAuth: &adapters.OAuth{
				Flag:        adapters.Key{"auth"},
				On:          tree.Str("oauth"),
				Scopes:      adapters.Key{"oauth", "scope"},
				ScopeString: true,
				Port:        adapters.Key{"oauth", "redirectUrl"},
				Redirect:    "http://127.0.0.1:%d/oauth/callback",
			},
			Validation: adapters.Validation{
				LooseText: true,
				Forbidden: []string{
					"disabled", "timeout", "connectTimeout", "connect_timeout", "workingDirectory",
					"supports_parallel_tool_calls", "ssl_verify", "client_cert", "client_key",
				},
				Invalid:   invalidToolFilter,
				Fragile:   true,
				Tolerates: hasNoConnection,
				Cannot:    needsLiteralScheme,
			},
		},
		NameRule: reserved("__proto__"),
		Blockers: openClawBlockers,
	}
})

// openClawDrops are the further variables that it withholds from a server: most of what steers a tool chain.
var openClawDrops = []string{
	"SHELL", "SHELLOPTS", "BASHOPTS", "BASH_FUNC_*", "KSH_ENV", "FPATH", "IFS", "PS4", "PROMPT_COMMAND",
	"HOSTALIASES", "GCONV_PATH", "GLIBC_TUNABLES", "BROWSER", "EDITOR", "VISUAL", "FCEDIT", "LESSOPEN",
	"LESSCLOSE", "EXINIT", "VIMINIT", "GVIMINIT", "MYVIMRC", "EMACSLOADPATH", "JULIA_EDITOR", "SUDO_*",
	"SSH_ASKPASS", "SSLKEYLOGFILE", "OPENSSL_*", "CURL_HOME", "WGETRC", "GIT_DIR", "GIT_COMMON_DIR",
	"GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_NAMESPACE", "GIT_OBJECT_*", "GIT_ALTERNATE_*", "GIT_TEMPLATE_DIR",
	"GIT_HOOK_PATH", "GIT_EXEC_PATH", "GIT_EXTERNAL_DIFF", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_ASKPASS",
	"GIT_SSH*", "GIT_SSL_*", "GIT_PROXY_COMMAND", "GIT_PROTOCOL_*", "GIT_ALLOW_PROTOCOL", "HGRCPATH", "HGEDITOR",
	"HGMERGE", "SVN_EDITOR", "SVN_SSH", "BZR_*", "NODE_REPL_*", "NODE_REDIRECT_WARNINGS", "NODE_V8_COVERAGE",
	"DENO_DIR", "BUN_CONFIG_REGISTRY", "YARN_RC_FILENAME", "PYTHONHOME", "PYTHONBREAKPOINT", "PYTHONUSERBASE",
	"VIRTUAL_ENV", "CONDA_*", "PIP_*", "UV_INDEX*", "UV_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_PYTHON",
	"GOPATH", "GOENV", "GOFLAGS", "GOPROXY", "GOPRIVATE", "GONOPROXY", "GONOSUM*", "CGO_*", "CARGO_HOME",
	"CARGO_BUILD_*", "RUSTC*", "RUSTDOC", "RUSTFLAGS", "CC", "CPP", "CXX", "CXXCPP", "CFLAGS", "LDFLAGS", "CPATH",
	"LIBRARY_PATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "OBJC_INCLUDE_PATH", "MAKE", "MAKEFLAGS", "MFLAGS",
	"CMAKE_*", "CONFIG_SITE", "CONFIG_SHELL", "JAVA_OPTS", "JDK_JAVA_OPTIONS", "MAVEN_OPTS", "GRADLE_OPTS",
	"SBT_OPTS", "ANT_OPTS", "CATALINA_OPTS", "DOTNET_ADDITIONAL_DEPS", "RUBYSHELL", "GEM_HOME", "GEM_PATH",
	"BUNDLE_GEMFILE", "PHPRC", "PHP_INI_SCAN_DIR", "COMPOSER_HOME", "LUA_*", "TCLLIBPATH", "ERL_*",
	"ELIXIR_ERL_OPTIONS", "R_ENVIRON*", "R_PROFILE*", "R_LIBS_USER", "ANSIBLE_*", "HELM_HOME", "HELM_PLUGINS",
	"PACKER_PLUGIN_PATH", "VAGRANT_VAGRANTFILE", "TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR",
	"AWS_CONTAINER_CREDENTIALS_*",
}

// locateOpenClaw keeps to the older names while only they exist, since a new file would hide them.
func locateOpenClaw(m adapters.Environment) string {
	if path := m.PathVar("OPENCLAW_CONFIG_PATH"); path != "" {
		return path
	}
	dirs := []string{m.PathVar("OPENCLAW_STATE_DIR")}
	if dirs[0] == "" {
		home := m.Dir("OPENCLAW_HOME")
		dirs = []string{filepath.Join(home, ".openclaw"), filepath.Join(home, ".clawdbot")}
	}
	usual := filepath.Join(existingOr(m, dirs[0], dirs...), "openclaw.json")
	return existingOr(m, usual, inEach(dirs, "openclaw.json", "clawdbot.json")...)
}

func invalidToolFilter(entry tree.Value) string {
	for _, list := range entry.Get("toolFilter").Members {
		if list.Key != "include" && list.Key != "exclude" || len(list.Value.Items) == 0 {
			return "toolFilter takes only include and exclude, and neither can be empty"
		}
	}
	return ""
}

func openClawBlockers(s adapters.Surroundings) []adapters.Blocker {
	stray := s.Value(s.Path, "mcpServers").Exists()
	blockers := []adapters.Blocker{{
		Hides: func(string, *adapters.Entry) bool { return stray },
		File:  s.Path,
		Why:   "the unknown key mcpServers makes the whole file invalid",
		Next:  "move those servers to mcp.servers",
	}}
	for depth := range len(s.Client.Map) + 1 {
		include := s.Value(s.Path, append(slices.Clone(s.Client.Map[:depth]), includeKey)...)
		for _, name := range append(include.Texts(), include.Text) {
			if filepath.IsLocal(name) {
				blockers = append(blockers, s.Competitor(s.Beside(name), s.Client.Map[depth:]...))
			}
		}
	}
	return blockers
}
