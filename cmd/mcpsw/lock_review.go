package main

import (
	"fmt"
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/locking"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

// lockReview takes a person through an update of the lock, which the edit then saves.
type lockReview struct {
	session *session
	edit    *workspace.Edit
	locks   *locking.Locks
	scope   locking.Scope
	update  *locking.Update
	// agreed is --yes, and onlyReports --check.
	agreed, onlyReports bool
}

func (s *session) reviewLock(e *workspace.Edit, scope locking.Scope, agreed bool) (*lockReview, error) {
	locks, err := e.Locks()
	if err != nil {
		return nil, err
	}
	update := e.PlanLock(locks, scope)
	return &lockReview{session: s, edit: e, locks: locks, scope: scope, update: update, agreed: agreed}, nil
}

// trustSettings asks before a manifest that may be a stranger's gets to steer npm or uv.
func (r *lockReview) trustSettings() error {
	risky := r.update.RiskyServers()
	if r.agreed || len(risky) == 0 {
		return nil
	}
	if applied, err := r.edit.Workspace.Applied(); err != nil || applied {
		return err
	}
	const warning = "This manifest was never applied here, and resolving %s can run code or read secrets."
	r.session.Msg.Line(view.Plain, warning, view.Join(risky))
	return r.session.Confirm("Resolve?")
}

// resolve asks the registries about the draft as it was last checked, and the person about install scripts.
// A decision that is still missing then is among the problems.
func (r *lockReview) resolve() (diag.List, error) {
	resolver := locking.Resolver{Progress: r.session.Progress("Resolving")}
	var asked []string
	isUnasked := func(d locking.Decision) bool { return !slices.Contains(asked, d.Server.ID) }
	for {
		r.update = r.edit.PlanLock(r.locks, r.scope)
		ctx, stop := interruptible()
		decisions, problems := resolver.Resolve(ctx, r.update)
		stop()
		next := slices.IndexFunc(decisions, isUnasked)
		if next < 0 || problems.Has(diag.Error) || !r.session.Interactive() || r.agreed || r.onlyReports {
			return append(problems, r.undecided(decisions)...), nil
		}
		asked = append(asked, decisions[next].Server.ID)
		if err := r.askAboutScripts(decisions[next]); err != nil {
			return nil, err
		}
	}
}

func (r *lockReview) undecided(decisions []locking.Decision) diag.List {
	var problems diag.List
	for _, decision := range decisions {
		problem := decision.Problem()
		if r.onlyReports {
			problem.Severity = diag.Warning
		}
		problems = append(problems, problem)
	}
	return problems
}

func (r *lockReview) askAboutScripts(d locking.Decision) error {
	question := view.Question{
		Title: "Run them?",
		About: fmt.Sprintf("%s needs packages with install scripts: %s. Most servers work without.",
			d.Server.ID, view.Join(d.Packages)),
	}
	if d.Needed {
		question.Title = "Build them?"
		question.About = fmt.Sprintf("%s needs packages that must be built from source, which runs their code: %s.",
			d.Server.ID, view.Join(d.Packages))
	}
	run, err := r.session.YesNo(question, false)
	if err != nil || d.Needed && !run {
		return err
	}
	if err := r.edit.DecideScripts(d.Server.ID, run); err != nil {
		return err
	}
	return r.edit.Check()
}

// askAndRecord gets consent to what was shown, and only then starts the new trees to record their tools.
func (r *lockReview) askAndRecord() error {
	s, starts := r.session, r.update.ServersToStart()
	if err := r.ask(starts); err != nil {
		return err
	}
	ctx, stop := interruptible()
	problems := r.edit.RecordTools(ctx, s.Progress("Starting"))
	stop()
	s.Out.ToolChanges(r.update)
	if err := s.Report(problems...); err != nil {
		return err
	}
	slipsThrough := slices.ContainsFunc(problems, func(d diag.Diagnostic) bool { return d.Code == diag.ToolsChanged })
	if slipsThrough && !r.agreed {
		return s.Confirm("Write the lock all the same?")
	}
	return nil
}

func (r *lockReview) ask(starts []string) error {
	switch {
	case r.agreed:
		return nil
	case len(starts) > 0:
		return r.session.Confirm(fmt.Sprintf("Start %s to record the tools, and write the lock?", view.Join(starts)))
	case slices.ContainsFunc(r.update.Changes, (*locking.Change).Moves):
		return r.session.Confirm("Write the lock?")
	default:
		return nil
	}
}

// adviseTeam says, when a project's lock gets its first tree, what that asks of everyone else.
func (r *lockReview) adviseTeam() {
	if r.edit.Workspace.Manifest.ProjectDir() != "" && r.update.AddsFirstTree() {
		const advice = "Commit the lock. Locked servers start through mcpsw, so teammates now need it on PATH."
		r.session.Out.Line(view.Plain, advice)
	}
}

// lockAdded keeps a lock that exists up to date with new servers. It starts nothing, and shows what it did once the
// edit is saved. A server that cannot be locked is added all the same, since the remedy is often in its block.
func (s *session) lockAdded(e *workspace.Edit, ids []string, agreed bool) (show func(), err error) {
	review, err := s.reviewLock(e, locking.Scope{IDs: ids}, agreed)
	if err != nil {
		return nil, err
	}
	if !review.locks.Exist() {
		e.LeaveLock()
		return func() {}, nil
	}
	problems, err := review.resolve()
	if err != nil {
		return nil, err
	}
	for i, problem := range problems {
		if problem.Severity == diag.Error && problem.Code != diag.Interrupted {
			problems[i].Severity, problems[i].Code = diag.Warning, diag.NotInLock
			problems[i].Message = "it is not locked, and runs as written: " + problem.Message
			problems[i].Hint += "; then run `mcpsw lock`"
		}
	}
	show = func() {
		if dirs := review.update.Dirs(); len(dirs) > 0 {
			s.Out.LockUpdate(review.update)
			s.Out.Line(view.Green, "Wrote %s.", s.Out.Paths(dirs))
		}
		review.adviseTeam()
	}
	return show, s.Report(slices.Concat(review.update.Notes, problems)...)
}
