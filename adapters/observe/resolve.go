package observe

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/disk"
)

// Request says what a run is about.
type Request struct {
	Manifest *manifest.Manifest
	Ledger   ledger.Ledger
	// Selects reports whether a client takes part. No file of any other is opened.
	Selects func(client string) bool
	// AllClients also resolves the clients that neither the manifest nor a record names.
	AllClients bool
	// AllEnvironments also reaches the files on record that their clients do not read in this environment.
	AllEnvironments bool
	// KeepClosed opens no client's file at all.
	KeepClosed bool
}

// Resolve finds the destinations of a run.
func (o *Observer) Resolve(r Request) snapshot.Layout {
	m := r.Manifest
	foundAs, err := filepath.Abs(m.Path)
	if err != nil {
		foundAs = m.Identity
	}
	resolver := &resolver{observer: o, request: r, layout: snapshot.Layout{
		FoundAs:   foundAs,
		Places:    map[ledger.MapKey]snapshot.Place{},
		Standings: o.Standings(r.Ledger, m.Identity),
	}}
	resolver.addNamedClients()
	for _, record := range r.Ledger.Maps() {
		resolver.addPlace(record)
	}
	if r.AllClients {
		for _, name := range slices.Concat(o.Catalog().Names, slices.Sorted(maps.Keys(m.Clients))) {
			resolver.target(name, "")
		}
	}
	sortTargets(resolver.layout.Targets)
	return resolver.layout
}

// sortTargets puts the built-in clients first, in the catalog's order.
func sortTargets(targets []*adapters.Target) {
	rank := func(t *adapters.Target) int {
		if t.Name != t.Client.Name {
			return len(clients.All())
		}
		return clients.Rank(t.Name)
	}
	slices.SortFunc(targets, func(a, b *adapters.Target) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.Name, b.Name))
	})
}

type resolver struct {
	observer *Observer
	request  Request
	layout   snapshot.Layout
}

func (r *resolver) addNamedClients() {
	m := r.request.Manifest
	for i := range m.Servers {
		for _, wanted := range m.Servers[i].Wanted {
			t := r.target(wanted.Client, "")
			for _, dir := range wanted.Directories {
				r.addDirectory(t, dir)
			}
		}
	}
	if m.Exclusive {
		for _, name := range m.Defaults {
			r.target(name, "")
		}
	}
}

// target resolves a client the first time that it is asked for. It is nil for one that this build does not know.
func (r *resolver) target(name, like string) *adapters.Target {
	if t := r.layout.Target(name); t != nil {
		return t
	}
	m := r.request.Manifest
	t := r.observer.newTarget(m, name, like)
	if t == nil {
		return nil
	}
	t.Selected = r.request.Selects(name)
	r.observer.locate(t, m, r.environment(t))
	t.Absent = t.Selected && r.observer.scopeOf(m).leavesOut(t)
	r.layout.Targets = append(r.layout.Targets, t)
	return t
}

func (r *resolver) environment(t *adapters.Target) adapters.Environment {
	if !t.Selected || r.request.KeepClosed {
		return Glance(r.observer.machine)
	}
	return r.observer.Environment()
}

func (r *resolver) addDirectory(t *adapters.Target, dir string) {
	if _, known := t.Directories[dir]; known || t.DirectoryFile == "" || !t.Selected || r.request.KeepClosed {
		return
	}
	if t.Directories == nil {
		t.Directories = map[string]*adapters.Destination{}
		t.Widened = map[string]bool{}
	}
	d := r.observer.resolveDirectory(t, dir)
	t.Directories[dir] = d
	t.Widened[dir] = d != nil && !disk.Same(dir, d.Directory)
}

func (r *resolver) addPlace(record *ledger.Record) {
	key := record.MapKey()
	place, known := r.layout.Places[key]
	if !known {
		place.RealFile = disk.RealPath(record.File)
		place.UnknownClient = clients.Rank(record.Like) < 0
		place.MissingDirectory = record.Directory != "" && disk.Missing(record.Directory)
	}
	mayBeOurs := r.layout.Standings[record.Manifest] != snapshot.Other
	if mayBeOurs && !place.UnknownClient && r.request.Selects(record.Client) {
		place.Destination = r.destinationOf(record.Slot)
	}
	r.layout.Places[key] = place
}

// destinationOf is nil for a file that the client does not read in this environment.
func (r *resolver) destinationOf(slot ledger.Slot) *adapters.Destination {
	t := r.target(slot.Client, slot.Like)
	env := r.environment(t)
	current := []string{t.DirectoryFile, settingsFile(t, env)}
	if t.Usual != nil {
		current = append(current, t.Usual.File.Path)
	}
	if slices.Contains(current, slot.File) {
		return t.DestinationAt(slot.File, slot.Map)
	}
	for _, path := range current {
		if disk.Same(path, slot.File) {
			return t.DestinationAt(path, slot.Map)
		}
	}
	if r.request.AllEnvironments || r.isFormerFile(t, slot.File, env) {
		return t.DestinationAt(slot.File, slot.Map)
	}
	return nil
}

// isFormerFile reports whether a file stopped being the client's for another reason than the environment.
func (r *resolver) isFormerFile(t *adapters.Target, path string, env adapters.Environment) bool {
	m := r.request.Manifest
	_, hasBlock := m.Clients[t.Name]
	leftManifest := !hasBlock && t.Name != t.Client.Name
	// Some clients choose among several names by which of them exists.
	return leftManifest || r.observer.scopeOf(m).couldRead(t, path, env)
}

// onlyFile is a disk on which one config file exists and no other.
type onlyFile struct {
	closedFiles
	path string
}

func (f onlyFile) Exists(path string) bool {
	return path == f.path || strings.HasPrefix(f.path, path+string(filepath.Separator))
}

// ResolveSlots finds the destinations of stored steps, without a manifest. project is their project's directory, or "".
func (o *Observer) ResolveSlots(slots []ledger.Slot, project string) snapshot.Layout {
	m := &manifest.Manifest{Scope: manifest.User}
	if project != "" {
		m.Scope = manifest.Project
	}
	layout := snapshot.Layout{Places: map[ledger.MapKey]snapshot.Place{}}
	for i, slot := range slots {
		if i > 0 && slot.SameMap(slots[i-1]) {
			continue
		}
		if clients.Rank(slot.Like) < 0 {
			layout.Places[slot.MapKey()] = snapshot.Place{UnknownClient: true}
			continue
		}
		t := layout.Target(slot.Client)
		if t == nil || t.Client.Name != slot.Like {
			t = o.newTarget(m, slot.Client, slot.Like)
			t.Selected = true
			layout.Targets = append(layout.Targets, t)
		}
		layout.Places[slot.MapKey()] = snapshot.Place{Destination: t.DestinationAt(slot.File, slot.Map)}
	}
	return layout
}
