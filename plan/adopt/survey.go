package adopt

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/tree"
	"github.com/mcpsw/mcpsw/plan"
	"github.com/mcpsw/mcpsw/plan/observe"
)

// found is one entry in a client's file.
type found struct {
	client *adapters.Target
	file   *observe.File
	at     []string
	entry  *adapters.Entry
	// dir is set for a server that the client has for one directory only.
	dir string
}

func (f found) name() string { return f.at[len(f.at)-1] }

func (f found) slot() plan.Slot {
	return plan.Slot{Client: f.client.Name, Like: f.client.Client.Name, File: f.client.File.Path, At: f.at}
}

// about adds the entry's client, server and place to a diagnostic.
func (f found) about(d diag.Diagnostic) diag.Diagnostic {
	line, column := f.file.Doc.Position(f.at...)
	return d.For(f.client.Name, f.name()).At(diag.Place{File: f.client.File.Path, Line: line, Column: column})
}

// slotKey identifies an entry for one client.
func slotKey(s plan.Slot) string {
	return s.Client + "\x00" + s.File + "\x00" + strings.Join(s.At, "\x00")
}

// targets lists the selected clients that have a file in the manifest's scope.
func (im *importer) targets() (targets []*adapters.Target) {
	names := slices.Clone(im.options.Catalog.Names)
	for _, name := range slices.Sorted(maps.Keys(im.Manifest.Clients)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if !im.HasClient(name) || im.Manifest.Clients[name].Off {
			continue
		}
		t := adapters.NewTarget(name, "", im.Manifest, im.options.Machine)
		// A project's shared file speaks for its first reader, unless the manifest names another.
		shared := slices.ContainsFunc(targets, func(other *adapters.Target) bool { return other.File.Path == t.File.Path })
		if t.File.Path != "" && (!shared || im.names(name)) {
			targets = append(targets, t)
		}
	}
	return targets
}

// names reports whether any server of the manifest is meant for the client.
func (im *importer) names(client string) bool {
	return slices.ContainsFunc(im.Manifest.Servers, func(s manifest.Declared) bool { return slices.Contains(s.Clients, client) })
}

// survey lists the entries of every client, those that it really loads first. A broken file is a warning.
func (im *importer) survey() (entries []found) {
	for _, t := range im.targets() {
		file := im.Read(t.File, false)
		servers, err := entriesOf(t, file)
		for _, d := range diag.From(err) {
			d.Severity, im.broken = diag.Warning, append(im.broken, t.Name)
			im.report(d.For(t.Name, "").Next("nothing was taken from this file: repair it, and run `mcpsw import`"))
		}
		entries = append(entries, servers...)
	}
	return entries
}

func entriesOf(t *adapters.Target, file *observe.File) (entries []found, err error) {
	// Looking a server up shows whether the map can be read.
	if _, err := file.Entry(t.Place("")); err != nil {
		return nil, err
	}
	add := func(at []string, members []tree.Member, dir string) {
		for _, m := range members {
			if place := append(slices.Clip(at), m.Key); t.IsServer(m.Key) || !slices.Equal(at, t.Map) {
				entries = append(entries, found{t, file, place, t.DialectAt(place).Read(m.Value), dir})
			}
		}
	}
	add(t.Map, file.Members(t.Map), "")
	for _, other := range t.Others {
		add(other.At, file.Members(other.At), "")
	}
	if t.PerDirectory != nil && !t.InProject {
		for _, dir := range file.Members(t.PerDirectory) {
			add(slices.Concat(t.PerDirectory, []string{dir.Key}, t.Map), dir.Value.Get(t.Map...).Members, dir.Key)
		}
	}
	return entries, nil
}
