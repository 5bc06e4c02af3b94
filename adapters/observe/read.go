package observe

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/parallel"
)

// Read takes the snapshot of a layout that Resolve made for the same request.
func (o *Observer) Read(layout snapshot.Layout, r Request) *snapshot.Snapshot {
	expected := map[string]bool{}
	for _, record := range r.Ledger.Maps() {
		d := layout.Places[record.MapKey()].Destination
		if d != nil && layout.Standings[record.Manifest] == snapshot.Ours {
			expected[d.File.Path] = true
		}
	}
	named := namedClients(r.Manifest)
	m := r.Manifest
	needs := needs{expected: expected, project: m.ProjectDir(), writesSecrets: len(m.Secrets)+len(m.Private) > 0}
	s := o.readFiles(layout, needs, func(seen *seenClient) {
		t := seen.target
		if t.DirectoryFile != "" {
			seen.directories = o.findDirectories(t)
		}
		if named[t.Name] && t.Usual != nil {
			seen.blockers = o.findBlockers(t, r.Manifest)
		}
	})
	s.Borrowings = o.findBorrowings(s, r)
	return s
}

// ReadSlots takes the snapshot of a layout that ResolveSlots made. expected has the files that should not be empty.
func (o *Observer) ReadSlots(layout snapshot.Layout, expected map[string]bool, project string) *snapshot.Snapshot {
	return o.readFiles(layout, needs{expected: expected, project: project, writesSecrets: true}, func(*seenClient) {})
}

// ReadAhead reads the files in which a manifest has entries on record, so that a large one is scanned while the
// manifest is still being parsed. Read then finds them in the cache. Before anything is on record, it reads the files
// of the default clients.
func (o *Observer) ReadAhead(l ledger.Ledger, manifestPath string) {
	records := l.Maps()
	if len(records) == 0 {
		for _, name := range clients.Defaults {
			c := clients.Named(name)
			o.File(c.FileAt(c.Locate(o.Environment())), false)
		}
		return
	}
	realPath := disk.RealPath(manifestPath)
	for _, record := range records {
		if c := clients.Named(record.Like); c != nil && record.Manifest == realPath {
			o.File(c.FileAt(record.File), false)
		}
	}
}

// needs says what a run must know about its files.
type needs struct {
	// expected has the files that should not be empty.
	expected map[string]bool
	// project is the directory that no file may leave, or "".
	project       string
	writesSecrets bool
}

// seenClient is one client's part of a snapshot.
type seenClient struct {
	target      *adapters.Target
	files       map[*adapters.Destination]snapshot.Opened
	directories []snapshot.Directory
	blockers    map[*adapters.Destination][]adapters.Blocker
}

// readFiles reads the selected clients side by side. more finds out the rest about each.
func (o *Observer) readFiles(layout snapshot.Layout, needs needs, more func(*seenClient)) *snapshot.Snapshot {
	var selected []*seenClient
	for _, t := range layout.Targets {
		if t.Selected {
			selected = append(selected, &seenClient{target: t, files: map[*adapters.Destination]snapshot.Opened{}})
		}
	}
	parallel.Each(selected, func(seen *seenClient) {
		o.open(seen, needs)
		more(seen)
		// Looking for directories adds destinations.
		o.open(seen, needs)
	})
	s := snapshot.New(layout)
	for _, seen := range selected {
		maps.Copy(s.Files, seen.files)
		maps.Copy(s.Blockers, seen.blockers)
		s.Directories[seen.target] = seen.directories
	}
	return s
}

// open reads the files of those destinations of a client that have none yet.
func (o *Observer) open(seen *seenClient, needs needs) {
	byPath := map[string]snapshot.Opened{}
	for d, opened := range seen.files {
		byPath[d.File.Path] = opened
	}
	for _, d := range seen.target.Destinations {
		path := d.File.Path
		if _, known := byPath[path]; !known {
			file := o.File(d.File, needs.expected[path])
			writing := Writing(d.File, file.Content, needs.project)
			writing.InGit = needs.writesSecrets && disk.WorkTree(filepath.Dir(file.Content.RealPath)) != ""
			byPath[path] = snapshot.Opened{File: file, Writing: writing}
		}
		seen.files[d] = byPath[path]
	}
}

func namedClients(m *manifest.Manifest) map[string]bool {
	named := map[string]bool{}
	for i := range m.Servers {
		for j := range m.Servers[i].Wanted {
			named[m.Servers[i].Wanted[j].Client] = true
		}
	}
	return named
}

// findBlockers returns the blockers of each destination at which a client may be given servers.
func (o *Observer) findBlockers(t *adapters.Target, m *manifest.Manifest) map[*adapters.Destination][]adapters.Blocker {
	env := o.Environment()
	s := adapters.Surroundings{
		Machine:      env,
		Client:       clients.Named(t.Client.Name),
		Path:         t.Usual.File.Path,
		SettingsPath: settingsFile(t, env),
	}
	if t.Client.PerDirectory != nil {
		s.DirectoryFile = directoryFile(t, env)
	}
	everywhere := o.scopeOf(m).blockers(s)
	blockers := map[*adapters.Destination][]adapters.Blocker{t.Usual: everywhere}
	for _, other := range t.Others {
		blockers[other] = everywhere
	}
	for _, d := range t.Directories {
		if d != nil {
			s.DirectoryKey = d.Directory
			blockers[d] = slices.Concat(everywhere, s.DirectoryBlockers())
		}
	}
	return blockers
}
