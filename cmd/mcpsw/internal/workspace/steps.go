package workspace

import (
	"context"
	"slices"
	"sync"

	"github.com/mcpsw/mcpsw/adapters/observe"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/apply"
	"github.com/mcpsw/mcpsw/apply/state"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/jobs"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/plan"
	"github.com/mcpsw/mcpsw/plan/overview"
)

// Proposal is a plan that has been checked, and waits to be committed.
type Proposal struct {
	// Plan's diagnostics, which include what the check refused, are the caller's to report.
	Plan *plan.Plan
	// Backups are the clients' backup files that are replaced too, by the file that each backs up.
	Backups map[string]string
	// Progress, unless nil, is told how installing goes.
	Progress jobs.Progress

	checked  *apply.Checked
	store    *state.Store
	packages packages.Store
	trees    []*NeededTree
}

// Plan resolves, reads, decides and checks.
func (w *Workspace) Plan(goal plan.Goal, typed plan.Selection) (*Proposal, error) {
	selection, err := w.Select(typed)
	if err != nil {
		return nil, err
	}
	r := run{manifest: w.Manifest, goal: goal, selection: selection, reveal: w.Reveal}
	in, err := w.readInput(r)
	if err != nil {
		return nil, err
	}
	p := plan.Make(in)
	// Files and records that were read on either side of another run's commit look like a hand edit.
	flagged := slices.ContainsFunc(p.Steps, func(s plan.Step) bool { return s.Flag != "" })
	if flagged && !w.observer.Current() {
		w.observer = observe.New(w.Machine)
		w.ledger = sync.OnceValues(w.store.Load)
		in, err = w.readInput(r)
		if err != nil {
			return nil, err
		}
		p = plan.Make(in)
	}
	if goal == plan.Converge {
		p.Diagnostics = append(p.Diagnostics, w.secretFindings(in)...)
		p.Diagnostics = append(p.Diagnostics, w.lockWarnings(p)...)
	}
	return check(p, in.Snapshot, w.store).withTrees(w.Machine, w.locks), nil
}

// run says what is to be planned.
type run struct {
	// manifest is the workspace's, or a draft of it.
	manifest  *manifest.Manifest
	goal      plan.Goal
	selection plan.Selection
	// allClients also reads the clients that the manifest does not name.
	allClients bool
	// reveal is nil if no secret is to be read.
	reveal spec.Reveal
}

// readInput resolves and reads. Its result is all that deciding needs.
func (w *Workspace) readInput(r run) (plan.Input, error) {
	recorded, err := w.ledger()
	if err != nil {
		return plan.Input{}, err
	}
	if r.goal == plan.Converge {
		r.manifest, err = w.locked(r.manifest)
		if err != nil {
			return plan.Input{}, err
		}
	}
	request := observe.Request{
		Manifest:        r.manifest,
		Ledger:          recorded,
		Selects:         r.selection.HasClient,
		AllClients:      r.allClients,
		AllEnvironments: r.goal != plan.Converge,
	}
	layout := w.observer.Resolve(request)
	in := plan.Input{
		Goal:      r.goal,
		Selection: r.selection,
		Manifest:  r.manifest,
		Ledger:    recorded,
		Snapshot:  w.observer.Read(layout, request),
		Machine:   w.Machine,
	}
	if r.reveal != nil {
		in.Secrets = map[*spec.Ref]plan.Revealed{}
		for _, secret := range plan.InlineSecrets(in) {
			value, err := r.reveal(secret)
			in.Secrets[secret] = plan.Revealed{Value: value, Err: err}
		}
	}
	return in, nil
}

// decide plans for the workspace's manifest, or for a draft of it, without checking the plan.
func (w *Workspace) decide(m *manifest.Manifest, goal plan.Goal, typed plan.Selection) (*plan.Plan, error) {
	selection, err := w.Select(typed)
	if err != nil {
		return nil, err
	}
	in, err := w.readInput(run{manifest: m, goal: goal, selection: selection, reveal: w.Reveal})
	if err != nil {
		return nil, err
	}
	return plan.Make(in), nil
}

func check(p *plan.Plan, found *snapshot.Snapshot, store *state.Store) *Proposal {
	checked := apply.Check(p, found)
	p.Diagnostics = append(p.Diagnostics, checked.Refusals...)
	return &Proposal{Plan: p, Backups: checked.Backups, checked: checked, store: store}
}

// Commit changes all the files or none. Cancelling ctx undoes what was begun.
func (p *Proposal) Commit(ctx context.Context) (Outcome, error) {
	release, err := p.installTrees(ctx)
	if err != nil {
		release()
		return Outcome{}, err
	}
	done, err := apply.Commit(ctx, p.store, p.checked)
	release()
	if err != nil {
		return Outcome{}, err
	}
	outcome := outcomeOf(done)
	outcome.Warnings = append(outcome.Warnings, p.pruneTrees()...)
	return outcome, nil
}

// record commits a plan that changes only records, and so has no file to check.
func (w *Workspace) record(p *plan.Plan) error {
	_, err := apply.Commit(context.Background(), w.store, apply.Check(p, nil))
	return err
}

// Survey returns the state of each server in each client.
func (w *Workspace) Survey(typed plan.Selection) (*overview.Overview, error) {
	selection, err := w.Select(typed)
	if err != nil {
		return nil, err
	}
	in, err := w.readInput(run{manifest: w.Manifest, selection: selection, allClients: true, reveal: w.Reveal})
	if err != nil {
		return nil, err
	}
	proposal := (&Proposal{Plan: plan.Make(in)}).withTrees(w.Machine, w.locks)
	survey := overview.Make(in, proposal.Plan)
	for step := range signedOut(proposal.Plan, w.Machine) {
		survey.Mark(step, overview.NeedsLogin)
	}
	return survey, nil
}

// Validate says what each client cannot take, without reading the clients' entries or any secret.
func (w *Workspace) Validate(typed plan.Selection) diag.List {
	return w.validate(w.Manifest, typed)
}

func (w *Workspace) validate(m *manifest.Manifest, typed plan.Selection) diag.List {
	selection, err := w.Select(typed)
	if err != nil {
		return diag.From(err)
	}
	m, err = w.locked(m)
	if err != nil {
		return diag.From(err)
	}
	layout := w.observer.Resolve(observe.Request{Manifest: m, Selects: selection.HasClient, KeepClosed: true})
	in := plan.Input{Selection: selection, Manifest: m, Snapshot: snapshot.New(layout), Machine: w.Machine}
	return plan.Validate(in)
}
