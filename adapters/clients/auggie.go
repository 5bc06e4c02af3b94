package clients

import (
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// auggie is known from running 0.36.0, and from its bundle.
var auggie = sync.OnceValue(func() *adapters.Client {
	return &adapters.Client{
		Name:     "auggie",
		Title:    "Augment CLI",
		Aliases:  []string{"augment"},
		Evidence: adapters.Ran,
		Locate:   inHome(".augment/settings.json"),
		// The editor extensions make the directory too, but not this.
		Marks:   markedBy(".augment/session.json"),
		Program: "auggie",
		Project: []string{".augment/settings.json"},
		Format:  document.Format{Comments: true},
		Map:     adapters.Key{"mcpServers"},
		Dialect: &adapters.Dialect{
			Kinds: untyped(stdioOnly, typed("type", "stdio", "http", "sse")...),
			Bare:  spec.HTTP,
			Keys:  adapters.Keys{Cwd: "cwd"},
			Expansion: adapters.Expansion{
				Syntaxes:   syntaxes{reference.Braced, reference.BracedDefault},
				KeepsEmpty: true,
				Hazards:    anyBraced,
				Only:       attributes{spec.Command, spec.Args, spec.Env, spec.URL, spec.Cwd},
				// In the command line, a variable's value would reach the shell unquoted.
				Sure:  attributes{spec.Env, spec.URL},
				Unset: adapters.FailsServer,
			},
			Process:    adapters.Process{Inherits: adapters.Filtered, InWorkspace: true, Shell: adapters.PosixShell},
			Switch:     disabledKey,
			OAuth:      &adapters.OAuth{ClientID: adapters.Key{"clientId"}},
			Validation: adapters.Validation{Fragile: true},
		},
	}
})
