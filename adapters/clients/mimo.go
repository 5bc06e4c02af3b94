package clients

import (
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
)

// miMo is known from its source and docs, XiaomiMiMo/MiMo-Code, as of late 2026. It is built on an earlier OpenCode.
var miMo = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "mimo",
		Title:    "MiMo Code",
		Evidence: adapters.Source,
		Locate: func(m adapters.Environment) string {
			dir := filepath.Join(configHome(m), "mimocode")
			if home := m.PathVar("MIMOCODE_HOME"); home != "" {
				dir = filepath.Join(home, "config")
			}
			return withServers(m, dir, []string{"mimocode.jsonc", "mimocode.json"})
		},
		Project:         []string{".mimocode/mimocode.jsonc", ".mimocode/mimocode.json"},
		UserEntryCounts: true,
		Format:          openCodeFormat,
		Map:             adapters.Key{"mcp"},
		Dialect: openCodeDialect().With(func(d *adapters.Dialect) {
			d.Kinds = typed("type", "local", "remote", "")
			d.FallsBack = false
			d.Keys.Cwd = ""
			// Whether an escaped brace survives its saves is unknown.
			d.Expansion.Protect = nil
			d.OAuth = &adapters.OAuth{
				ClientID:    adapters.Key{"oauth", "clientId"},
				Scopes:      adapters.Key{"oauth", "scope"},
				ScopeString: true,
				Port:        adapters.Key{"oauth", "redirectUri"},
				Redirect:    "http://127.0.0.1:%d/mcp/oauth/callback",
			}
		}),
	}
})
