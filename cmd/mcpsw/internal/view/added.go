package view

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/plan/adopt"
)

// Paths names some files in a sentence.
func (p *Printer) Paths(paths []string) string {
	short := make([]string, len(paths))
	for i, path := range paths {
		short[i] = p.Path(path)
	}
	return Join(short)
}

// NewServer prints what a server that is being added runs, sends and needs.
func (p *Printer) NewServer(block edit.Server) {
	server := block.Server
	verb := "connects to"
	if server.Transport == spec.Stdio {
		verb = "runs"
	}
	p.Line(Plain, "  %s %s", verb, server.Describe(spec.AsIs))
	if len(server.Cwd) > 0 {
		p.Line(Plain, "  in %s", server.Cwd)
	}
	for _, pair := range server.Env {
		p.Line(Plain, "  sets %s=%s", pair.Name, pair.Value)
	}
	for _, pair := range server.Headers {
		p.Line(Plain, "  sends %s: %s", pair.Name, pair.Value)
	}
	for _, secret := range server.Refs() {
		if secret.Kind == spec.FromFile {
			p.Line(Plain, "  keeps %s in %s", secret, p.Path(secret.Path))
		} else if secret.Kind == spec.FromEnv && secret.Default == nil {
			p.Line(Plain, "  needs the variable %s in the clients' environment", secret.Env)
		}
	}
	if len(block.Directories) > 0 {
		p.Line(Plain, "  is only for %s", p.Paths(block.Directories))
	}
	if block.Bridge {
		p.Line(Plain, "  may go through mcpsw bridge, where a client cannot reach it itself")
	}
}

// Taken prints a line for each server that init or import took.
func (p *Printer) Taken(taken []adopt.Taken) {
	width := 0
	for _, t := range taken {
		width = min(max(width, len(t.Server)), p.Width/2)
	}
	for _, t := range taken {
		style, sign, text := Green, "+ ", "from "+Join(t.Clients)
		if t.Directories != nil {
			text += ", in " + p.Paths(t.Directories)
		}
		if t.Changed != nil {
			style, sign, text = Yellow, "~ ", strings.Join(t.Changed, ", ")+" "+text
		}
		head := sign + fit(t.Server, max(width, len(t.Server))) + "  "
		p.Write(style, head)
		p.wrap(Plain, len(head), width+4, text)
	}
	if len(taken) > 0 {
		p.End()
	}
}

// KeptLiterals lists the values that init or import left in the manifest.
func (p *Printer) KeptLiterals(kept []adopt.Literal) {
	if len(kept) == 0 {
		return
	}
	width := 0
	for _, literal := range kept {
		width = min(max(width, len(literal.Server)), p.Width/2)
	}
	p.Line(Plain, "These values stand in the manifest as plain text. Check that none is a secret:")
	for _, literal := range kept {
		server := fit(literal.Server, max(width, len(literal.Server)))
		p.Line(Plain, "  %s  %s=%s", server, literal.Name, Unwrapped(literal.Value))
	}
	p.End()
}

// Recipients says which clients get a new server, and which of the installed ones do not.
func (p *Printer) Recipients(get, lack []string) {
	if len(get) > 0 {
		p.Line(Plain, "  goes to %s", Join(get))
	} else {
		p.Line(Yellow, "  goes to no client on this machine")
	}
	if len(lack) > 0 {
		p.Line(Plain, "  does not go to the installed %s", Join(lack))
	}
}

// StoredSecrets says where secrets were put, given their values by the path of their file.
func (p *Printer) StoredSecrets(values map[string]string) {
	stored := map[string]int{}
	for path := range values {
		stored[filepath.Dir(path)]++
	}
	for _, dir := range slices.Sorted(maps.Keys(stored)) {
		p.Line(Plain, "Stored %s in %s, outside the manifest.", Count(stored[dir], "secret"), p.Path(dir))
	}
}
