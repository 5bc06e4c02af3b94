// Package workspace carries out what the commands ask of a manifest.
//
// It runs the five steps (resolve, read, decide, check, commit) and the transaction that edits a manifest.
// It prints nothing and asks nothing.
package workspace

import (
	"context"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/observe"
	"github.com/mcpsw/mcpsw/apply/state"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/git"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/locking"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/parallel"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Options say which manifest is meant, and how it is evaluated.
type Options struct {
	Machine host.Machine
	// Dir is the directory in which the command was started.
	Dir string
	// File is the manifest that the person named, or "".
	File string
	// Vars are assignments of the form NAME=VALUE.
	Vars []string
	// Profiles replace the active ones, unless nil.
	Profiles []string
	// PlansAll says that a plan for all clients follows, so that its reading can start early.
	PlansAll bool
	// Report takes problems as they are found. It returns an error if the command must stop because of them or
	// earlier ones.
	Report func(...diag.Diagnostic) error
}

// Workspace is an evaluated manifest, with what is on record and the clients' files as far as they were read.
type Workspace struct {
	Manifest *manifest.Manifest
	// Machine knows the project's directory, if the manifest is a project's.
	Machine host.Machine

	options     Options
	source      manifest.Source
	loadOptions manifest.Options
	store       *state.Store
	observer    *observe.Observer
	// ledger loads the records, once.
	ledger func() (ledger.Ledger, error)
	// locks is nil until readLocks has read them.
	locks    *locking.Locks
	locksErr error
}

// Open finds and evaluates the manifest, and reports what is wrong with it.
func Open(options Options) (*Workspace, error) {
	found := find(options)
	source, err := manifest.Read(found.path)
	if err != nil {
		return nil, append(ManifestElsewhere(options), diag.From(err)...)
	}
	w, problems := evaluate(options, source)
	if found.personal != "" && w.Manifest != nil && w.Manifest.Scope == manifest.User {
		if err := w.refuseStranger(found.personal); err != nil {
			return nil, err
		}
	}
	// A warning ends a --strict run too, but only after the command has shown its result.
	stop := options.Report(append(found.notes(options), problems...)...)
	if problems.Has(diag.Error) {
		return nil, stop
	}
	return w, nil
}

// OpenOrEmpty is Open for a command that also serves someone who has no manifest yet.
func OpenOrEmpty(options Options) (*Workspace, error) {
	path := find(options).path
	if path != options.Machine.DefaultManifest() || disk.Exists(path) {
		return Open(options)
	}
	w, problems := evaluate(options, manifest.Source{Path: path})
	return w, problems.Err()
}

// Glance evaluates as much as it can of a manifest that may be missing or faulty, and reports nothing.
func Glance(options Options) *Workspace {
	path := find(options).path
	source, _ := manifest.Read(path)
	w, _ := evaluate(options, source)
	if w.Manifest == nil {
		w.Manifest = &manifest.Manifest{}
	}
	return w
}

// evaluate loads a source. The workspace has no manifest if the source could not be parsed.
func evaluate(options Options, source manifest.Source) (*Workspace, diag.List) {
	w := &Workspace{Machine: options.Machine, options: options, source: source, observer: observe.New(options.Machine)}
	w.openStore("")
	if options.PlansAll {
		w.readAhead()
	}
	vars, err := parseVars(options.Vars)
	if err != nil {
		return w, diag.From(err)
	}
	w.loadOptions = manifest.Options{
		Machine:  w.Machine,
		Catalog:  w.observer.Catalog(),
		Vars:     vars,
		Profiles: options.Profiles,
	}
	var problems diag.List
	w.Manifest, problems = manifest.Load(source, w.loadOptions)
	if w.Manifest == nil {
		return w, problems
	}
	if w.Manifest.Scope == manifest.Project {
		w.openStore(w.Manifest.Dir)
	}
	return w, append(problems, w.checkLocalFile()...)
}

// openStore gives the workspace the records of a project, or with "" the user's.
func (w *Workspace) openStore(project string) {
	w.Machine.Project = project
	w.store = state.Open(w.Machine, project)
	w.ledger = sync.OnceValues(w.store.Load)
}

// readAhead starts a plan's reading beside the parsing of the manifest. A project's has no records of the user's.
func (w *Workspace) readAhead() {
	load, observer, path := w.ledger, w.observer, w.source.Path
	go func() {
		parallel.MakeRoom()
		recorded, _ := load() // planning gets the same error
		observer.ReadAhead(recorded, path)
	}()
}

func parseVars(assignments []string) (map[string]string, error) {
	vars := map[string]string{}
	for _, assignment := range assignments {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, diag.Errorf(diag.Usage, "--var needs a name and a value").Next("write --var NAME=VALUE")
		}
		vars[name] = value
	}
	return vars, nil
}

func (w *Workspace) checkLocalFile() diag.List {
	path := w.Manifest.LocalPath
	if len(w.source.Local) == 0 || !git.WouldCommit(path, w.Machine) {
		return nil
	}
	warning := diag.Warningf(diag.LiteralSecret, "git would commit this file, which is meant for this machine alone")
	return diag.List{warning.In(path).Next("add %s to .gitignore", manifest.LocalFileName)}
}

// refuseStranger keeps a manifest that merely lies in the current directory from replacing the person's own.
func (w *Workspace) refuseStranger(own string) error {
	applied, err := w.Applied()
	if err != nil || applied {
		return err
	}
	return diag.Errorf(diag.ManifestInvalid, "this manifest was never applied here, and you have your own").
		In(w.source.Path).
		Next("choose one: -f %s or -f %s", w.source.Path, w.Machine.Abbreviate(own))
}

// Applied reports whether the manifest was ever applied on this machine. One that was not may be a stranger's.
func (w *Workspace) Applied() (bool, error) {
	return w.store.Applied(w.Manifest.Identity)
}

// Reveal returns the value that a secret has now.
func (w *Workspace) Reveal(secret *spec.Ref) (string, error) {
	return launch.Resolve(context.Background(), secret, w.Machine)
}
