package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// findBlocked warns of whatever would keep a client from running its servers as the manifest has them.
func (p *planner) findBlocked(part *part, f *file) {
	t := part.target()
	for _, w := range part.wants {
		if !w.delivery.Entry.Off() {
			p.checkBlockers(part, w.destination, w.server, w.name, w.delivery.Entry)
		}
	}
	if t.Usual == nil || p.in.Snapshot.Files[t.Usual].File != part.opened.File {
		return
	}
	p.checkRivals(part)
	if len(part.wants) == 0 {
		return
	}
	if part.opened.File.BOM && t.Client.RefusesBOM {
		part.report.add(diag.Warningf(diag.Blocked, "the file starts with a byte order mark, so %s refuses it", t.Name).
			For(t.Name, "").In(t.Usual.File.Path).Next("save it as UTF-8 without a BOM"))
		part.blockAll()
	}
	foreign := f.foreign(t.Usual.Map)
	part.checkNamesakes(foreign)
	for _, member := range foreign {
		if t.Usual.IsServer(member.Key) {
			part.checkLoads(t.Usual, member.Key, member.Value)
		}
	}
	for _, other := range t.Others {
		if other.Role == adapters.Stranded {
			part.checkStranded(other, f.foreign(other.Map))
		}
	}
	part.noteTrust()
}

type entryIn struct{ file, name string }

// indexRivalEntries notes the entries that this plan puts into a file which another client merges with its own.
func (p *planner) indexRivalEntries() {
	merged := map[string]bool{}
	for _, blockers := range p.in.Snapshot.Blockers {
		for _, blocker := range blockers {
			merged[blocker.File] = merged[blocker.File] || blocker.Conflicts != nil
		}
	}
	p.rivalEntries = map[entryIn]tree.Value{}
	for _, c := range p.clients {
		for i := range c.wants {
			if w := &c.wants[i]; merged[w.destination.File.Path] {
				p.rivalEntries[entryIn{file: w.destination.File.Path, name: w.name}] = w.delivery.Entry.Value
			}
		}
	}
}

// checkBlockers reports the settings that hide a server. entry is nil for one that is switched off.
func (p *planner) checkBlockers(
	part *part, d *adapters.Destination, server *manifest.Declared, name string, entry *adapters.Entry,
) {
	for _, blocker := range p.in.Snapshot.Blockers[d] {
		hides := (entry != nil || blocker.Replaces) && blocker.Hides(name, entry)
		planned := p.rivalEntries[entryIn{file: blocker.File, name: name}]
		if blocker.Conflicts != nil && planned.Exists() && entry != nil {
			hides = blocker.Conflicts(planned, entry)
		}
		if hides {
			part.block(server, blocker.Why, diag.Place{File: blocker.File}, blocker.Next)
		}
	}
}

func (p *part) block(server *manifest.Declared, why string, place diag.Place, next string) {
	t := p.target()
	p.report.except(t, server.ID, Blocked)
	p.report.add(diag.Warningf(diag.Blocked, "%s will not use this server as planned: %s", t.Name, why).
		For(t.Name, server.ID).At(place).Next("%s", next))
}

// checkRivals reports the entries that would win over ours, which they also do where ours is switched off.
func (p *planner) checkRivals(part *part) {
	t := part.target()
	rivals := p.directoryRivals(part.client)
	for _, r := range part.client.requests {
		if r.wanted.Directories != nil {
			continue
		}
		if r.wanted.Server.Disabled() {
			p.checkBlockers(part, t.Usual, r.server, r.wanted.Name, nil)
		}
		for _, d := range rivals[r.wanted.Name] {
			directory := p.in.Machine.Abbreviate(d.Directory)
			why := fmt.Sprintf("in %s, an entry of that directory's own wins over it", directory)
			place := p.in.Snapshot.Files[d].File.Place(d.At(r.wanted.Name))
			part.block(r.server, why, place, "take that entry into the manifest with `mcpsw import`, or remove it")
		}
	}
}

