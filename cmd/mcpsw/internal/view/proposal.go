package view

import (
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

// Detail says how much of a plan is shown.
type Detail struct {
	// Summary leaves out the diffs, and under --json the entries.
	Summary     bool
	ShowSecrets bool
}

// ShowPlan prints a proposal with its diagnostics, and fails if it cannot be applied.
func (c *Console) ShowPlan(proposal *workspace.Proposal, detail Detail) error {
	p := proposal.Plan
	if c.JSON() {
		c.document.manifest = p.Manifest
		c.document.plan.Changes = changesOf(p, proposal.Backups, detail)
		c.document.plan.Installs = installsOf(proposal)
		return c.Report(p.Diagnostics...)
	}
	c.Out.Line(Faint, "Manifest: %s", c.Out.Path(p.Manifest))
	c.Out.End()
	if !detail.Summary {
		c.Out.diffs(p, proposal.Backups, detail)
	}
	err := c.Report(p.Diagnostics...)
	if len(p.Diagnostics) > 0 {
		c.Msg.End()
		c.Flush()
	}
	c.Out.installs(proposal)
	if !p.HasChanges() {
		if proposal.HasChanges() {
			c.Out.Line(Bold, "Plan: %s to install.", Count(len(proposal.Installs()), "package"))
		} else if !p.Diagnostics.Has(diag.Error) {
			c.Out.Line(Green, "No changes.")
		}
		return err
	}
	c.Out.summary(p)
	if detail.Summary {
		c.Out.sideEffects(p, proposal.Backups)
	}
	c.Out.End()
	c.Out.Line(Bold, "Plan: %s.", tallyOf(p).planned())
	if p.Diagnostics.Has(diag.Error) {
		// The error may have left the screen, and the tally reads like a success.
		c.Out.Line(Red, "An error stands in the way of this plan, so nothing was written.")
	}
	return err
}

// ShowOutcome says what a commit did, and which clients to restart.
func (c *Console) ShowOutcome(proposal *workspace.Proposal, outcome workspace.Outcome) error {
	p := proposal.Plan
	c.document.plan.Restart = append([]string{}, outcome.Changed...)
	if p.HasChanges() {
		c.Out.Line(Green+Bold, "Applied: %s.", tallyOf(p).done())
		c.Out.adviseRestart(outcome)
	} else if proposal.HasChanges() {
		c.Out.Line(Green+Bold, "Installed %s.", Count(len(proposal.Installs()), "package"))
	}
	return c.Report(outcome.Warnings...)
}

func (p *Printer) adviseRestart(outcome workspace.Outcome) {
	if len(outcome.Restart) > 0 {
		p.Line(Plain, "Restart %s to use the changes.", Join(outcome.Restart))
	}
	if len(outcome.Reloading) > 0 {
		p.Line(Plain, "No restart is needed for %s.", Join(outcome.Reloading))
	}
	if len(outcome.Overwriting) > 0 {
		p.Line(Plain, "A running %s can save its own copy over the file: quit it fully, and apply again if it did.",
			Join(outcome.Overwriting))
	}
}
