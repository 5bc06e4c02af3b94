package workspace

import (
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/doctor"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/plan"
)

// Checkup is what doctor is to try.
type Checkup struct {
	Subjects []*doctor.Subject
	Options  doctor.Options
	// Diagnostics say what is known to be wrong before anything is tried.
	Diagnostics diag.List

	applied bool
}

// Checkup finds out what the selected clients would run. It starts nothing.
func (w *Workspace) Checkup(typed plan.Selection) (*Checkup, error) {
	selection, err := w.Select(typed)
	if err != nil {
		return nil, err
	}
	applied, err := w.Applied()
	if err != nil {
		return nil, err
	}
	// A name may be that of an unmanaged server in any client.
	allClients := len(typed.Servers) > 0
	in, err := w.readInput(run{manifest: w.Manifest, selection: selection, allClients: allClients, reveal: w.Reveal})
	if err != nil {
		return nil, err
	}
	p := plan.Make(in)
	subjects, err := doctor.Subjects(doctor.Findings{
		Manifest:  in.Manifest,
		Snapshot:  in.Snapshot,
		Plan:      p,
		Selection: selection,
		OS:        w.Machine.OS,
	})
	if err != nil {
		return nil, err
	}
	c := &Checkup{
		Subjects: subjects,
		Options:  doctor.Options{Machine: w.Machine, Private: w.Manifest.Private},
		applied:  applied,
	}
	c.Options.CheckTools = func(server, client string, tools []wire.Object) diag.List {
		return w.locks.CheckTools(w.Manifest, server, client, tools)
	}
	for _, target := range w.targets(selection) {
		if target.Selected {
			c.Options.Targets = append(c.Options.Targets, target)
		}
	}
	for _, d := range p.Diagnostics {
		// A client runs none of the servers of a file that it cannot read.
		if d.Code == diag.ConfigInvalid || d.Code == diag.Blocked && d.Severity == diag.Warning {
			c.Diagnostics = append(c.Diagnostics, d)
		}
	}
	return c, nil
}

// NeedingConsent returns the subjects that would run and that the person has not applied here.
func (c *Checkup) NeedingConsent() []*doctor.Subject {
	return lists.Drop(c.Subjects, func(s *doctor.Subject) bool {
		return s.Skip != "" || s.Origin == doctor.Declared && c.applied
	})
}

// LeaveUntried skips entries for want of consent. That is an error, since nothing is then known about them.
func (c *Checkup) LeaveUntried(subjects []*doctor.Subject) {
	for _, s := range subjects {
		s.Skip = "not tried without consent"
		refusal := diag.Errorf(diag.Usage, "the entry is not the manifest's, and there is no terminal to ask on").
			Next("read it, then pass --yes")
		c.Diagnostics = append(c.Diagnostics, refusal.For(s.ClientNames()[0], s.ID).At(s.Place))
	}
}
