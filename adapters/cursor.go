package adapters

import (
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest"
)

var cursor = Client{
	Name: "cursor", Title: "Cursor", Aliases: []string{"cursor-cli", "cursor-agent"}, Evidence: Source, Desktop: true,
	Locate:  inHome(".cursor/mcp.json"),
	Program: "cursor",
	Project: []string{".cursor/mcp.json"},
	Trust:   "each new or changed server is approved",
	Format:  document.JSONC,
	Map:     Key{"mcpServers"},
	Dialect: &Dialect{
		Kinds: untyped([]manifest.Transport{manifest.HTTP}, typed("type", "stdio", "http", "sse")...), Bare: manifest.HTTP,
		Cwd: "cwd",
		// The editor and the SDK agree only on ${env:NAME}.
		Expansion: Expansion{Forms: []Form{prefixed, braced, anyBraced}, Tilde: localSites, Dot: []string{"args"}},
		ChildEnv:  Filtered,
		Startup:   Timeout{Key: Key{"startupTimeoutSec"}, Unit: time.Second, Max: 5 * time.Minute, StdioOnly: true},
		OAuth:     &OAuth{ClientID: Key{"auth", "CLIENT_ID"}, Scopes: Key{"auth", "scopes"}, NeedsID: true},
		Fragile:   true,
		Cannot: func(s manifest.Server) string {
			if len(s.Args) == 0 && len(s.Command) > 0 && !s.Command[0].Raw && strings.ContainsAny(s.Command.String(), " \t\"'") {
				return "splits a command that has no args at its spaces"
			}
			return ""
		},
	},
}
