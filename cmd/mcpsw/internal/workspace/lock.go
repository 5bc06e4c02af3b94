package workspace

import (
	"context"
	"strconv"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/doctor"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/jobs"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/locking"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/plan"
)

// readLocks reads the manifest's locks, once. Beside an error it returns what is sound in them.
func (w *Workspace) readLocks() (*locking.Locks, error) {
	if w.locks == nil {
		w.locks, w.locksErr = locking.Read(w.Manifest.Path, w.Machine, w.Reveal)
	}
	return w.locks, w.locksErr
}

// locked returns the manifest, or a draft of it, with its servers as the locks have them run.
func (w *Workspace) locked(m *manifest.Manifest) (*manifest.Manifest, error) {
	locks, err := w.readLocks()
	if err != nil {
		return nil, err
	}
	return locks.Apply(m), nil
}

// lockWarnings says where the locks fall short for the servers of a plan.
func (w *Workspace) lockWarnings(p *plan.Plan) diag.List {
	planned := map[string]bool{}
	for _, step := range p.Steps {
		planned[step.Server] = true
	}
	var warnings diag.List
	for _, server := range w.Manifest.Servers {
		if planned[server.ID] {
			warnings = append(warnings, w.locks.Warnings(server)...)
		}
	}
	return warnings
}

// Locks reads the locks for the draft, whose new secrets are not saved yet.
func (e *Edit) Locks() (*locking.Locks, error) {
	return locking.Read(e.Workspace.Manifest.Path, e.Workspace.Machine, e.Draft.Reveal)
}

// PlanLock finds what the locks need for the draft as it was last checked. Save then writes the update too.
func (e *Edit) PlanLock(locks *locking.Locks, scope locking.Scope) *locking.Update {
	e.lock = locks.Plan(locking.Manifests{Whole: e.Draft.Manifest, Shared: e.sharedManifest()}, scope)
	return e.lock
}

// LeaveLock has Save write no lock after all.
func (e *Edit) LeaveLock() { e.lock = nil }

// sharedManifest is the draft as a machine without the local file sees it.
func (e *Edit) sharedManifest() *manifest.Manifest {
	source := e.Draft.Source
	if len(source.Local) == 0 {
		return e.Draft.Manifest
	}
	source.Local = nil
	shared, problems := manifest.Load(source, e.Workspace.loadOptions)
	if shared != nil && !problems.Has(diag.Error) {
		return shared
	}
	// It needs a local file, so each machine has one. What that leaves untouched is shared.
	untouched := *e.Draft.Manifest
	untouched.Servers = nil
	for _, server := range e.Draft.Manifest.Servers {
		if !server.Local {
			untouched.Servers = append(untouched.Servers, server)
		}
	}
	return &untouched
}

// DecideScripts sets install_scripts on a server of the draft.
func (e *Edit) DecideScripts(id string, run bool) error {
	return e.Draft.Set(edit.InServer(id), "install_scripts", edit.Expr(strconv.FormatBool(run)))
}

// RecordTools starts the new trees of the update that was planned.
func (e *Edit) RecordTools(ctx context.Context, progress jobs.Progress) diag.List {
	return e.lock.RecordTools(ctx, doctor.Tools, progress)
}
