package plan

import (
	"cmp"
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Rollback plans to undo a past apply in the selected clients. It puts back only what that apply changed,
// so what was written since stays; where the two collide, the step is flagged as drift. It needs no manifest.
func Rollback(past HistoryEntry, in Input) *Plan {
	u := &undoer{
		in:       in,
		plan:     &Plan{Manifest: past.Manifest, Project: past.Project, Undoes: past.Number},
		ours:     map[clientEntry]*ledger.Record{},
		holders:  map[ledger.EntryKey]*ledger.Record{},
		reported: map[string]bool{},
	}
	steps := lists.Keep(past.Steps, func(a AppliedStep) bool { return in.Selection.HasClient(a.Slot.Client) })
	u.sortRecords(steps)
	for i := range steps {
		u.undo(&steps[i])
	}
	return u.plan
}

type undoer struct {
	in   Input
	plan *Plan
	// ours are the records of the apply's manifest, which may have moved since.
	ours map[clientEntry]*ledger.Record
	// holders are the records that outlast the rollback.
	holders map[ledger.EntryKey]*ledger.Record
	// reported has the files about which something was said that holds for all their entries.
	reported map[string]bool
}

type clientEntry struct {
	client string
	entry  ledger.EntryKey
}

func clientEntryOf(r *ledger.Record) clientEntry {
	return clientEntry{client: r.Client, entry: r.Entry()}
}

func (u *undoer) sortRecords(steps []AppliedStep) {
	undone := map[clientEntry]bool{}
	for i := range steps {
		if now := steps[i].Ledger.Now; now != nil {
			undone[clientEntryOf(now)] = true
		}
	}
	for i := range u.in.Ledger.Records {
		r := &u.in.Ledger.Records[i]
		standing := u.in.Snapshot.Standings[r.Manifest]
		if standing == snapshot.Ours {
			u.ours[clientEntryOf(r)] = r
		}
		if standing == snapshot.Other || standing == snapshot.Ours && !undone[clientEntryOf(r)] {
			u.holders[r.Entry()] = r
		}
	}
}

func (u *undoer) undo(a *AppliedStep) {
	d := u.in.Snapshot.Places[a.Slot.MapKey()].Destination
	if d == nil {
		u.reportOnce(a.Slot.File, diag.Warningf(diag.StateInvalid, "this mcpsw does not know %q", a.Slot.Like).
			For(a.Slot.Client, "").Next("its entries stay as they are; a newer mcpsw can roll them back"))
		return
	}
	s := Step{Destination: d, Name: a.Slot.Name, Server: a.Server, Action: Keep, Now: a.Ledger.Was}
	if recorded := cmp.Or(a.Ledger.Now, a.Ledger.Was); recorded != nil {
		s.Was = u.ours[clientEntryOf(recorded)]
	}
	s.WasParked = u.in.Ledger.Parked[a.Ledger.Parking]
	s.NowParked = s.WasParked
	if a.Action == Keep {
		if isAsLeft(s.Was, a.Ledger.Now) {
			u.plan.Steps = append(u.plan.Steps, s)
		}
		return
	}
	opened := u.in.Snapshot.Files[d]
	found, err := opened.File.Entry(d.Map, s.Name)
	if err != nil {
		u.reportOnce(s.File(), UnusableFor(s.Client(), err)...)
		return
	}
	s.Before = found
	drifted := u.reverse(&s, a)
	if a.From != "" && !u.renameBack(&s, a, opened.File) {
		return
	}
	s.Action = actionFor(s.Before, s.After, s.From)
	if s.Action != Keep {
		s.Secrets = secretsIn(&s, a)
		u.flag(&s, drifted, opened)
	}
	u.plan.Steps = append(u.plan.Steps, s)
}

// isAsLeft reports whether a record is still the one that an apply left, whatever its manifest is called now.
func isAsLeft(current, left *ledger.Record) bool {
	if current == nil || left == nil {
		return current == left
	}
	renamed := *left
	renamed.Manifest = current.Manifest
	return current.Equal(&renamed)
}

// reverse works out what the entry goes back to. drifted is set if that also undoes something that came later.
func (u *undoer) reverse(s *Step, a *AppliedStep) (drifted bool) {
	switch {
	case a.Action == Create:
		return u.remove(s, a)
	case !s.Before.Exists():
		s.After = a.Before
		if sameParked(s.WasParked, a.Ledger.NowParked) {
			s.NowParked = a.Ledger.WasParked
		}
		return a.Action != Delete
	case a.Action == Delete: // and the entry has come back since
		dialect := s.Destination.Dialect
		former := dialect.Read(a.Before)
		s.After, s.Remarks = adapters.Merge(dialect.Read(s.Before), former, a.Ledger.Was.Owned(former.Fields()...))
		return true
	default:
		return revert(s, a)
	}
}

// remove undoes a creation. The client's own keys are parked, since the manifest may well bring the entry back.
func (u *undoer) remove(s *Step, a *AppliedStep) (drifted bool) {
	if holder := u.holders[s.Slot().Entry()]; holder != nil && s.Before.Exists() {
		s.After = s.Before
		owner := u.in.Machine.Abbreviate(holder.Manifest)
		u.report(s, diag.Notef(diag.Conflict, "the entry stays, since %s wants it for %s", owner, holder.Client))
		return false
	}
	written := a.Ledger.Now
	untouched := !slices.ContainsFunc(a.Wrote, func(h LeafHash) bool { return !h.In(s.Before) })
	if written == nil || !s.Before.Exists() {
		return !untouched
	}
	s.Park(cmp.Or(s.Was, written), u.in.Machine.Abbreviate(u.plan.Manifest))
	if untouched && len(s.Before.Members) == len(a.Wrote) {
		return false
	}
	wasNotWritten := func(f adapters.Field) bool { return written.Fingerprint(f) == "" }
	ownsMoreNow := slices.ContainsFunc(s.Was.Owned(), wasNotWritten)
	return ownsMoreNow || len(written.Edited(s.Destination.Dialect.Read(s.Before))) > 0
}

// revert undoes an update, leaf by leaf.
func revert(s *Step, a *AppliedStep) (drifted bool) {
	dialect := s.Destination.Dialect
	found, former := dialect.Read(s.Before), dialect.Read(a.Before)
	s.After = s.Before
	if written := a.Ledger.Now.Fingerprint(adapters.Connection); written != former.Fingerprint(adapters.Connection) {
		// Leaves of two transports make no entry, and a login must not follow the URL to another origin.
		whole, remarks := adapters.Merge(found, former, []adapters.Field{adapters.Connection})
		if len(remarks) > 0 || !found.SameTransport(former) {
			s.After, s.Remarks = whole, remarks
			drifted = a.Ledger.Now != nil && found.Fingerprint(adapters.Connection) != written
		}
	}
	for _, leaf := range a.Wrote {
		old := a.Before.Get(leaf.Path...)
		drifted = drifted || !leaf.In(s.Before) && !old.Equal(s.Before.Get(leaf.Path...))
		s.After = s.After.With(leaf.Path, old)
	}
	if !isAsLeft(s.Was, a.Ledger.Now) {
		s.Now = recordAfterRevert(s.Was, a.Ledger.Was, found, dialect.Read(s.After))
	}
	return drifted
}

// recordAfterRevert is for undoing an apply that is not the entry's latest. It adjusts the latest record to
// the reverted entry, so that the rollback does not look like a hand edit. earliest is the record from before the
// undone apply.
func recordAfterRevert(latest, earliest *ledger.Record, found, reverted *adapters.Entry) *ledger.Record {
	if latest == nil {
		return nil
	}
	adjusted := *latest
	adjusted.Fields = slices.Clone(latest.Fields)
	for i, field := range adjusted.Fields {
		if found.HasFingerprint(field.Name, field.Fingerprint) { // a hand edit stays one
			adjusted.Fields[i].Fingerprint = reverted.Fingerprint(field.Name)
		}
	}
	if earliest == nil {
		return &adjusted
	}
	adjusted.Sensitive = slices.Concat(latest.Sensitive, earliest.Sensitive)
	for _, field := range earliest.Fields {
		if adjusted.Fingerprint(field.Name) == "" && !found.Same(reverted, field.Name) {
			adjusted.Fields = append(adjusted.Fields, field)
		}
	}
	return &adjusted
}

// renameBack moves the step to the entry's former name. It is false if that is taken.
func (u *undoer) renameBack(s *Step, a *AppliedStep, file *snapshot.File) bool {
	s.Name = a.From
	taken, _ := file.Entry(s.Destination.Map, s.Name) // its map was read already
	if taken.Exists() {
		if s.Before.Exists() || !taken.Equal(a.Before) {
			u.report(s, diag.Errorf(diag.Conflict, "the entry cannot be renamed back, since %q is in use", a.From).
				Next("roll back the later applies first, or remove that entry"))
		}
		return false
	}
	if s.Before.Exists() {
		s.From = a.Slot.Name
	}
	if a.Ledger.Was != nil {
		s.Server = a.Ledger.Was.Server
	}
	if s.Now != nil {
		renamed := *s.Now
		renamed.Name, renamed.Server = s.Name, s.Server
		s.Now = &renamed
	}
	return true
}

// secretsIn finds the inline secrets on record, and the strings that they replaced: most likely, former values.
func secretsIn(s *Step, a *AppliedStep) []string {
	was, now := a.Ledger.Was, a.Ledger.Now
	secrets := slices.Concat(s.Was.SecretsIn(s.Before), now.SecretsIn(s.Before), was.SecretsIn(s.After))
	for _, leaf := range tree.Diff(s.Before, s.After) {
		written := s.Before.Get(leaf.Path...)
		if len(now.SecretsIn(written)) == 0 {
			continue
		}
		kept := slices.Collect(written.Strings())
		for text := range leaf.Value.Strings() {
			if text != "" && !slices.Contains(kept, text) {
				secrets = append(secrets, text)
			}
		}
	}
	return secrets
}

func (u *undoer) flag(s *Step, drifted bool, opened snapshot.Opened) {
	if opened.File.Content.HardLinked {
		s.Flag = hardLinkWarning.Code
		u.reportOnce(s.File(), hardLinkWarning.For(s.Client(), "").In(s.File()))
	}
	switch {
	case drifted:
		s.Flag = diag.Drift
		warning := diag.Warningf(s.Flag, "the entry has changed since apply %d, and this %s would undo that too",
			u.plan.Undoes, s.Action)
		u.report(s, warning.Next("roll it back all the same with --force"))
	case exposesSecret(s, opened):
		s.Flag = diag.LiteralSecret
		u.report(s, diag.Warningf(s.Flag, "an inline secret would be put back into a file inside a git work tree").
			Next("write it all the same with --force"))
	}
}

func (u *undoer) report(s *Step, d diag.Diagnostic) {
	u.plan.Diagnostics = append(u.plan.Diagnostics, d.For(s.Client(), s.Server).In(s.File()))
}

func (u *undoer) reportOnce(file string, diagnostics ...diag.Diagnostic) {
	if !u.reported[file] {
		u.reported[file] = true
		u.plan.Diagnostics = append(u.plan.Diagnostics, diagnostics...)
	}
}
