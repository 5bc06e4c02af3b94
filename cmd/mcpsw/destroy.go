package main

import "github.com/mcpsw/mcpsw/plan"

type destroyCmd struct {
	planFlags
	consentFlags
	All bool `help:"Also remove the entries that were there before the manifest took them over."`
}

func (*destroyCmd) Help() string {
	return `It shows its plan and asks, as apply does. The manifest stays as it is.

Example:

	mcpsw destroy --client cursor`
}

func (c *destroyCmd) Run(s *session) error {
	if c.All {
		return s.converge(plan.DestroyAll, c.planFlags, c.consentFlags)
	}
	return s.converge(plan.Destroy, c.planFlags, c.consentFlags)
}
