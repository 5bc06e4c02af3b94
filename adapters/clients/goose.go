package clients

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// goose is known from running 1.52.0, and from its source, aaif-goose/goose.
var goose = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "goose",
		Title:    "Goose",
		Evidence: adapters.Ran,
		Locate: func(m adapters.Environment) string {
			if root := m.PathVar("GOOSE_PATH_ROOT"); root != "" {
				return filepath.Join(root, "config", "config.yaml")
			}
			if m.OS == "windows" {
				return filepath.Join(appData(m), "Block", "goose", "config", "config.yaml")
			}
			return filepath.Join(configHome(m), "goose", "config.yaml")
		},
		Format: document.YAML,
		Map:    adapters.Key{"extensions"},
		Bundles: func(_ string, e *adapters.Entry) bool {
			return e.Value.Get("type").Text == "builtin" || e.Value.Get("type").Text == "platform"
		},
		Dialect: &adapters.Dialect{
			Kinds: typed("type", "stdio", "streamable_http", ""),
			Keys: adapters.Keys{
				Name:    "name",
				Command: "cmd",
				Env:     "envs",
				Cwd:     "cwd",
				URLs:    []adapters.URLKey{{Key: "uri"}},
				Forward: "env_keys",
			},
			Expansion: adapters.Expansion{
				Syntaxes:  syntaxes{reference.Braced, reference.Bare},
				Only:      attributes{spec.URL, spec.Headers, spec.Cwd},
				Sure:      adapters.RemoteAttributes,
				UpperCase: true,
				Declared:  true,
			},
			Process: adapters.Process{
				Inherits:    adapters.Everything,
				Drops:       slices.Concat(gooseDrops, loaderVariables),
				InWorkspace: true,
			},
			Switch:     adapters.Switch{Key: "enabled", Required: true},
			Tool:       seconds("timeout"),
			Filter:     adapters.Filter{Allow: adapters.Key{"available_tools"}},
			OAuth:      &adapters.OAuth{ClientID: adapters.Key{"client_id"}, Scopes: adapters.Key{"scopes"}},
			Validation: adapters.Validation{NeedsKind: true, NeedsArgs: true},
			Windows:    wrapsShims,
		},
		NameRule: func(name string) string {
			if !madeOf(name, "_-") || name != strings.ToLower(name) {
				return "allows only lower-case letters, digits, _ and -"
			}
			return reserved(gooseExtensions...)(name)
		},
	}
})

// gooseDrops are the further variables that it will not set.
var gooseDrops = []string{
	"PATH", "PATHEXT", "TEMP", "TMP", "SYSTEMROOT", "WINDIR", "COMSPEC", "GOROOT", "GO111MODULE", "APPINIT_DLLS",
	"SESSIONNAME", "LOCALAPPDATA", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "PYTHONHOME", "GEM_HOME", "GEM_PATH",
}

// gooseExtensions are built in. A server under one of these names is silently never started.
var gooseExtensions = []string{
	"analyze", "apps", "chatrecall", "code_execution", "developer", "extensionmanager", "orchestrator",
	"scheduler", "skills", "summarize", "summon", "todo", "tom",
}
