package adapters

import (
	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// The workspace is the folder that a client has open. An entry names it by the client's own variable where there is
// one. Otherwise mcpsw takes the directory in which it was started.

var workspace = spec.DirRef(spec.WorkspaceDir).Ref

func isWorkspace(part spec.Part) bool { return part.Ref != nil && part.Ref.Dir == spec.WorkspaceDir }

func usesWorkspace(s *spec.Server) bool { return hasPart(s, isWorkspace) }

// hasWorkspace reports whether the client can tell a server which folder it has open.
func (d *Dialect) hasWorkspace() bool {
	return d.Process.InWorkspace || d.Expansion.resolves(spec.Args, workspace)
}

func (d *delivery) workspaceGaps() []gap {
	if !usesWorkspace(&d.server) || d.to.Dialect.hasWorkspace() {
		return nil
	}
	return []gap{{
		code:   diag.UnsupportedField,
		what:   "has no folder that workspace could stand for",
		route:  noRoute,
		remedy: "give it a fixed path in a client block",
	}}
}

// withOwnWorkspace leaves the workspace in mcpsw's arguments to the client, if it has a variable for it.
func (d *Dialect) withOwnWorkspace(s spec.Server) spec.Server {
	if !usesWorkspace(&s) || !d.Expansion.resolves(spec.Args, workspace) {
		return s
	}
	return rewriteParts(s, func(_ spec.Site, part spec.Part) spec.Text {
		if isWorkspace(part) {
			return raw(spellReference(d.Expansion.Syntaxes, workspace))
		}
		return spec.Text{part}
	})
}

// forwardWorkspace tells mcpsw the workspace in a file that several programs read, of which only some have a
// variable for it. The others start mcpsw there.
func (d *Dialect) forwardWorkspace(inner spec.Server) spec.Pairs {
	variable := spellReference(d.Expansion.Doubtful, workspace)
	if variable == "" || !usesWorkspace(&inner) {
		return nil
	}
	return spec.Pairs{{Name: argv.WorkspaceVariable, Value: raw(variable)}}
}

// WithoutWorkspace spells the workspace for an entry that does not run mcpsw: as the variable that some of the
// client's programs expand, or else as the relative path of the directory in which the server starts.
// It reports false if the server needs neither, or can have neither.
func (d *Dialect) WithoutWorkspace(s spec.Server) (spec.Server, bool) {
	if s.Transport != spec.Stdio || !usesWorkspace(&s) || d.Expansion.resolves(spec.Args, workspace) {
		return s, false
	}
	if d.Process.InWorkspace && len(s.Cwd) == 1 && isWorkspace(s.Cwd[0]) {
		s.Cwd = nil
	}
	var standIn spec.Text
	variable := spellReference(d.Expansion.Doubtful, workspace)
	switch {
	case variable != "":
		standIn = raw(variable)
	case d.Process.InWorkspace && len(s.Cwd) == 0:
		standIn = spec.Literal(".")
	default:
		return s, false
	}
	return rewriteParts(s, func(_ spec.Site, part spec.Part) spec.Text {
		if isWorkspace(part) {
			return standIn
		}
		return spec.Text{part}
	}), true
}
