package main

import (
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/locking"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

type lockCmd struct {
	IDs []string `arg:"" optional:"" name:"id" help:"Only these servers."`
	checkFlags
	editFlags
}

// checkFlags turn lock or upgrade into a report.
type checkFlags struct {
	Check            bool `help:"Only report."`
	DetailedExitcode bool `help:"With --check, exit with 2 when there is something to change."`
}

func (f checkFlags) validate(edit editFlags) error {
	switch {
	case f.Check && edit.Apply:
		return diag.Errorf(diag.Usage, "--check changes nothing, so there is nothing to apply").
			Next("leave one of them out")
	case f.DetailedExitcode && !f.Check:
		return diag.Errorf(diag.Usage, "--detailed-exitcode goes with --check").Next("add --check, or leave it out")
	default:
		return nil
	}
}

// changesFound ends a check that has found something to change.
func (f checkFlags) changesFound() error {
	if f.DetailedExitcode {
		return changesPending
	}
	return nil
}

func (*lockCmd) Help() string {
	return `It resolves each server that npx, uvx, docker run or their like would fetch, and writes the result to
mcpsw.lock, a directory to commit. What is locked already stays as it is; upgrade moves it forward.

Example:

	mcpsw lock --apply`
}

type lockResult struct {
	view.LockResult
	Written bool `json:"written"`
}

func (c *lockCmd) Run(s *session) error {
	if err := c.validate(c.editFlags); err != nil {
		return err
	}
	e, err := s.openEdit(c.editFlags)
	if err != nil {
		return err
	}
	if _, err := e.Declared(c.IDs); err != nil {
		return err
	}
	review, err := s.reviewLock(e, locking.Scope{IDs: c.IDs}, c.Yes)
	if err != nil {
		return err
	}
	if c.Check {
		return c.check(s, review.update)
	}
	if err := review.trustSettings(); err != nil {
		return err
	}
	problems, err := review.resolve()
	if err != nil {
		return err
	}
	s.Result(lockResult{LockResult: view.LockResultOf(review.update)})
	s.Out.LockUpdate(review.update)
	if err := s.Report(slices.Concat(review.update.Notes, problems)...); err != nil {
		return err
	}
	if err := review.askAndRecord(); err != nil {
		return err
	}
	return c.save(s, e, review)
}

func (c *lockCmd) check(s *session, update *locking.Update) error {
	s.Result(lockResult{LockResult: view.LockResultOf(update)})
	s.Out.NotInLock(update)
	s.Out.LockUpdate(update)
	if err := s.Report(update.Notes...); err != nil {
		return err
	}
	if update.Pending() {
		s.Out.Line(view.Plain, "The lock is out of date: run `mcpsw lock`.")
		return c.changesFound()
	}
	s.Out.Line(view.Green, "The lock is up to date.")
	return nil
}

func (c *lockCmd) save(s *session, e *workspace.Edit, review *lockReview) error {
	written := review.update.Dirs()
	if len(written) == 0 && !e.Changed() {
		s.Out.Line(view.Green, "The lock is up to date.")
		return s.finishEdit(e, c.editFlags)
	}
	if e.Changed() {
		written = append(written, e.Paths()...)
	}
	if err := e.Save(); err != nil {
		return err
	}
	s.editResult(e, lockResult{LockResult: view.LockResultOf(review.update), Written: true})
	s.Out.Line(view.Green, "Wrote %s.", s.Out.Paths(written))
	review.adviseTeam()
	if review.update.Pending() || e.Changed() {
		return s.finishPendingEdit(e, c.editFlags)
	}
	if len(review.update.Changes) == 0 {
		s.Out.Line(view.Plain, "No package was locked. `mcpsw add` and `mcpsw install` will lock new ones.")
	}
	return s.finishEdit(e, c.editFlags)
}
