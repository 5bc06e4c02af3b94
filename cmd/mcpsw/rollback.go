package main

import (
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/plan"
)

type rollbackCmd struct {
	Number  *int     `arg:"" optional:"" name:"n" help:"The apply's number in the history. Default: the latest."`
	Client  []string `placeholder:"NAME" help:"Only these clients."`
	Exclude []string `placeholder:"NAME" help:"Leave these clients out."`
	detailFlags
	consentFlags
}

func (*rollbackCmd) Help() string {
	return `It puts back only what that apply changed, so later writes by the clients stay. It shows its plan
and asks, as apply does, and can itself be rolled back. The manifest stays as it is.

Example:

	mcpsw rollback 12`
}

type rollbackResult struct {
	Undoes int `json:"undoes"`
}

func (c *rollbackCmd) Run(s *session) error {
	past, err := workspace.FindApply(s.machine, c.Number)
	if err != nil {
		return err
	}
	proposal, err := workspace.Rollback(s.machine, past, plan.Selection{Clients: c.Client, Exclude: c.Exclude})
	if err != nil {
		return err
	}
	s.Result(rollbackResult{Undoes: past.Number})
	s.Out.Line(view.Faint, "Rollback of apply %d, made %s", past.Number, past.Time.Local().Format(time.DateTime))
	if err := s.carryOut(proposal, c.detail(), c.consentFlags); err != nil {
		return err
	}
	if proposal.Plan.HasChanges() {
		s.Out.Line(view.Faint, "The manifest is as it was. `mcpsw plan` shows what the next apply would change again.")
	}
	return nil
}
