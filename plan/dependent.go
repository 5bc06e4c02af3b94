package plan

import (
	"path/filepath"
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Dependent is an entry that would stop working without mcpsw or its directories.
type Dependent struct {
	// ID is the server's on record, or else the entry's name.
	ID string
	// Server is what the entry stands for. The caller may put in what a plan cannot know, such as a locked version.
	Server spec.Server
	Route  adapters.Route
	// Obstacle, if set, says why the entry has to stay as it is.
	Obstacle Obstacle

	// readers has more than one element when clients share the file. Each record of the entry has its own.
	readers []reader
	// holder is the record of another manifest, if only such manifests own the entry.
	holder *ledger.Record
	// losesWorkspace is set when Server has a stand-in for the folder that mcpsw would have filled in.
	losesWorkspace bool
}

// Obstacle is a reason why an entry cannot run without mcpsw, with what would help.
type Obstacle struct {
	Cause, Remedy string
}

// reader is one client's view of an entry. Its record may be nil.
type reader struct {
	found  snapshot.Found
	record *ledger.Record
}

// Dependents returns the entries of the selected clients and servers that need mcpsw, on record or not.
func Dependents(in Input) []*Dependent {
	own := map[clientEntry]*ledger.Record{}
	holders := map[ledger.EntryKey]*ledger.Record{}
	for i := range in.Ledger.Records {
		record := &in.Ledger.Records[i]
		if in.Snapshot.Standings[record.Manifest] == snapshot.Other {
			holders[record.Entry()] = record
		} else {
			own[clientEntryOf(record)] = record
		}
	}
	var all []*Dependent
	byPlace := map[ledger.EntryKey]*Dependent{}
	for _, found := range entriesOfSelected(in) {
		server, route := found.Entry.Server()
		if route == adapters.Native && !slices.ContainsFunc(server.Refs(), isKeptByMcpsw(in.Machine)) {
			continue
		}
		slot := found.Slot()
		r := reader{found: found, record: own[clientEntry{client: slot.Client, entry: slot.Entry()}]}
		holder := holders[slot.Entry()]
		slot.File = in.Snapshot.Files[found.Destination].File.Content.RealPath
		d := byPlace[slot.Entry()]
		if d == nil {
			d = &Dependent{ID: found.Name, Server: server, Route: route, readers: []reader{r}}
			d.Server, d.losesWorkspace = found.Destination.Recipient().Dialect.WithoutWorkspace(server)
			byPlace[slot.Entry()] = d
			all = append(all, d)
		}
		d.note(r, holder)
	}
	return slices.DeleteFunc(all, func(d *Dependent) bool { return !in.Selection.HasServer(d.ID) })
}

func entriesOfSelected(in Input) []snapshot.Found {
	var entries []snapshot.Found
	for _, t := range in.Snapshot.Targets {
		for _, d := range t.Destinations {
			if t.Selected {
				entries = append(entries, in.Snapshot.Entries(d)...)
			}
		}
	}
	return entries
}

// note takes in one more reader. Those that have the entry on record displace one that does not.
func (d *Dependent) note(r reader, holder *ledger.Record) {
	if r.record != nil {
		others := slices.DeleteFunc(d.readers, func(known reader) bool { return known.record == nil || known == r })
		d.ID, d.readers, d.holder = r.record.Server, append(others, r), nil
	} else if holder != nil && !d.isOnRecord() {
		d.holder = holder
	}
}

func (d *Dependent) isOnRecord() bool { return d.readers[0].record != nil }

// isKeptByMcpsw returns a test for the secrets whose files go when mcpsw's directories are deleted.
func isKeptByMcpsw(machine host.Machine) func(*spec.Ref) bool {
	dirs := []string{filepath.Dir(machine.SecretsDir()), filepath.Dir(machine.DefaultManifest())}
	return func(ref *spec.Ref) bool {
		return ref.Path != "" && slices.ContainsFunc(dirs, func(dir string) bool {
			relative, err := filepath.Rel(dir, machine.Expand(ref.Path))
			return err == nil && filepath.IsLocal(relative)
		})
	}
}

// Needs returns the references whose values must be written into the entry, for Input.Secrets.
// It returns none for an entry that cannot run without mcpsw even then.
func (d *Dependent) Needs(machine host.Machine) []*spec.Ref {
	if d.Obstacle.Cause != "" || d.holder != nil {
		return nil
	}
	// The workspace has no value that could be written in.
	written := slices.DeleteFunc(d.Server.Refs(), func(ref *spec.Ref) bool { return ref.Dir == spec.WorkspaceDir })
	if !runsAlone(d.deliver(written, nil)) {
		return nil
	}
	for _, ref := range slices.Clone(written) {
		fewer := lists.Drop(written, ref.SameSource)
		if !isKeptByMcpsw(machine)(ref) && runsAlone(d.deliver(fewer, nil)) {
			written = fewer
		}
	}
	return written
}

func runsAlone(delivery adapters.Delivery) bool {
	return delivery.Entry != nil && delivery.Route == adapters.Native
}

// deliver spells the server with some of its references replaced by their values or, without values, by stand-ins.
func (d *Dependent) deliver(written []*spec.Ref, values map[spec.Source]Revealed) adapters.Delivery {
	found := d.readers[0].found
	order := adapters.Order{Exists: true}
	if values != nil {
		order.Reveal = func(ref *spec.Ref) string { return values[ref.Source()].Value }
	}
	order.Wanted.Client, order.Wanted.Name = found.Destination.Target.Name, found.Name
	// With the bridge allowed, a delivery says what the client lacks instead of refusing.
	order.Wanted.Bridge = true
	order.Wanted.Server = d.Server.Rewrite(func(_ spec.Site, text spec.Text) (changed spec.Text) {
		for _, part := range text {
			switch {
			case part.Raw:
				order.Wanted.OwnRaw = append(order.Wanted.OwnRaw, part.Text)
			case part.Ref == nil || !slices.ContainsFunc(written, part.Ref.SameSource):
			case part.Ref.Kind == spec.Directory && values != nil:
				part = spec.Part{Text: order.Reveal(part.Ref)}
			default:
				inline := *part.Ref
				inline.InlineAll = true
				part.Ref = &inline
			}
			changed = changed.Append(part)
		}
		return changed
	})
	return adapters.Deliver(found.Destination.Recipient(), order)
}
