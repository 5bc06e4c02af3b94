package plan

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// checkShared refuses an entry that cannot suit all the clients that read its file.
func (s *site) checkShared(e *entry, after tree.Value, w *want) {
	final := s.DialectAt(e.at).Read(after)
	if slices.ContainsFunc(w.Fields, func(field adapters.Field) bool { return !final.Same(w.Entry, field) }) {
		s.diagnostics = append(s.diagnostics, diag.Errorf(diag.InvalidSpec, "%s shares this file with a client that needs another entry for the server", s.Name).
			For(s.Name, w.server.ID).In(s.file.Path).Next("make their client blocks agree, or target only one of them"))
	}
}

// checkUnwanted reports the entries that the client is not given, and loads because it shares the file.
func (s *site) checkUnwanted(f *file) {
	if len(s.requests) == 0 {
		return
	}
	requests := make(map[string]request, len(s.requests))
	for _, r := range s.requests {
		requests[r.server.ID] = r
	}
	for _, e := range f.entries {
		owner := e.wanter()
		if owner == nil || !slices.Equal(e.at[:len(e.at)-1], s.Map) || slices.ContainsFunc(e.claims, func(c claim) bool { return c.site == s && c.want != nil }) {
			continue
		}
		d := diag.Notef(diag.Borrowed, "%s is not given this entry, but loads it from the file that it shares with %s", s.Name, owner.Name)
		if r, asked := requests[owner.want.server.ID]; asked {
			d = d.Next("make their client blocks agree")
			if d.Severity = diag.Warning; r.Server.Filtered() {
				d.Severity, d.Message = diag.Error, d.Message+", without its own tool filter"
			}
		}
		s.diagnostics = append(s.diagnostics, d.For(s.Name, owner.want.server.ID).In(s.file.Path))
	}
}
