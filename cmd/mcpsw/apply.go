package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/plan"
)

type applyCmd struct {
	Saved string `arg:"" optional:"" name:"plan" help:"A plan saved by mcpsw plan --out. It is applied without asking."`
	planFlags
	consentFlags
}

func (*applyCmd) Help() string {
	return `It shows the plan, asks, and then changes all the files or none.

Example:

	mcpsw apply --yes`
}

func (c *applyCmd) Run(s *session) error {
	if c.Saved != "" {
		return c.runSaved(s)
	}
	return s.converge(plan.Converge, c.planFlags, c.consentFlags)
}

func (c *applyCmd) runSaved(s *session) error {
	if len(c.Client)+len(c.Exclude)+len(c.Server)+len(c.Profile) > 0 {
		return diag.Errorf(diag.Usage, "a saved plan is applied whole").
			Next("pass --client, --exclude, --server and --profile to `mcpsw plan --out`")
	}
	proposal, err := workspace.RestorePlan(s.options(c.manifestFlags), c.Saved)
	if err != nil {
		return cmp.Or(c.mistakenForPlan(s), err)
	}
	return s.carryOut(proposal, c.detail(), consentFlags{Yes: true, Force: c.Force})
}

// mistakenForPlan returns an error if the argument names a server or a client, and no file.
func (c *applyCmd) mistakenForPlan(s *session) error {
	if info, err := os.Stat(c.Saved); err == nil && !info.IsDir() {
		return nil
	}
	mistake := func(kind string) error {
		return diag.Errorf(diag.Usage, "%s is a %s, and the argument of apply is a saved plan", c.Saved, kind).
			Next("to apply only that %s: `mcpsw apply --%[1]s %s`", kind, c.Saved)
	}
	w := workspace.Glance(s.options(c.manifestFlags))
	isNamed := func(server manifest.Declared) bool { return server.ID == c.Saved }
	if slices.ContainsFunc(w.Manifest.Servers, isNamed) {
		return mistake("server")
	}
	if _, err := w.ClientNames([]string{c.Saved}); err == nil {
		return mistake("client")
	}
	return nil
}

// converge plans from the manifest, and carries the plan out.
func (s *session) converge(goal plan.Goal, flags planFlags, consent consentFlags) error {
	w, err := s.openForPlan(flags)
	if err != nil {
		return err
	}
	unserved := func() []string { return nil }
	if goal == plan.Converge {
		unserved = w.LookForUnserved(flags.selection())
	}
	proposal, err := w.Plan(goal, flags.selection())
	if err != nil {
		return err
	}
	if err := s.carryOut(proposal, flags.detail(), consent); err != nil {
		return err
	}
	s.ShowUnserved(unserved())
	return nil
}

// carryOut shows a proposal, asks and commits. An interrupt undoes what was begun.
func (s *session) carryOut(proposal *workspace.Proposal, detail view.Detail, consent consentFlags) error {
	if err := s.ShowPlan(proposal, detail); err != nil {
		return err
	}
	if err := s.consent(proposal, consent); err != nil {
		return err
	}
	s.Flush()
	ctx, stop := interruptible()
	// Giving the signals back takes several turns between threads, which the result need not wait for.
	defer func() { go stop() }()
	proposal.Progress = s.Progress("Installing")
	outcome, err := proposal.Commit(ctx)
	if err != nil {
		return err
	}
	if err := s.ShowOutcome(proposal, outcome); err != nil {
		return err
	}
	return s.Report(workspace.DueLogins(proposal.Plan, s.machine)...)
}

// consent gets a person's agreement to the plan that was shown. A flagged change needs the prompt or --force.
func (s *session) consent(proposal *workspace.Proposal, flags consentFlags) error {
	flagged := flaggedCodes(proposal.Plan)
	count := view.Count(len(flagged), "flagged change")
	switch {
	case !proposal.HasChanges():
		return nil
	case len(flagged) > 0 && !flags.Force && (flags.Yes || !s.Interactive()):
		next := "make them with --force"
		if slices.Contains(flagged, diag.Drift) || slices.Contains(flagged, diag.Conflict) {
			next += ", or take what the clients have into the manifest with `mcpsw import`"
		}
		return diag.Errorf(flagged[len(flagged)-1], "nothing was written, since the plan has %s", count).
			Next("%s", next)
	case flags.Yes:
		return nil
	case len(flagged) > 0:
		return s.Confirm("Apply, with " + count + "?")
	default:
		return s.Confirm("Apply?")
	}
}

// flaggedCodes returns the flag of each change that has one.
func flaggedCodes(p *plan.Plan) []diag.Code {
	var codes []diag.Code
	for step := range p.Changing() {
		if step.Flag != "" {
			codes = append(codes, step.Flag)
		}
	}
	return codes
}
