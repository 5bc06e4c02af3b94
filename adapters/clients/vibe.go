package clients

import (
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// vibe is known from the source of its release 2.18.4, and from mistralai/mistral-vibe at commit 169c0c9.
var vibe = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "vibe",
		Title:    "Mistral Vibe",
		Evidence: adapters.Source,
		Locate:   inDir("VIBE_HOME", ".vibe", "config.toml"),
		// Other programs have a directory or a command of this name.
		Marks:            func(adapters.Environment) []string { return nil },
		Project:          []string{".vibe/config.toml"},
		ProjectHidesUser: true,
		Trust:            "the folder is trusted",
		Format:           document.TOML.WithNamedList("mcp_servers"),
		Map:              adapters.Key{"mcp_servers"},
		Dialect: &adapters.Dialect{
			Kinds: append(typed("transport", "stdio", "streamable-http", ""), typed("transport", "", "http", "")...),
			// It refuses plain headers beside an auth table.
			Keys: adapters.Keys{Cwd: "cwd", OtherHeaders: adapters.Key{"auth", "headers"}},
			Process: adapters.Process{
				Inherits: adapters.Filtered, InWorkspace: true, Splits: adapters.SplitsUnlessList,
			},
			Switch:     disabledKey,
			Startup:    adapters.Timeout{Key: adapters.Key{"startup_timeout_sec"}, Unit: time.Second, Fractions: true},
			Tool:       adapters.Timeout{Key: adapters.Key{"tool_timeout_sec"}, Unit: time.Second, Fractions: true},
			Filter:     adapters.Filter{Deny: adapters.Key{"disabled_tools"}},
			Validation: adapters.Validation{NeedsKind: true, Fragile: true, Caveat: startsWhenDisabled},
			Windows:    wrapsShims,
		},
		NameRule: wordsOnly,
	}
})

func startsWhenDisabled(s spec.Server) string {
	if s.Disabled() {
		return "still starts a disabled server, and only hides its tools"
	}
	return ""
}
