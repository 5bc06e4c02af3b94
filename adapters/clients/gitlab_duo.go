package clients

import (
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// gitLabDuo is known from the page "GitLab MCP clients" of GitLab's docs, at commit 00726cc of gitlabhq/gitlabhq.
// Its plugins and its CLI share the file.
var gitLabDuo = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "gitlab-duo",
		Title:    "GitLab Duo",
		Aliases:  []string{"duo"},
		Evidence: adapters.Docs,
		Locate: func(m adapters.Environment) string {
			dir := m.InHome(".gitlab")
			switch {
			case m.PathVar("GLAB_CONFIG_DIR") != "":
				dir = m.PathVar("GLAB_CONFIG_DIR")
			case m.PathVar("XDG_CONFIG_HOME") != "":
				dir = filepath.Join(configHome(m), "gitlab")
			case m.OS == "windows":
				dir = filepath.Join(appData(m), "GitLab")
			}
			return filepath.Join(dir, "duo", "mcp.json")
		},
		Project: []string{".gitlab/duo/mcp.json"},
		Format:  document.JSON,
		Map:     adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds:   typed("type", "stdio", "http", "sse"),
			Bare:    spec.HTTP,
			Keys:    adapters.Keys{Cwd: "cwd"},
			OAuth:   signsInUnasked,
			Windows: wrapsShims,
		},
	}
})
