package clients

import (
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// antigravity is known from antigravity.google/docs/mcp, as of late 2026. The IDE and the CLI share the file.
var antigravity = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "antigravity",
		Title:    "Google Antigravity",
		Aliases:  []string{"agy"},
		Evidence: adapters.Docs,
		Desktop:  true,
		Locate:   inHome(".gemini/config/mcp_config.json"),
		Project:  []string{".agents/mcp_config.json"},
		Format:   document.JSONC,
		// Earlier releases read these files.
		Misplaced: func(m adapters.Environment) []adapters.Misplaced {
			if m.Project != "" {
				return nil
			}
			return misplacedIn(m, adapters.Key{"mcpServers"},
				m.InHome(".gemini/antigravity/mcp_config.json"), m.InHome(".gemini/antigravity-cli/mcp_config.json"))
		},
		Map: adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds:  untyped(stdioAndHTTP),
			Bare:   spec.HTTP,
			Keys:   adapters.Keys{Cwd: "cwd", URLs: []adapters.URLKey{{Key: "serverUrl"}, {Key: "url"}}},
			Switch: disabledKey,
			// One key limits both the start and every call.
			Startup: adapters.Timeout{Key: adapters.Key{"timeoutSeconds"}, Unit: time.Second, Default: 5 * time.Minute},
			Tool:    adapters.Timeout{Key: adapters.Key{"timeoutSeconds"}, Unit: time.Second, Default: 3 * time.Minute},
			Filter:  adapters.Filter{Allow: adapters.Key{"enabledTools"}, Deny: adapters.Key{"disabledTools"}},
			OAuth:   &adapters.OAuth{ClientID: adapters.Key{"oauth", "clientId"}},
			Windows: wrapsShims,
		},
	}
})
