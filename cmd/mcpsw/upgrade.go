package main

import (
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/jobs"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/locking"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
)

type upgradeCmd struct {
	IDs    []string `arg:"" optional:"" name:"id" help:"Only these servers. Default: all with a source or in the lock."`
	Latest bool     `help:"Also move the exact versions that you wrote yourself."`
	checkFlags
	editFlags
}

func (*upgradeCmd) Help() string {
	return `A server from a marketplace gets its listing's latest version. If there is a lock, each server in it
is resolved again, and you see its new dependencies, install scripts and tools.

Examples:

	mcpsw upgrade
	mcpsw upgrade --check --detailed-exitcode`
}

type upgradeResult struct {
	Upgrades []workspace.VersionChange `json:"upgrades"`
	view.LockResult
	Written bool `json:"written"`
}

// upgrading is one run of the command.
type upgrading struct {
	flags   *upgradeCmd
	session *session
	edit    *workspace.Edit
	// review is nil if there is no lock.
	review *lockReview
	// changes are those to the manifest.
	changes []workspace.VersionChange
}

func (c *upgradeCmd) Run(s *session) error {
	if err := c.validate(c.editFlags); err != nil {
		return err
	}
	e, err := s.openEdit(c.editFlags)
	if err != nil {
		return err
	}
	u := &upgrading{flags: c, session: s, edit: e, changes: []workspace.VersionChange{}}
	if err := u.openLock(); err != nil {
		return err
	}
	moves, err := u.findMoves()
	if err != nil {
		return err
	}
	var listingProblems diag.List
	for _, move := range moves {
		change, problems := e.ApplyMove(move)
		listingProblems = append(listingProblems, problems...)
		if change != nil {
			u.changes = append(u.changes, *change)
		}
	}
	lockProblems, err := u.resolve()
	if err != nil {
		return err
	}
	u.show()
	// What could be looked up is saved, whatever became of the other listings. Under --strict a warning stops all.
	saving := !c.Check && u.count() > 0 && (!s.Strict() || !listingProblems.Has(diag.Warning))
	if err := s.Report(lockProblems...); err != nil || !saving {
		return u.endUnsaved(len(moves), listingProblems)
	}
	return u.save(listingProblems)
}

func (u *upgrading) openLock() error {
	review, err := u.session.reviewLock(u.edit, locking.Scope{IDs: u.flags.IDs, Upgrade: true}, u.flags.Yes)
	if err != nil {
		return err
	}
	if !review.locks.Exist() {
		u.edit.LeaveLock()
		return nil
	}
	review.onlyReports = u.flags.Check
	u.review = review
	return review.trustSettings()
}

// findMoves asks the marketplaces, and for a locked server its registry, which versions the manifest should name.
func (u *upgrading) findMoves() ([]*workspace.Move, error) {
	servers, err := u.servers()
	if err != nil {
		return nil, err
	}
	moves := make([]*workspace.Move, len(servers))
	for i, server := range servers {
		moves[i] = &workspace.Move{Server: server, MovesOwnPin: u.flags.Latest}
		if u.review != nil {
			moves[i].Pin = u.review.locks.PinOf(server)
		}
	}
	ctx, stop := interruptible()
	defer stop()
	listings := u.session.marketplaces()
	pool := jobs.Pool[*workspace.Move]{
		AtOnce:   jobs.Installs,
		Progress: u.session.Progress("Looking for versions"),
		Label:    func(move *workspace.Move) string { return move.Server.ID },
	}
	pool.Run(moves, func(move *workspace.Move) { move.Find(ctx, listings) })
	if ctx.Err() != nil {
		return nil, diag.Errorf(diag.Interrupted, "interrupted, so nothing was written").Next("run the command again")
	}
	return moves, nil
}

// servers returns those that were named, or else all that can move.
func (u *upgrading) servers() ([]*manifest.Declared, error) {
	named, err := u.edit.Declared(u.flags.IDs)
	problems := diag.From(err)
	for _, server := range named {
		if !u.canMove(server) {
			problem := diag.Errorf(diag.InvalidSpec, "%s has no source, and is not in a lock", server.ID).
				Next("run `mcpsw lock`, change its version by hand, or install it from a marketplace")
			problems = append(problems, problem.For("", server.ID).At(server.Place))
		}
	}
	if len(u.flags.IDs) > 0 {
		return named, problems.Err()
	}
	var all []*manifest.Declared
	for i := range u.edit.Draft.Manifest.Servers {
		if server := &u.edit.Draft.Manifest.Servers[i]; u.canMove(server) {
			all = append(all, server)
		}
	}
	return all, nil
}

