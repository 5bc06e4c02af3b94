package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// qwen is known from running 0.24.4, and from the docs that come with it.
var qwen = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:          "qwen",
		Title:         "Qwen Code",
		Aliases:       []string{"qwen-cli"},
		Evidence:      adapters.Ran,
		Locate:        inDir("QWEN_HOME", ".qwen", "settings.json"),
		Program:       "qwen",
		Project:       []string{".qwen/settings.json"},
		Trust:         "they are approved with `qwen mcp approve`",
		Format:        document.Format{Comments: true},
		Scratch:       ".tmp",
		SavesExpanded: true,
		MentionsName: func(m adapters.Environment, name string) string {
			return geminiMentions(m, name, m.Dir("QWEN_HOME", ".qwen"))
		},
		Map: adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(allTransports),
			Keys: adapters.Keys{
				Cwd:  "cwd",
				URLs: []adapters.URLKey{{Key: "url", Means: spec.SSE}, {Key: "httpUrl", Means: spec.HTTP}},
			},
			Expansion: adapters.Expansion{Syntaxes: syntaxes{reference.Braced, reference.Bare}, Hazards: anyDollar},
			Process:   inheritsInWorkspace,
			Startup:   milliseconds("discoveryTimeoutMs"),
			Tool:      milliseconds("timeout"),
			Filter:    adapters.Filter{Allow: adapters.Key{"includeTools"}, Deny: adapters.Key{"excludeTools"}},
			OAuth:     gemini().Dialect.OAuth,
		},
		Blockers: mcpLists,
	}
})
