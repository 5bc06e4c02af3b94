package clients

import (
	"slices"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// kimi is known from running 2.11.1, and from its bundle.
var kimi = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:       "kimi",
		Title:      "Kimi Code",
		Aliases:    []string{"kimi-cli"},
		Evidence:   adapters.Ran,
		Locate:     inDir("KIMI_CODE_HOME", ".kimi-code", "mcp.json"),
		Program:    "kimi",
		Project:    []string{".kimi-code/mcp.json"},
		Trust:      "the folder is trusted",
		Format:     document.JSON,
		RefusesBOM: true,
		Reloads:    true,
		Map:        adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: typed("transport", "stdio", "http", "sse"),
			Bare:  spec.HTTP,
			Keys:  adapters.Keys{Cwd: "cwd", Bearer: "bearerTokenEnvVar"},
			// It adds the loopback addresses to NO_PROXY.
			Process: adapters.Process{Inherits: adapters.Everything, Drops: []string{"NO_PROXY"}, InWorkspace: true},
			Switch:  enabledKey,
			Startup: adapters.Timeout{
				Key: adapters.Key{"startupTimeoutMs"}, Unit: time.Millisecond, Max: longestTimer,
			},
			Tool:       adapters.Timeout{Key: adapters.Key{"toolTimeoutMs"}, Unit: time.Millisecond, Max: longestTimer},
			Filter:     adapters.Filter{Allow: adapters.Key{"enabledTools"}, Deny: adapters.Key{"disabledTools"}},
			OAuth:      &adapters.OAuth{Flag: adapters.Key{"auth"}, On: tree.Str("oauth")},
			Validation: adapters.Validation{Fragile: true, Tolerates: patchesLowerLayer},
		},
	}
})

// longestTimer is the longest delay that JavaScript can wait.
const longestTimer = (1<<31 - 1) * time.Millisecond

// patchesLowerLayer recognises an entry that only adjusts a server from another of Kimi's files.
func patchesLowerLayer(entry tree.Value) bool {
	for _, member := range entry.Members {
		if !slices.Contains([]string{"enabled", "deferred", "enabledTools", "disabledTools"}, member.Key) {
			return false
		}
	}
	return len(entry.Members) > 0
}
