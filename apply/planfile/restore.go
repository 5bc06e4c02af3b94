package planfile

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/apply"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/tree"
	"github.com/mcpsw/mcpsw/plan"
)

// Present is the machine as a saved plan finds it.
type Present struct {
	Machine  host.Machine
	Ledger   ledger.Ledger
	Snapshot *snapshot.Snapshot
	// Fresh is a plan of the manifest as it is now, or nil. It is only a source of withheld values.
	Fresh *plan.Plan
}

// Restore returns the plan that was saved, with the diagnostic stale_plan for each entry that has changed since.
// A withheld value comes from the entry as found, from the parked keys or from the fresh plan. lacksValues is set if
// one was in none of them.
func (saved *Saved) Restore(present Present) (p *plan.Plan, lacksValues bool) {
	r := &restorer{
		present: present,
		fresh:   scalars{},
		plan: &plan.Plan{
			Manifest:     saved.manifest,
			FoundAs:      saved.FoundAs,
			Project:      saved.Project,
			MarksApplied: true,
			DropParked:   saved.dropParked,
		},
	}
	if present.Fresh != nil {
		for i := range present.Fresh.Steps {
			r.fresh.learn(present.Fresh.Steps[i].After)
		}
	}
	for i := range saved.Steps {
		s, err := r.step(&saved.Steps[i], saved.changes[i])
		if err != nil {
			r.report(diag.From(err)[0])
			continue
		}
		r.plan.Steps = append(r.plan.Steps, s)
	}
	return r.plan, r.lacksValues
}

type restorer struct {
	present     Present
	plan        *plan.Plan
	fresh       scalars
	lacksValues bool
}

// report says once what holds for a whole file.
func (r *restorer) report(d diag.Diagnostic) {
	if d.Server != "" || !slices.Contains(r.plan.Diagnostics, d) {
		r.plan.Diagnostics = append(r.plan.Diagnostics, d)
	}
}

func (r *restorer) step(saved *plan.AppliedStep, c change) (plan.Step, error) {
	d := r.present.Snapshot.Places[saved.Slot.MapKey()].Destination
	if d == nil {
		return plan.Step{}, diag.Errorf(diag.StalePlan, "this mcpsw does not know %q", saved.Slot.Like).
			Next("upgrade mcpsw, or plan again")
	}
	s := plan.Step{
		Destination: d,
		Name:        saved.Slot.Name,
		From:        saved.From,
		Server:      saved.Server,
		Action:      saved.Action,
		Was:         saved.Ledger.Was,
		Now:         saved.Ledger.Now,
		WasParked:   r.present.Ledger.Parked[saved.Ledger.Parking],
	}
	s.NowParked = s.WasParked
	if s.Action != plan.Keep {
		if err := r.restoreEntry(&s, c); err != nil {
			return s, err
		}
	}
	if c.Installs {
		// An entry that is gone or cannot be read needs nothing.
		s.Before, _ = r.present.Snapshot.Files[d].File.Entry(d.Map, s.Name)
		s.After = s.Before
	}
	alreadyDone := s.Action != saved.Action
	if c.Parks && s.Was != nil && !alreadyDone {
		s.Park(s.Was, r.present.Machine.Abbreviate(r.plan.Manifest))
	}
	if s.Action != plan.Keep && saved.Flag != "" {
		s.Flag = saved.Flag
		r.report(diag.Warningf(s.Flag, "this %s was flagged when it was planned", s.Action).
			For(s.Client(), s.Server).In(s.File()).Next("make it with --force"))
	}
	return s, nil
}

// restoreEntry fills in the entry before and after. A step that is done already becomes one that keeps it.
func (r *restorer) restoreEntry(s *plan.Step, c change) error {
	has := func(fingerprint string) func(tree.Value) bool {
		return func(entry tree.Value) bool { return plan.FingerprintOf(entry) == fingerprint }
	}
	file := r.present.Snapshot.Files[s.Destination].File
	progress, err := apply.Locate(s, file, has(c.Before), has(c.After))
	if err != nil {
		return err
	}
	if progress == apply.Done {
		s.Action, s.From = plan.Keep, ""
		s.Before, _ = file.Entry(s.Destination.Map, s.Name) // Locate has read the map
		s.After = s.Before
		return nil
	}
	s.Before, _ = file.Entry(s.Destination.Map, s.FormerName())
	r.applyEdits(s, c.Edits)
	if plan.FingerprintOf(s.After) != c.After {
		r.lacksValues = true
		const format = "the entry %q needs a value that the saved plan does not hold, " +
			"and that has changed or gone since"
		return apply.StaleError(s, format).
			Next("pass the same --var flags and environment as for the plan, or plan again")
	}
	s.Route, s.Reason, s.Remarks = c.Route, c.Reason, c.Remarks
	s.Secrets = append(s.Was.SecretsIn(s.Before), s.Now.SecretsIn(s.After)...)
	if s.Action == plan.Create {
		s.NowParked = tree.Value{}
	}
	return nil
}

func (r *restorer) applyEdits(s *plan.Step, edits []leafEdit) {
	near := scalars{}
	near.learn(s.Before)
	near.learn(s.WasParked)
	find := func(fingerprint string) tree.Value {
		if v, ok := near[fingerprint]; ok {
			return v
		}
		return r.fresh[fingerprint]
	}
	s.After = s.Before
	for _, edit := range edits {
		var leaf tree.Value
		if len(edit.Value) > 0 {
			s.PublicStrings = slices.AppendSeq(s.PublicStrings, edit.Value[0].Strings())
			leaf = supply(edit.Value[0], find)
		}
		s.After = s.After.With(edit.Path, leaf)
	}
}
