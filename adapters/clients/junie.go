package clients

import (
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// junie is known from other projects' reports of 2026.
var junie = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "junie",
		Title:    "JetBrains Junie",
		Evidence: adapters.Reports,
		Desktop:  true,
		Locate:   inDir("JUNIE_HOME", ".junie", "mcp/mcp.json"),
		Marks:    func(m adapters.Environment) []string { return []string{m.Dir("JUNIE_HOME", ".junie")} },
		Project:  []string{".junie/mcp/mcp.json"},
		Format:   document.JSON,
		Map:      adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioAndHTTP),
			Bare:  spec.HTTP,
			Tool: adapters.Timeout{
				Key:  adapters.Key{"timeout"},
				Unit: time.Millisecond,
				Min:  time.Second,
				Max:  time.Hour,
			},
			Windows: wrapsShims,
		},
	}
})
