package plan

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// checkShared refuses an entry that cannot suit all the clients that read its file.
func (c claim) checkShared(after tree.Value) {
	final := c.destination.Dialect.Read(after)
	wanted := c.want.delivery
	differs := func(field adapters.Field) bool { return !final.Same(wanted.Entry, field) }
	if !slices.ContainsFunc(wanted.Fields, differs) {
		return
	}
	name := c.destination.Target.Name
	const format = "%s shares this file with a client that needs another entry for the server"
	problem := diag.Errorf(diag.InvalidSpec, format, name).For(name, c.want.server.ID).In(c.destination.File.Path)
	c.part.report.add(problem.Next("make their client blocks agree, or target only one of them"))
}

// lackOfSignIn refuses a server to a client that needs the bridge to sign in to it, if another reader of the same file
// signs in itself. One entry cannot be both, and the other's sign-in is not ours to take over unasked.
func (p *planner) lackOfSignIn(t *adapters.Target, r request) (refusal diag.Diagnostic, refused bool) {
	if r.wanted.Server.OAuth == nil || t.Client.SharedProject == nil {
		return refusal, false
	}
	deliver := func(to *adapters.Target, wanted *manifest.Wanted) adapters.Delivery {
		return adapters.Deliver(to.Usual.Recipient(), p.order(to.Usual, request{server: r.server, wanted: wanted}))
	}
	if deliver(t, r.wanted).Route != adapters.Bridge {
		return refusal, false
	}
	for i := range r.server.Wanted {
		wanted := &r.server.Wanted[i]
		other := p.in.Snapshot.Target(wanted.Client)
		if other == nil || other.Usual == nil || other.Usual.File.Path != t.Usual.File.Path {
			continue
		}
		if theirs := deliver(other, wanted); theirs.Entry != nil && theirs.Route != adapters.Bridge {
			const format = "%s needs the bridge to sign in, but shares its file with %s, so it does not get this server"
			return diag.Warningf(diag.UnsupportedField, format, t.Name, other.Name).
				Next("set shared = true in oauth, or leave %s out of the server's clients", t.Name), true
		}
	}
	return refusal, false
}

// checkUnwanted reports the entries that the client is not given, and loads because it shares the file.
func (p *part) checkUnwanted(f *file) {
	requests := make(map[string]request, len(p.client.requests))
	for _, r := range p.client.requests {
		requests[r.server.ID] = r
	}
	if len(requests) == 0 {
		return
	}
	t := p.target()
	for _, e := range f.entries {
		owner := e.wanter()
		isGiven := slices.ContainsFunc(e.claims, func(c claim) bool { return c.part == p && c.want != nil })
		if owner == nil || isGiven || !slices.Equal(e.serverMap, t.Client.Map) {
			continue
		}
		id := owner.want.server.ID
		d := diag.Notef(diag.Borrowed, "%s is not given this entry, but loads it from the file that it shares with %s",
			t.Name, owner.destination.Target.Name)
		if r, asked := requests[id]; asked {
			d = d.Next("make their client blocks agree")
			d.Severity = diag.Warning
			if r.wanted.Server.Filtered() {
				d.Severity = diag.Error
				d.Message += ", without its own tool filter"
			}
		}
		p.report.add(d.For(t.Name, id).In(p.opened.File.Path))
	}
}

// noteBorrowing says when a client will load a server from another's file although it is not given it.
func (p *planner) noteBorrowing() {
	for _, b := range p.in.Snapshot.Borrowings {
		has := p.namesAfterward(b.Borrower)
		for _, lender := range p.clients {
			if lender.target.Usual == nil || lender.target.Usual.File.Path != b.File || lender.target == b.Borrower {
				continue
			}
			for _, w := range lender.wants {
				if w.destination != lender.target.Usual || has[w.name] {
					continue
				}
				has[w.name] = true
				note := diag.Notef(diag.Borrowed, "%s is not given this server, but loads it from %s's file",
					b.Borrower.Name, lender.target.Name)
				p.add(note.For(b.Borrower.Name, w.server.ID).In(b.File).Next("%s", b.Remedy))
			}
		}
	}
}

// namesAfterward returns the names of the servers that a client's own file has once the plan is applied.
func (p *planner) namesAfterward(t *adapters.Target) map[string]bool {
	has := map[string]bool{}
	if file := p.in.Snapshot.Files[t.Usual].File; file != nil {
		for _, member := range file.Members(t.Usual.Map) {
			has[member.Key] = true
		}
	}
	for i := range p.plan.Steps {
		if s := &p.plan.Steps[i]; s.Destination.Target == t {
			has[s.Name] = s.After.Exists()
		}
	}
	return has
}
