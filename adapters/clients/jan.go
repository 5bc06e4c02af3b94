package clients

import (
	"cmp"
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
)

// jan is known from src-tauri/src/core in janhq/jan, at commits 00e7925 and 0eab4e1.
var jan = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "jan",
		Title:    "Jan",
		Evidence: adapters.Source,
		Desktop:  true,
		Locate:   locateJan,
		Marks:    janDirs,
		Format:   document.JSON,
		Map:      adapters.Key{"mcpServers"},
		// An entry's timeout limits only the connecting to a URL, so it is neither of the manifest's.
		Dialect: &adapters.Dialect{
			Kinds:      untyped(stdioOnly, typed("type", "stdio", "http", "sse")...),
			Switch:     adapters.Switch{Key: "active", Off: false, Always: true},
			Validation: adapters.Validation{NeedsArgs: true, NeedsCommand: true},
			Windows:    wrapsShims,
		},
	}
})

// janDirs lists where its settings may be, the directory that it prefers first.
func janDirs(m adapters.Environment) []string {
	return append(inEach([]string{appData(m), dataHome(m)}, "Jan"), filepath.Join(dataHome(m), "jan.ai.app"))
}

// locateJan follows the data folder, which people move to a larger disk.
func locateJan(m adapters.Environment) string {
	settings := existingOr(m, "", inEach(janDirs(m), "settings.json")...)
	folder := filepath.Join(dataHome(m), "Jan", "data")
	if settings != "" {
		folder = cmp.Or(pathFromSetting(m, m.Files.Value(settings, document.JSON, "data_folder").Text), folder)
	}
	return filepath.Join(folder, "mcp_config.json")
}