func (u *upgrading) canMove(server *manifest.Declared) bool {
	isUsedBy := func(c *locking.Change) bool { return slices.Contains(c.Servers, server.ID) }
	return server.Source != "" || u.review != nil && slices.ContainsFunc(u.review.update.Changes, isUsedBy)
}

// resolve checks the draft, and moves the lock to fit it.
func (u *upgrading) resolve() (diag.List, error) {
	if len(u.changes) > 0 {
		if err := u.edit.Check(); err != nil {
			return nil, err
		}
	}
	if u.review == nil {
		return nil, nil
	}
	return u.review.resolve()
}

// result lists a change for each server that moves, in the manifest or only in the lock.
func (u *upgrading) result() upgradeResult {
	result := upgradeResult{Upgrades: slices.Clone(u.changes)}
	if u.review == nil {
		return result
	}
	result.LockResult = view.LockResultOf(u.review.update)
	for _, locked := range result.Locked {
		for _, id := range locked.Servers {
			isOfServer := func(change workspace.VersionChange) bool { return change.Server == id }
			if !slices.ContainsFunc(result.Upgrades, isOfServer) {
				change := workspace.VersionChange{Server: id, From: locked.From, To: locked.To}
				result.Upgrades = append(result.Upgrades, change)
			}
		}
	}
	return result
}

func (u *upgrading) count() int { return len(u.result().Upgrades) }

func (u *upgrading) show() {
	out, result := u.session.Out, u.result()
	u.session.Result(result)
	for _, change := range u.changes {
		isLocked := slices.ContainsFunc(result.Locked, func(p view.LockedPackage) bool {
			return p.To != "" && slices.Contains(p.Servers, change.Server)
		})
		if !isLocked {
			out.Write(view.Bold, change.Server)
			out.Line(view.Plain, ": %s -> %s", change.From, change.To)
		}
	}
	if u.review != nil {
		out.LockUpdate(u.review.update)
	}
}

func (u *upgrading) endUnsaved(candidates int, listingProblems diag.List) error {
	s := u.session
	if err := s.Report(listingProblems...); err != nil {
		return err
	}
	switch {
	case u.count() > 0:
		s.Out.Line(view.Plain, "%s can be upgraded.", view.Count(u.count(), "server"))
		return u.flags.changesFound()
	case candidates == 0 && u.review == nil:
		s.Out.Line(view.Plain, "No server has a source to upgrade from. `mcpsw lock` gives packages a version to move.")
	default:
		s.Out.Line(view.Green, "Nothing to upgrade.")
	}
	return s.finishEdit(u.edit, u.flags.editFlags)
}

func (u *upgrading) save(listingProblems diag.List) error {
	s := u.session
	// An error would end the command, and so has to wait. All else is for the person to see before agreeing.
	isError := func(d diag.Diagnostic) bool { return d.Severity == diag.Error }
	if err := s.Report(lists.Drop(listingProblems, isError)...); err != nil {
		return err
	}
	var written []string
	if u.edit.Changed() {
		written = u.edit.Paths()
	}
	if u.review != nil {
		err := u.review.askAndRecord()
		s.Result(u.result())
		if err != nil {
			return err
		}
		written = append(written, u.review.update.Dirs()...)
	}
	if err := u.edit.Save(); err != nil {
		return err
	}
	result := u.result()
	result.Written = true
	s.editResult(u.edit, result)
	err := s.Report(slices.DeleteFunc(listingProblems, func(d diag.Diagnostic) bool { return !isError(d) })...)
	s.Out.Line(view.Green, "Upgraded %s in %s.", view.Count(u.count(), "server"), s.Out.Paths(written))
	if err != nil {
		return err
	}
	return s.finishPendingEdit(u.edit, u.flags.editFlags)
}
