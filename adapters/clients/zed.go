package clients

import (
	"cmp"
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// zed is known from running 0.226.4, and from its source, zed-industries/zed. The oauth keys, which came in
// May 2026, are from reports.
var zed = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "zed",
		Title:    "Zed",
		Evidence: adapters.Ran,
		Desktop:  true,
		Locate: func(m adapters.Environment) string {
			switch m.OS {
			case "windows":
				return filepath.Join(appData(m), "Zed", "settings.json")
			case "darwin":
				return m.InHome(".config", "zed", "settings.json")
			default:
				config := cmp.Or(m.PathVar("FLATPAK_XDG_CONFIG_HOME"), configHome(m))
				return filepath.Join(config, "zed", "settings.json")
			}
		},
		Project: []string{".zed/settings.json"},
		Trust:   "the worktree is trusted",
		Format:  document.JSONC,
		Map:     adapters.Key{"context_servers"},
		// An extension's entry holds only its settings.
		Bundles: func(_ string, e *adapters.Entry) bool {
			return e.Value.Get("settings").Exists() && !e.Value.Get("command").Exists()
		},
		Dialect: &adapters.Dialect{
			Kinds:      untyped(stdioAndHTTP),
			Bare:       spec.HTTP,
			Process:    adapters.Process{Inherits: adapters.Everything, Drops: []string{"PWD"}, InWorkspace: true},
			Switch:     enabledKey,
			Tool:       seconds("timeout"),
			OAuth:      &adapters.OAuth{ClientID: adapters.Key{"oauth", "client_id"}},
			Validation: adapters.Validation{NeedsArgs: true},
		},
	}
})
