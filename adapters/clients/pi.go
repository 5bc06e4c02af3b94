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

// pi is known from running 1.12.0, and from the docs/mcp.md that comes with it.
var pi = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "pi",
		Title:    "Pi",
		Aliases:  []string{"pi-coding-agent"},
		Evidence: adapters.Ran,
		Locate:   inDir("PI_CODING_AGENT_DIR", ".pi/agent", "mcp.json"),
		Project:  []string{".pi/mcp.json"},
		Trust:    "the project is trusted",
		Format:   document.JSON,
		Map:      adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: slices.Concat(
				untyped(stdioAndHTTP),
				typed("type", "stdio", "http", ""),
				typed("type", "", "streamable-http", ""),
			),
			Bare: spec.HTTP,
			Keys: adapters.Keys{Cwd: "cwd"},
			Expansion: adapters.Expansion{
				Syntaxes: syntaxes{reference.Braced, reference.Bare},
				Hazards:  anyDollar,
				Only:     adapters.PairAttributes,
				Unset:    adapters.FailsServer,
				Runs:     adapters.PairAttributes,
				Tilde:    adapters.LocalAttributes,
				Escapes:  []adapters.Escape{{Written: "$$", Means: "$"}, {Written: "$!", Means: "!"}},
				Protect:  protectFromPi,
			},
			Process: inheritsInWorkspace,
			Switch:  enabledKey,
			Tool:    seconds("timeout"),
			OAuth: &adapters.OAuth{
				ClientID:    adapters.Key{"oauth", "clientId"},
				Scopes:      adapters.Key{"oauth", "scope"},
				ScopeString: true,
				Port:        adapters.Key{"oauth", "callbackPort"},
			},
		},
		NameRule: wordsOnly,
		Confuses: "-_",
	}
})

// protectFromPi escapes only where exec cannot serve, since the extension pi-mcp-adapter has other escapes.
func protectFromPi(attribute spec.Attribute, literal string) string {
	if attribute != spec.Headers {
		return literal
	}
	literal = strings.ReplaceAll(literal, "$", "$$")
	if strings.HasPrefix(literal, "!") {
		return "$" + literal
	}
	return literal
}
