package clients

import (
	"path/filepath"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// mcporter is known from running 0.12.3, and from its source.
var mcporter = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "mcporter",
		Title:    "MCPorter",
		Evidence: adapters.Ran,
		Locate:   locateMCPorter,
		Program:  "mcporter",
		Project:  []string{"config/mcporter.json"},
		Format:   document.JSONC,
		Map:      adapters.Key{"mcpServers"},
		Dialect:  mcporterDialect(),
		ProjectDialect: mcporterDialect().With(func(d *adapters.Dialect) {
			d.Validation.Caveat = startsBesideItsFile
		}),
		Borrows: []adapters.Borrowing{
			mcporterImport(cursor(), ".cursor/mcp.json"),
			mcporterImport(claudeCode(), ".mcp.json"),
			mcporterImport(claudeDesktop(), ""),
			mcporterImport(codex(), ".codex/config.toml"),
			mcporterImport(windsurf(), ""),
			mcporterImport(openCode(), "opencode.json"),
			mcporterImport(vsCode(), ".vscode/mcp.json"),
		},
	}
})

// mcporterImport is a client whose servers it loads, unless its list of imports leaves that client's name out.
func mcporterImport(from *adapters.Client, projectFile string) adapters.Borrowing {
	return adapters.Borrowing{
		Locate:      from.Locate,
		ProjectFile: projectFile,
		List:        adapters.Key{"imports"},
		Label:       from.Name,
	}
}

func mcporterDialect() *adapters.Dialect {
	return &adapters.Dialect{
		Kinds:     untyped(allTransports),
		Bare:      spec.HTTP,
		FallsBack: true,
		Keys: adapters.Keys{
			Cwd:  "cwd",
			URLs: []adapters.URLKey{{Key: "url"}, {Key: "serverUrl"}, {Key: "baseUrl"}},
		},
		Expansion: adapters.Expansion{
			Syntaxes: syntaxes{reference.Braced, reference.BracedDefault, reference.PowerShell},
			Hazards:  hazards{{Open: "${", Close: "}"}, {Open: "$env:"}},
			// Anywhere else, one variable that is not set stops the program.
			Sure:  adapters.PairAttributes,
			Unset: adapters.FailsServer,
			Tilde: attributes{spec.Cwd},
		},
		Process: adapters.Process{Inherits: adapters.Everything, DropsEmpty: true, Splits: adapters.SplitsWithoutArgs},
		Filter: adapters.Filter{
			Allow:      adapters.Key{"allowedTools"},
			Deny:       adapters.Key{"blockedTools"},
			AllowWins:  true,
			AllowsNone: true,
		},
		OAuth: &adapters.OAuth{
			Flag:        adapters.Key{"auth"},
			On:          tree.Str("oauth"),
			ClientID:    adapters.Key{"oauthClientId"},
			Scopes:      adapters.Key{"oauthScope"},
			ScopeString: true,
			Port:        adapters.Key{"oauthRedirectUrl"},
			Redirect:    "http://127.0.0.1:%d/callback",
		},
		Validation: adapters.Validation{Fragile: true, Cannot: needsWholeReferenceInEnv},
	}
}

// locateMCPorter takes the first file that exists. It looks below XDG_CONFIG_HOME only if that is set.
func locateMCPorter(m adapters.Environment) string {
	if file := m.PathVar("MCPORTER_CONFIG"); file != "" {
		return file
	}
	dirs := []string{m.InHome(".mcporter")}
	if config := m.PathVar("XDG_CONFIG_HOME"); config != "" {
		dirs = []string{filepath.Join(config, "mcporter"), dirs[0]}
	}
	usual := filepath.Join(existingOr(m, dirs[0], dirs...), "mcporter.json")
	return existingOr(m, usual, inEach(dirs, "mcporter.json", "mcporter.jsonc")...)
}

func startsBesideItsFile(s spec.Server) string {
	if s.Transport == spec.Stdio && s.Cwd == nil {
		return "starts a server without a cwd in the project's config directory"
	}
	return ""
}

func needsWholeReferenceInEnv(s spec.Server) string {
	for _, variable := range s.Env {
		refers := variable.Value.HasRef()
		if refers && len(variable.Value) > 1 {
			return "expands a reference in env only as the whole value"
		}
	}
	return ""
}