// directoryRivals returns, by name, the directories that have an entry which this manifest has no say in.
func (p *planner) directoryRivals(c *client) map[string][]*adapters.Destination {
	type directoryEntry struct {
		destination *adapters.Destination
		name        string
	}
	directories := p.in.Snapshot.Directories[c.target]
	if len(directories) == 0 {
		return nil
	}
	ours := map[directoryEntry]bool{}
	for _, o := range c.owned {
		ours[directoryEntry{destination: o.destination, name: o.record.Name}] = true
	}
	// The whole manifest counts, whichever servers are selected.
	for i := range p.in.Manifest.Servers {
		for _, wanted := range p.in.Manifest.Servers[i].Wanted {
			for _, dir := range wanted.Directories {
				if wanted.Client == c.target.Name {
					ours[directoryEntry{destination: c.target.Directories[dir], name: wanted.Name}] = true
				}
			}
		}
	}
	rivals := map[string][]*adapters.Destination{}
	for _, directory := range directories {
		d := directory.Destination
		for _, member := range p.in.Snapshot.Files[d].File.Members(d.Map) {
			if !directory.Dead && !ours[directoryEntry{destination: d, name: member.Key}] {
				rivals[member.Key] = append(rivals[member.Key], d)
			}
		}
	}
	return rivals
}

// checkNamesakes reports the servers whose names the client cannot tell from another that the file will have.
func (p *part) checkNamesakes(foreign []tree.Member) {
	t := p.target()
	confused := t.Client.Confuses
	if confused == "" {
		return
	}
	fold := func(r rune) rune {
		if strings.ContainsRune(confused, r) {
			return rune(confused[0])
		}
		return r
	}
	count := map[string]int{}
	for _, member := range foreign {
		count[strings.Map(fold, member.Key)]++
	}
	for _, w := range p.wants {
		count[strings.Map(fold, w.name)]++
	}
	for _, w := range p.wants {
		if count[strings.Map(fold, w.name)] > 1 && !w.delivery.Entry.Off() {
			const why = "another server's name differs only in punctuation, and only one of the two starts"
			p.block(w.server, why, diag.Place{File: t.Usual.File.Path}, "rename one of the two")
		}
	}
}

// checkLoads warns of an entry that would keep the client from loading any.
func (p *part) checkLoads(d *adapters.Destination, name string, value tree.Value) {
	if !d.Dialect.Validation.Fragile {
		return
	}
	entry := d.Dialect.Read(value)
	if !entry.Fatal() {
		return
	}
	client := d.Target.Name
	const format = "the entry %q is invalid, so %s loads no server: %s"
	warning := diag.Warningf(diag.Blocked, format, name, client, entry.Fault())
	p.report.add(warning.For(client, "").At(p.opened.File.Place(d.At(name))).Next("repair or remove that entry"))
	p.blockAll()
}

// blockAll notes that the client loads no server of the file.
func (p *part) blockAll() {
	if p.loadsNone {
		return
	}
	p.loadsNone = true
	for _, w := range p.wants {
		if !w.delivery.Entry.Off() {
			p.report.except(p.target(), w.server.ID, Blocked)
		}
	}
}

func (p *part) checkStranded(d *adapters.Destination, members []tree.Member) {
	if len(members) == 0 {
		return
	}
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = member.Key
	}
	t := d.Target
	warning := diag.Warningf(diag.Blocked, "%s ignores the servers under %s: %s",
		t.Name, strings.Join(d.Map, "."), strings.Join(names, ", "))
	p.report.add(warning.For(t.Name, "").At(p.opened.File.Place(d.Map)).
		Next("`mcpsw import` takes them, and the next apply moves them to %s", strings.Join(t.Usual.Map, ".")))
}

// noteTrust says that a client will ask about the servers that a project's file gains, and gives its Notice.
func (p *part) noteTrust() {
	t := p.target()
	writes := slices.ContainsFunc(p.steps, func(s Step) bool { return s.Action == Create || s.Action == Update })
	if writes && t.Trust != "" {
		p.report.add(diag.Notef(diag.Blocked, "%s ignores a project's servers until %s", t.Name, t.Trust).
			For(t.Name, "").In(p.opened.File.Path))
	}
	creates := slices.ContainsFunc(p.steps, func(s Step) bool { return s.Action == Create })
	if creates && t.Client.Notice != "" {
		p.report.add(diag.Notef(diag.Blocked, "%s %s", t.Name, t.Client.Notice).For(t.Name, "").In(p.opened.File.Path))
	}
}
