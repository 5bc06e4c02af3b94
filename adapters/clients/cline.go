package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// cline is known from running the CLI 3.0.76, and from the source of the editor extension 4.1.13.
// The two share one file.
var cline = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "cline",
		Title:    "Cline",
		Aliases:  []string{"cline-cli"},
		Evidence: adapters.Ran,
		Locate: func(m adapters.Environment) string {
			data := cmp.Or(m.PathVar("CLINE_DATA_DIR"), filepath.Join(m.Dir("CLINE_DIR", ".cline"), "data"))
			usual := filepath.Join(data, "settings", "cline_mcp_settings.json")
			return cmp.Or(m.PathVar("CLINE_MCP_SETTINGS_PATH"), usual)
		},
		Marks: func(m adapters.Environment) []string {
			return []string{m.Dir("CLINE_DIR", ".cline"), m.PathVar("CLINE_DATA_DIR")}
		},
		Program:    "cline",
		Format:     document.JSON,
		RefusesBOM: true,
		Lock: func(path string) adapters.Lock {
			return adapters.Lock{Kind: adapters.OwnedDirLock, Path: path + ".lock"}
		},
		Map: adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: slices.Concat(
				typed("type", "stdio", "streamableHttp", "sse"),
				typed("transportType", "stdio", "http", "sse"),
				typed("transportType", "", "streamableHttp", ""),
			),
			Bare: spec.SSE,
			Keys: adapters.Keys{Cwd: "cwd", Nested: "transport", Login: []string{"oauth"}},
			Expansion: adapters.Expansion{
				Doubtful: syntaxes{reference.Prefixed},
				Hazards:  hazards{{Open: "${env:", Close: "}"}},
			},
			Process:    adapters.Process{Inherits: adapters.EitherWay},
			Switch:     disabledKey,
			Tool:       adapters.Timeout{Key: adapters.Key{"timeout"}, Unit: time.Second, Max: time.Hour},
			OAuth:      &adapters.OAuth{ClientID: adapters.Key{"oauthClient", "clientId"}},
			Validation: adapters.Validation{Fragile: true},
		},
	}
})
