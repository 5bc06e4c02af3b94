// Package locking keeps a manifest's lock in step with its servers.
package locking

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Locks are those of a manifest and of its local file.
type Locks struct {
	Shared, Local *lockfile.Lock

	machine host.Machine
	reveal  spec.Reveal
}

// Read reads the locks of the manifest at a path, which need not exist. Beside an error it returns what is sound.
func Read(path string, machine host.Machine, reveal spec.Reveal) (*Locks, error) {
	shared, sharedErr := lockfile.Read(lockfile.Locate(path))
	local, localErr := lockfile.Read(lockfile.Locate(manifest.LocalPath(path)))
	return &Locks{Shared: shared, Local: local, machine: machine, reveal: reveal}, errors.Join(sharedErr, localErr)
}

// Exist reports whether anyone has run lock.
func (l *Locks) Exist() bool { return l.Shared.Exists || l.Local.Exists }

func (l *Locks) find(request lockfile.Request) *lockfile.Tree {
	return cmp.Or(l.Shared.Find(request), l.Local.Find(request))
}

// WithDigest returns the tree with that digest, or nil.
func (l *Locks) WithDigest(digest string) *lockfile.Tree {
	return cmp.Or(l.Shared.WithDigest(digest), l.Local.WithDigest(digest))
}

// jobOf returns the job of a server that asks to be locked. The error is launcher.ErrNoLauncher for one that has
// nothing to lock, and otherwise the reason to leave it alone on every machine.
func (l *Locks) jobOf(wanted manifest.Wanted) (packages.Job, error) {
	if wanted.Package.Unlocked {
		return packages.Job{}, launcher.ErrNoLauncher
	}
	job, err := packages.NewJob(wanted.Server, l.machine, l.reveal)
	switch {
	case err != nil:
		return job, err
	case job.Line.Packages[0].Digest != "":
		return job, launcher.ErrNoLauncher
	}
	// A server for some directories is started in each as in a project.
	for _, dir := range slices.Backward(wanted.Directories) {
		if !disk.Exists(dir) {
			continue
		}
		job.Machine.Project = dir
		if err := job.CheckNotLocal(); err != nil {
			return job, err
		}
	}
	job.Registries = job.RegistriesBeside(l.machine.Project)
	return job, job.CheckNotLocal()
}

// Pinned returns a locked server as it runs without mcpsw: its launcher, at the locked versions.
func (l *Locks) Pinned(server spec.Server) spec.Server {
	tree := l.WithDigest(server.Tree.Digest)
	line, err := launcher.Read(server)
	server.Tree = spec.Tree{}
	if tree == nil || err != nil || len(line.Packages) != len(tree.Roots) {
		return server
	}
	return line.Pin(server, tree.Pins())
}

// Apply returns the manifest with each server that the locks hold running as they say. It only reads.
func (l *Locks) Apply(m *manifest.Manifest) *manifest.Manifest {
	if !l.Exist() {
		return m
	}
	locked := *m
	locked.Servers = slices.Clone(m.Servers)
	for i := range locked.Servers {
		server := &locked.Servers[i]
		server.Wanted = slices.Clone(server.Wanted)
		for j, wanted := range server.Wanted {
			if job, tree := l.treeOf(server.ID, wanted); tree != nil {
				server.Wanted[j].Server = serverFromTree(tree, *job, wanted.Package)
			}
		}
	}
	return &locked
}

// treeOf returns a server's job, or nil if it has nothing to lock, and its tree, or nil if the locks lack it.
func (l *Locks) treeOf(id string, wanted manifest.Wanted) (*packages.Job, *lockfile.Tree) {
	if !l.Exist() {
		return nil, nil
	}
	job, err := l.jobOf(wanted)
	if err != nil {
		return nil, nil
	}
	tree := l.find(job.Request())
	if whyLeftAlone(id, job, tree) != "" {
		return nil, nil
	}
	return &job, tree
}

// whyLeftAlone returns the reason why this machine cannot lock a server, or "". What another machine has locked for
// that server holds here too, but not what was locked for another server, whose registry may be a different one.
func whyLeftAlone(id string, job packages.Job, tree *lockfile.Tree) string {
	if tree != nil && slices.Contains(tree.Servers, id) {
		return ""
	}
	return job.WhyLeftAlone()
}

// Warnings says where a server does not run as locked, or as lazily, as its owner may think.
func (l *Locks) Warnings(server manifest.Declared) diag.List {
	var problems diag.List
	add := func(problem diag.Diagnostic) {
		problems = lists.AppendNew(problems, problem.For("", server.ID).At(server.Place))
	}
	for _, wanted := range server.Wanted {
		job, tree := l.treeOf(server.ID, wanted)
		switch {
		case job == nil, wanted.Server.Disabled():
		case tree == nil:
			add(diag.Warningf(diag.NotInLock, "the lock lacks %s, so %s runs as written", job.Request(), server.ID).
				Next("run `mcpsw lock`, or set lock = false on the server"))
		case wanted.Package.InstallScripts == manifest.ScriptsUndecided && len(tree.Scripts()) > 0:
			add(diag.Warningf(diag.NotInLock, "the install scripts of %s will not run", namesOf(tree.Scripts())).
				Next("set install_scripts = true or false on the server"))
		}
		if wanted.Package.LazyByName && (tree == nil || tree.Request.Kind == launcher.Image) {
			add(diag.Notef(diag.UnsupportedField, "lazy has no effect on %s", server.ID).
				Next("it needs an npm or Python package that `mcpsw lock` has locked"))
		}
	}
	return problems
}

// serverFromTree returns the job's server as it runs from a tree.
func serverFromTree(tree *lockfile.Tree, job packages.Job, settings manifest.Package) spec.Server {
	server := job.Server
	if job.Line.Kind == launcher.Image {
		return job.Line.Pin(server, tree.Pins())
	}
	server.Tree = spec.Tree{
		Digest:  tree.Digest,
		Scripts: settings.InstallScripts == manifest.RunScripts,
		Lazy:    settings.Lazy,
	}
	for _, variable := range server.Env {
		if settings.Lazy && !variable.Value.HasRef() {
			server.Tree.LazyEnv = append(server.Tree.LazyEnv, variable.Name)
		}
	}
	slices.Sort(server.Tree.LazyEnv)
	return server
}
