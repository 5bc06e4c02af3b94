package clients

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// grok is known from running 1.0.41, and from the guide that comes with it.
var grok = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "grok",
		Title:    "Grok Build",
		Aliases:  []string{"grok-cli"},
		Evidence: adapters.Ran,
		Locate:   inDir("GROK_HOME", ".grok", "config.toml"),
		Program:  "grok",
		Project:  []string{".grok/config.toml"},
		Trust:    "the folder is trusted",
		Format:   document.TOML,
		Lock:     flockOn(".config-init.lock"),
		Map:      adapters.Key{"mcp_servers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioAndHTTP,
				adapters.Kind{Means: spec.SSE, Key: "type", Value: "sse", Broken: true},
				adapters.Kind{Means: spec.HTTP, Key: "type", Value: "http"},
				adapters.Kind{Means: spec.Stdio, Key: "type", Value: "stdio"},
			),
			Bare: spec.HTTP,
			Keys: adapters.Keys{Bearer: "bearer_token_env_var"},
			Expansion: adapters.Expansion{
				Syntaxes:   syntaxes{reference.Braced, reference.Bare, reference.BracedDefault, reference.SessionID},
				KeepsEmpty: true,
				Hazards:    anyDollar,
				Again:      slices.Concat(adapters.LocalAttributes, adapters.RemoteAttributes, adapters.PairAttributes),
				Escapes:    []adapters.Escape{{Written: "$$$$", Means: "$"}, {Written: "$ ", Means: "$ "}},
				// It expands twice, which looks accidental, so the escape is used only where exec cannot serve.
				Protect: func(attribute spec.Attribute, literal string) string {
					if slices.Contains(adapters.RemoteAttributes, attribute) {
						return strings.ReplaceAll(literal, "$", "$$$$")
					}
					return literal
				},
			},
			Process: inheritsInWorkspace,
			Switch:  enabledKey,
			Startup: seconds("startup_timeout_sec"),
			Tool:    seconds("tool_timeout_sec"),
			OAuth: &adapters.OAuth{
				ClientID:    adapters.Key{"oauth", "clientId"},
				Scopes:      adapters.Key{"oauth", "scopes"},
				Port:        adapters.Key{"oauth", "callbackPort"},
				NeedsID:     true,
				OlderID:     "oauth_client_id",
				OlderScopes: "oauth_scopes",
			},
			Windows: wrapsShims,
		},
		NameRule: grokNameRule,
		Blockers: func(s adapters.Surroundings) []adapters.Blocker {
			return []adapters.Blocker{s.DenyList(s.Path, "disabled_mcp_servers")}
		},
		Borrows: []adapters.Borrowing{
			{
				File:        ".claude.json",
				ProjectFile: ".mcp.json",
				Switch:      adapters.Key{"compat", "claude", "mcps"},
				Variable:    "GROK_CLAUDE_MCPS_ENABLED",
			},
			{
				File:        ".cursor/mcp.json",
				ProjectFile: ".cursor/mcp.json",
				Switch:      adapters.Key{"compat", "cursor", "mcps"},
				Variable:    "GROK_CURSOR_MCPS_ENABLED",
			},
		},
	}
})

func grokNameRule(name string) string {
	valid := madeOf(name, "_-") && !strings.ContainsAny(name[:1], "-0123456789")
	if valid && !strings.Contains(name, "__") && !strings.HasSuffix(name, "_") {
		return ""
	}
	return "drops all tools unless the name is letters, digits, _ and -, starts with a letter or _, " +
		"has no __ and does not end in _"
}
