package locking

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

// Dependency is a package that differs between two trees.
type Dependency struct {
	Name string `json:"name"`
	// From is empty for a package that is new, and To for one that is gone. Either may list several versions.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Dependencies lists the packages that differ, but for the server's own. One whose From equals its To has other bytes
// under the same version, and that is listed even for the server's own.
func (c *Change) Dependencies() []Dependency {
	if c.Before == nil || c.After == nil {
		return nil
	}
	before, after := byName(c.Before.Packages), byName(c.After.Packages)
	all := maps.Clone(before)
	maps.Copy(all, after)
	var changed []Dependency
	for _, name := range slices.Sorted(maps.Keys(all)) {
		d := Dependency{Name: name, From: releasesOf(before[name]), To: releasesOf(after[name])}
		isOwn := name == c.After.Roots[0].Name || name == c.Before.Roots[0].Name
		sameBytes := slices.EqualFunc(before[name], after[name], sameHash)
		if d.From != d.To && !isOwn || d.From == d.To && !sameBytes {
			changed = append(changed, d)
		}
	}
	return changed
}

func sameHash(a, b lockfile.Package) bool { return a.Hash == b.Hash }

func byName(list []lockfile.Package) map[string][]lockfile.Package {
	named := map[string][]lockfile.Package{}
	for _, p := range list {
		named[p.Name] = append(named[p.Name], p)
	}
	return named
}

func releasesOf(list []lockfile.Package) string {
	var releases []string
	for _, p := range list {
		releases = lists.AppendNew(releases, p.Release())
	}
	return strings.Join(releases, ", ")
}

// Script is a package with install scripts.
type Script struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// New is set unless the former tree had scripts of that package at that version.
	New bool `json:"new"`
	// Runs is set if one of the servers lets it.
	Runs bool `json:"runs"`
}

// Scripts lists the packages with install scripts in the change's tree.
func (c *Change) Scripts() []Script {
	if c.After == nil {
		return nil
	}
	letsRun := func(u use) bool { return u.wanted.Package.InstallScripts == manifest.RunScripts }
	runs := slices.ContainsFunc(c.uses, letsRun)
	var scripts []Script
	for _, p := range c.After.Scripts() {
		isNew := c.Before == nil || !slices.Contains(c.Before.Packages, p)
		scripts = append(scripts, Script{Name: p.Name, Version: p.Release(), New: isNew, Runs: runs})
	}
	return scripts
}
