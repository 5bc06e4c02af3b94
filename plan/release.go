package plan

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// release deletes an entry that is no longer wanted, unless someone else wants it or destroy must spare it.
func (p *planner) release(e *entry) {
	wasThereFirst := slices.ContainsFunc(e.claims, func(c claim) bool { return !c.was.Created })
	for _, c := range e.claims {
		s := p.newStep(e, c)
		switch {
		case e.found.Exists() && p.in.Goal == Destroy && wasThereFirst:
			p.spare(&s, c)
		case !e.found.Exists():
			p.park(&s, c)
		case e.holder == nil:
			s.Action, s.After = Delete, tree.Value{}
			p.park(&s, c)
			p.flag(&s, c.part, slices.Concat(p.overwriteWarning(&s, e, e.overwrites(s.After)), p.blankWarning()))
		}
		c.part.steps = append(c.part.steps, s)
	}
}

// spare keeps an entry that was there first, with its record, so that destroy --all can still remove it.
func (p *planner) spare(s *Step, c claim) {
	kept := *c.was
	kept.Slot, kept.Manifest = s.Slot(), p.plan.Manifest
	s.Now = &kept
	if c.destination.Role == adapters.ForPlugins {
		return
	}
	report := &c.part.report
	report.add(diag.Notef(diag.Unmanaged, "the entry stays, since it was there before the manifest").
		For(s.Client(), s.Server).Next("`mcpsw destroy --all` removes it too"))
	if _, route := c.destination.Dialect.Read(s.Before).Server(); route != adapters.Native {
		const format = "the entry runs `mcpsw %s`, so it still needs mcpsw and its secrets"
		report.add(diag.Warningf(diag.Blocked, format, route).
			For(s.Client(), s.Server).In(s.File()).
			Next("run `mcpsw eject` before you delete mcpsw or its directories"))
	}
}

// blankWarning flags a deletion that only follows from an empty file, as a failed editor or checkout leaves one.
func (p *planner) blankWarning() diag.List {
	if !p.in.Manifest.Blank || p.in.Goal != Converge {
		return nil
	}
	return diag.List{diag.Warningf(diag.ManifestInvalid, "the manifest is blank, so this would delete the entry").
		Next("restore the manifest, or delete the entries with `mcpsw destroy`")}
}

// forbidsUnmanaged reports whether exclusive holds for a client's file.
func (p *planner) forbidsUnmanaged(t *adapters.Target) bool {
	m := p.in.Manifest
	if !m.Exclusive || p.in.Goal != Converge || len(p.in.Selection.Servers) > 0 {
		return false
	}
	return slices.Contains(m.Defaults, t.Name) || len(p.clientOf(t).requests) > 0
}

// deleteUnmanaged plans the deletion of each entry of the file that no manifest wants.
func (p *planner) deleteUnmanaged(f *file) {
	i := slices.IndexFunc(f.parts, func(part *part) bool { return p.forbidsUnmanaged(part.target()) })
	if i < 0 {
		return
	}
	part := f.parts[i]
	t := part.target()
	for _, d := range append([]*adapters.Destination{t.Usual}, t.Others...) {
		if p.in.Snapshot.Files[d].File != part.opened.File {
			continue
		}
		for _, member := range f.foreign(d.Map) {
			held := f.known(d.Map, member.Key)
			if !d.IsServer(member.Key) || held != nil && held.holder != nil || part.client.held[member.Key] {
				continue
			}
			s := Step{Destination: d, Name: member.Key, Server: member.Key, Action: Delete, Before: member.Value}
			p.flag(&s, part, diag.List{
				diag.Warningf(diag.Unmanaged, "the manifest is exclusive, and does not declare this entry").
					Next("keep it with `mcpsw import`, or delete it with `mcpsw apply --force`"),
			})
			part.steps = append(part.steps, s)
		}
	}
}
