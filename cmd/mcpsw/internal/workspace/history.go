package workspace

import (
	"context"
	"iter"
	"slices"

	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/adapters/observe"
	"github.com/mcpsw/mcpsw/apply"
	"github.com/mcpsw/mcpsw/apply/state"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/plan"
)

// History yields the applies of every manifest on this machine, the latest first, or why one cannot be read.
func History(machine host.Machine) iter.Seq2[plan.HistoryEntry, error] {
	return func(yield func(plan.HistoryEntry, error) bool) {
		store := state.Open(machine, "")
		numbers, err := store.History()
		if err != nil {
			yield(plan.HistoryEntry{}, err)
			return
		}
		for _, number := range numbers {
			if !yield(store.HistoryEntry(number)) {
				return
			}
		}
	}
}

// FindApply returns the apply with that number or, for nil, the latest.
// It first settles any interrupted apply, which may be the very one that is meant.
func FindApply(machine host.Machine, number *int) (plan.HistoryEntry, error) {
	store := state.Open(machine, "")
	if err := apply.Recover(context.Background(), store); err != nil {
		return plan.HistoryEntry{}, err
	}
	if number != nil {
		return store.HistoryEntry(*number)
	}
	for latest, err := range History(machine) {
		return latest, err
	}
	return plan.HistoryEntry{}, diag.Errorf(diag.Usage, "there is nothing to roll back").
		Next("the history starts with the first `mcpsw apply`")
}

// Rollback proposes to undo an apply. It needs no manifest.
func Rollback(machine host.Machine, past plan.HistoryEntry, typed plan.Selection) (*Proposal, error) {
	included, err := clientsIn(past, typed.Clients)
	if err != nil {
		return nil, err
	}
	excluded, err := clientsIn(past, typed.Exclude)
	if err != nil {
		return nil, err
	}
	store := state.Open(machine, past.Project)
	recorded, err := store.Load()
	if err != nil {
		return nil, err
	}
	selection := plan.Selection{Clients: included, Exclude: excluded}
	steps := lists.Keep(past.Steps, func(step plan.AppliedStep) bool { return selection.HasClient(step.Slot.Client) })
	expected := map[string]bool{}
	for _, step := range steps {
		expected[step.Slot.File] = expected[step.Slot.File] || step.Action == plan.Create || step.Action == plan.Update
	}
	observer := observe.New(machine)
	layout := observer.ResolveSlots(plan.Slots(steps), past.Project)
	layout.Standings = observer.Standings(recorded, observe.Follow(past.Manifest, recorded.FoundAs[past.Manifest]))
	found := observer.ReadSlots(layout, expected, past.Project)
	p := plan.Rollback(past, plan.Input{Selection: selection, Ledger: recorded, Snapshot: found, Machine: machine})
	return check(p, found, store).withTrees(machine, nil), nil
}

// clientsIn resolves the names of clients without a manifest: they are built in, or took part in the apply.
func clientsIn(past plan.HistoryEntry, spellings []string) ([]string, error) {
	names := slices.Clone(spellings)
	for i, spelling := range spellings {
		if slices.ContainsFunc(past.Steps, func(step plan.AppliedStep) bool { return step.Slot.Client == spelling }) {
			continue
		}
		client := clients.Named(spelling)
		if client == nil {
			return nil, diag.Errorf(diag.Usage, "there is no client %q", spelling).
				Next("`mcpsw history` names those of each apply")
		}
		names[i] = client.Name
	}
	return names, nil
}
