package workspace

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"

	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/locking"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/plan"
)

// Edit is the transaction that changes a manifest: change the draft, Check, then Save.
type Edit struct {
	// Workspace is the manifest as it was found, and Draft as it is to become.
	Workspace *Workspace
	Draft     *draft.Draft
	// PlanFollows keeps Check from reporting the warnings that a plan of the saved manifest would repeat.
	PlanFollows bool

	// isNew is set when the manifest has no file yet.
	isNew  bool
	quoted map[diag.Diagnostic]bool
	// removed are the files that keep the text of removed servers.
	removed []atomicfile.Content
	// lock, unless nil, is saved with the manifest.
	lock *locking.Update
}

// OpenEdit opens the manifest for editing.
func OpenEdit(options Options) (*Edit, error) {
	w, err := Open(options)
	if err != nil {
		return nil, err
	}
	return w.Edit()
}

// OpenOrStartEdit is OpenEdit for a command that starts a manifest if there is none.
func OpenOrStartEdit(options Options) (*Edit, error) {
	path := find(options).path
	if !disk.Exists(path) {
		return StartEdit(options, path, manifest.User)
	}
	return OpenEdit(options)
}

// StartEdit drafts a manifest that is not there yet. Its local file may be.
func StartEdit(options Options, path string, scope manifest.Scope) (*Edit, error) {
	local, err := manifest.ReadLimited(manifest.LocalPath(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	w, problems := evaluate(options, manifest.Source{Path: path, Text: draft.Starter(scope), Local: local})
	if err := problems.Err(); err != nil {
		return nil, err
	}
	e, err := w.Edit()
	if err != nil {
		return nil, err
	}
	e.isNew = true
	return e, nil
}

// Edit begins to edit a manifest that is open already.
func (w *Workspace) Edit() (*Edit, error) {
	options := w.loadOptions
	options.Machine = w.Machine
	d, err := draft.Open(w.Manifest, w.source, options, w.Reveal)
	if err != nil {
		return nil, err
	}
	return &Edit{Workspace: w, Draft: d, quoted: map[diag.Diagnostic]bool{}}, nil
}

func (e *Edit) report(problems ...diag.Diagnostic) error {
	return e.Workspace.options.Report(problems...)
}

// Declared returns the servers with those IDs.
func (e *Edit) Declared(ids []string) (servers []*manifest.Declared, err error) {
	for _, id := range ids {
		server := e.Draft.Declared(id)
		if server == nil {
			err = errors.Join(err, e.Workspace.Manifest.NoSuchServer(id))
		} else {
			servers = lists.AppendNew(servers, server)
		}
	}
	return servers, err
}

// Check loads the draft, and reports what the clients would make of the given servers.
// A draft that fails it must not be saved.
func (e *Edit) Check(ids ...string) error {
	var faults diag.List
	for _, problem := range e.Draft.Load() {
		if problem.Severity == diag.Error {
			problem.Message = "nothing was written, since after the edit: " + problem.Message
			faults = append(faults, problem)
		}
	}
	if len(faults) > 0 {
		return faults
	}
	if err := e.report(e.removedComments()...); err != nil {
		return err
	}
	return e.reportOnDraft(e.problemsOf(ids))
}

// problemsOf returns what the clients would make of the given servers of the draft.
func (e *Edit) problemsOf(ids []string) diag.List {
	if len(ids) == 0 {
		return nil
	}
	return e.Workspace.validate(e.Draft.Manifest, plan.Selection{Servers: ids})
}

// reportOnDraft reports problems, unless a plan follows that will.
func (e *Edit) reportOnDraft(problems diag.List) error {
	if e.PlanFollows && !problems.Has(diag.Error) {
		return e.report()
	}
	return e.report(problems...)
}

// removedComments quotes the comments that saving would delete, each the first time that it is found.
func (e *Edit) removedComments() diag.List {
	m, was, now := e.Workspace.Manifest, e.Workspace.source, e.Draft.Source
	notes := slices.Concat(
		edit.RemovedComments(m.Path, was.Text, now.Text),
		edit.RemovedComments(m.LocalPath, was.Local, now.Local),
	)
	notes = slices.DeleteFunc(notes, func(note diag.Diagnostic) bool { return e.quoted[note] })
	for _, note := range notes {
		e.quoted[note] = true
	}
	return notes
}

// Changed reports whether saving writes anything.
func (e *Edit) Changed() bool {
	return e.isNew || len(e.Draft.Values) > 0 || e.changesManifest() || e.changesLocalFile()
}

func (e *Edit) changesManifest() bool {
	return !bytes.Equal(e.Workspace.source.Text, e.Draft.Source.Text)
}

func (e *Edit) changesLocalFile() bool {
	return !bytes.Equal(e.Workspace.source.Local, e.Draft.Source.Local)
}

// Paths returns the files that the edit is to: the manifest, its local file, or both.
func (e *Edit) Paths() []string {
	m := e.Workspace.Manifest
	switch {
	case !e.changesLocalFile():
		return []string{m.Path}
	case !e.changesManifest():
		return []string{m.LocalPath}
	default:
		return []string{m.Path, m.LocalPath}
	}
}

// Save writes the secrets, the manifest and its local file as last checked: all of them or none.
func (e *Edit) Save() error {
	secrets, notes, err := e.secretWrites()
	if err != nil {
		return err
	}
	if err := e.warnOfGit(secrets); err != nil {
		return err
	}
	write := atomicfile.Write
	if e.lock != nil {
		write = e.lock.Write
	}
	if err := write(slices.Concat(secrets, e.removed, e.manifestFiles())...); err != nil {
		return err
	}
	return e.report(notes...)
}

func (e *Edit) manifestFiles() []atomicfile.Content {
	was, now := e.Workspace.source, e.Draft.Source
	var files []atomicfile.Content
	if e.isNew {
		files = append(files, atomicfile.Content{Path: now.Path, Data: now.Text, New: true})
	} else if e.changesManifest() {
		files = append(files, atomicfile.Content{Path: now.Path, Data: now.Text, From: was.Text})
	}
	if e.changesLocalFile() {
		path := e.Workspace.Manifest.LocalPath
		files = append(files, atomicfile.Content{Path: path, Data: now.Local, From: was.Local, New: was.Local == nil})
	}
	return files
}

// Finish ends an edit that was saved. It reports on a local file that is new, which nothing has judged yet.
func (e *Edit) Finish() error {
	if len(e.Workspace.source.Local) > 0 || len(e.Draft.Source.Local) == 0 {
		return e.report()
	}
	w, problems := evaluate(e.Workspace.options, e.Draft.Source)
	problems = slices.DeleteFunc(problems, func(d diag.Diagnostic) bool { return d.File != w.Manifest.LocalPath })
	return e.report(problems...)
}

// Plan proposes to converge on the manifest as it was saved.
func (e *Edit) Plan() (*Proposal, error) {
	w, problems := evaluate(e.Workspace.options, e.Draft.Source)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return w.Plan(plan.Converge, plan.Selection{})
}
