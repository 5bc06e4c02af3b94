package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
)

// copilotXcode is known from the source of its release 0.47.0.
var copilotXcode = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "copilot-xcode",
		Title:    "GitHub Copilot for Xcode",
		Evidence: adapters.Source,
		Desktop:  true,
		Locate:   onlyOn("darwin", inHome(".config/github-copilot/xcode/mcp.json")),
		Format:   document.JSON,
		Map:      adapters.Key{"servers"},
		Dialect:  copilotServerDialect(),
	}
})
