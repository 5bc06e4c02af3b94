package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// fx is known from the source of vercel-labs/fx, as of August 2026, and from its project_config.zig at commit 0500606.
// A JSON viewer has a command of the same name.
var fx = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "fx",
		Title:    "fx",
		Evidence: adapters.Source,
		Locate:   inHome(".fx/mcp.json"),
		Format:   document.JSON,
		Map:      adapters.Key{"mcp"},
		Dialect: &adapters.Dialect{
			Kinds: append(typed("type", "local", "http", "sse"), typed("type", "stdio", "streamable-http", "")...),
			Keys: adapters.Keys{
				CommandIsList: true,
				OrText:        true,
				Env:           "environment",
				OtherEnv:      "env",
				Bearer:        "bearer_token_env",
				HeaderVars:    "header_env",
			},
			Switch:  enabledKey,
			Startup: milliseconds("startup_timeout_ms"),
			Tool:    milliseconds("operation_timeout_ms"),
			OAuth: &adapters.OAuth{
				ClientID: adapters.Key{"oauth", "client_id"},
				Scopes:   adapters.Key{"oauth", "scopes"},
			},
			Validation: adapters.Validation{Cannot: fxCannot, Fragile: true},
			Windows:    wrapsShims,
		},
		// It reads that key only until the file has its own.
		Others:   []adapters.OtherMap{{At: adapters.Key{"mcpServers"}, Dialect: strayDialect(), Stranded: true}},
		NameRule: wordsOnly,
		Borrows:  []adapters.Borrowing{{ProjectFile: ".mcp.json"}},
	}
})

func fxCannot(s spec.Server) string {
	i := s.Headers.Index(spec.Headers, "Authorization")
	if i >= 0 && adapters.BearerVariable(s.Headers[i]) == "" {
		return "takes an Authorization header only as a bearer token from a variable"
	}
	return needsHTTPS(s)
}
