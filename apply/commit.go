package apply

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/apply/lock"
	"github.com/mcpsw/mcpsw/apply/state"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/parallel"
	"github.com/mcpsw/mcpsw/plan"
)

// Result is what a commit did.
type Result struct {
	// Changed are the clients whose entries changed.
	Changed []*adapters.Target
	// Warnings tell of tidying that failed after everything was written, which the next apply does.
	Warnings diag.List
}

// Commit carries out a checked plan: all of it, or none if it fails or ctx ends.
// It also settles an interrupted apply, so call it for a plan without changes too; it writes nothing needlessly.
func Commit(ctx context.Context, store *state.Store, checked *Checked) (Result, error) {
	if err := checked.Refusals.Err(); err != nil {
		return Result{}, err
	}
	p := checked.Plan
	c := &commit{store: store, plan: p, edits: checked.edits, batch: atomicfile.NewBatch(store.Token())}
	for i := range p.Steps {
		if !p.Steps[i].Idle() {
			c.steps = append(c.steps, &p.Steps[i])
		}
	}
	if idle, err := c.isIdle(); idle || err != nil {
		return Result{}, err
	}
	err := c.run(ctx)
	if errors.Is(err, context.Canceled) {
		aboutFiles := slices.DeleteFunc(diag.From(err), func(d diag.Diagnostic) bool { return d.File == "" })
		err = append(diag.List{diag.Errorf(diag.Interrupted, "interrupted; the apply was undone")}, aboutFiles...)
	}
	return c.result, err
}

// commit is one apply under way.
type commit struct {
	store *state.Store
	plan  *plan.Plan
	// steps are those that change something.
	steps   []*plan.Step
	edits   []*edit
	journal state.Journal
	batch   *atomicfile.Batch
	// stateWrites are staged with the clients' files, and land after them.
	stateWrites []*atomicfile.Replacement
	result      Result
}

func (c *commit) isIdle() (bool, error) {
	if len(c.steps) > 0 || len(c.plan.DropParked) > 0 || c.store.HasJournal() || c.store.IsStaging() {
		return false, nil
	}
	st, err := c.store.Read()
	return err == nil && st.Knows(c.plan), err
}

func (c *commit) run(ctx context.Context) error {
	stateLock, err := c.store.Lock(ctx)
	if err != nil {
		return err
	}
	defer stateLock.Close()
	if err := c.store.SweepStaging(); err != nil {
		return err
	}
	c.journal.Inherited, err = recoverScope(ctx, c.store)
	if err != nil {
		return err
	}
	if len(c.edits) == 0 {
		return c.recordOnly()
	}
	c.journal.Apply = plan.HistoryEntry{
		Time:     time.Now().UTC(),
		Manifest: c.plan.Manifest,
		Project:  c.plan.Project,
		Undoes:   c.plan.Undoes,
	}
	if err := c.stage(); err != nil {
		return errors.Join(err, c.withdraw(nil))
	}
	locks, err := c.lockClients(ctx)
	if err == nil {
		err = c.land(ctx, locks)
	}
	if err != nil {
		return errors.Join(err, c.withdraw(locks))
	}
	c.finish(locks)
	return nil
}

// recordOnly needs no journal, since no client's file changes.
func (c *commit) recordOnly() error {
	if err := c.prepareState(); err != nil {
		return err
	}
	if err := c.batch.Replace(c.stateWrites, nil); err != nil {
		return err
	}
	c.warn(c.store.RemoveJournal())
	return nil
}

func (c *commit) journalWrite(steps []*plan.Step) (*atomicfile.Replacement, error) {
	c.journal.Apply.Steps = parallel.Map(steps, (*plan.Step).Remember)
	return c.store.JournalWrite(&c.journal)
}

func (c *commit) rewriteJournal(steps []*plan.Step) error {
	write, err := c.journalWrite(steps)
	if err != nil {
		return err
	}
	return atomicfile.NewBatch(c.store.Token()).Replace([]*atomicfile.Replacement{write}, nil)
}

func (c *commit) prepareState() error {
	before, err := c.store.Read()
	if err != nil {
		return err
	}
	changes := make([]ledger.Change, len(c.steps))
	for i, s := range c.steps {
		changes[i] = s.LedgerChange()
	}
	after := before.AfterPlan(c.plan, changes)
	if err := c.checkRecords(before, after); err != nil {
		return err
	}
	c.stateWrites, err = c.store.Writes(after)
	return err
}

func (c *commit) lockClients(ctx context.Context) (*lock.Set, error) {
	var wanted []adapters.Lock
	for _, e := range c.edits {
		for _, name := range e.names {
			wanted = append(wanted, name.Lock)
		}
	}
	return lock.Owner(c.store.Token()).Take(ctx, wanted)
}

func (c *commit) land(ctx context.Context, locks *lock.Set) error {
	if err := parallel.Try(c.edits, func(e *edit) error { return e.refresh(c.batch) }); err != nil {
		return err
	}
	isUnlocked := func(name adapters.File) bool { return !locks.Holds(name.Lock) }
	for _, e := range c.edits {
		if err := ctx.Err(); err != nil {
			return err
		}
		if slices.ContainsFunc(e.names, isUnlocked) {
			if err := e.refresh(c.batch); err != nil {
				return err
			}
		}
		if err := c.batch.Land(e.writes...); err != nil {
			return err
		}
	}
	if err := c.batch.Land(c.stateWrites...); err != nil {
		return err
	}
	return c.batch.Sync()
}

// withdraw undoes a commit that failed. If anything is left over, the journal stays for the next apply to settle.
func (c *commit) withdraw(locks *lock.Set) error {
	err := c.batch.Undo()
	if locks != nil {
		err = errors.Join(err, locks.Release())
	}
	c.batch.RemoveCreatedDirs()
	if err == nil {
		err = c.store.EndStaging()
	}
	switch {
	case err != nil:
		return err
	case len(c.journal.Inherited) > 0:
		return c.rewriteJournal(nil)
	default:
		return c.store.RemoveJournal()
	}
}

// finish follows the point of no return, so it only warns.
func (c *commit) finish(locks *lock.Set) {
	written := map[*plan.Step]bool{}
	for _, e := range c.edits {
		for _, s := range e.due {
			written[s] = true
			if t := s.Destination.Target; !slices.Contains(c.result.Changed, t) {
				c.result.Changed = append(c.result.Changed, t)
			}
		}
	}
	err := errors.Join(locks.Release(), c.batch.Tidy())
	if err == nil {
		err = c.archive(written)
	}
	c.warn(err)
}

// archive moves the journal into the history, without the steps that someone else had done already.
func (c *commit) archive(written map[*plan.Step]bool) error {
	if len(written) == 0 {
		return c.store.RemoveJournal()
	}
	wasDoneAlready := func(s *plan.Step) bool { return s.Action != plan.Keep && !written[s] }
	ours := lists.Drop(c.steps, wasDoneAlready)
	if len(ours) < len(c.steps) || len(c.journal.Inherited) > 0 {
		c.journal.Inherited = nil
		if err := c.rewriteJournal(ours); err != nil {
			return err
		}
	}
	return c.store.Archive(c.journal.Apply.Time)
}

func (c *commit) warn(err error) {
	for _, d := range diag.From(err) {
		d.Severity = diag.Warning
		c.result.Warnings = append(c.result.Warnings, d.Next("every change was made; the next apply tidies up"))
	}
}
