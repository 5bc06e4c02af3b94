package apply

import (
	"context"
	"errors"
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/observe"
	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/apply/lock"
	"github.com/mcpsw/mcpsw/apply/state"
	"github.com/mcpsw/mcpsw/plan"
)

// Recover brings the state and the history up to date with the interrupted applies of every scope.
// It changes no client's file.
func Recover(ctx context.Context, store *state.Store) error {
	journals := store.JournalPaths()
	if len(journals) == 0 {
		return nil
	}
	stateLock, err := store.Lock(ctx)
	if err != nil {
		return err
	}
	defer stateLock.Close()
	for _, path := range journals {
		scope, err := store.OpenScopeOf(path)
		if scope != nil {
			_, err = recoverScope(ctx, scope)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// recoverScope settles an interrupted apply: it removes its temporary files and locks, and puts what landed
// into the state and the history. It returns what was left undone. The journal stays until the caller
// replaces it, so every part of this must bear repeating.
func recoverScope(ctx context.Context, store *state.Store) ([]plan.AppliedStep, error) {
	journal, err := store.ReadJournal()
	if journal == nil || err != nil {
		return nil, err
	}
	if err := sweep(ctx, store, journal.Apply); err != nil {
		return nil, err
	}
	landed, unfinished := journal.Sort(store.Machine)
	st, err := store.Read()
	if err != nil {
		return nil, err
	}
	writes, err := store.Writes(st.After(state.Changes(landed)))
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(landed, func(step plan.AppliedStep) bool { return step.Action != plan.Keep }) {
		journal.Apply.Steps = landed
		history, err := store.HistoryWrites(journal.Apply)
		if err != nil {
			return nil, err
		}
		writes = append(writes, history...)
	}
	return unfinished, atomicfile.NewBatch(store.Token()).Replace(writes, nil)
}

// sweep removes what an interrupted apply may have left lying about.
func sweep(ctx context.Context, store *state.Store, interrupted plan.HistoryEntry) error {
	var servers []string
	for _, step := range interrupted.Steps {
		servers = append(servers, step.Server)
	}
	paths := store.Paths(servers)
	var locks []adapters.Lock
	layout := observe.New(store.Machine).ResolveSlots(plan.Slots(interrupted.Steps), interrupted.Project)
	for _, t := range layout.Targets {
		for _, d := range t.Destinations {
			locks = append(locks, d.File.Lock)
			paths = append(paths, d.File.Path)
			if d.File.Backup != "" {
				paths = append(paths, d.File.Backup)
			}
		}
	}
	// Taking a lock clears an abandoned one.
	held, err := lock.Owner(store.Token()).Take(ctx, locks)
	if err != nil {
		return err
	}
	return errors.Join(held.Release(), atomicfile.NewBatch(store.Token()).Sweep(paths...))
}
