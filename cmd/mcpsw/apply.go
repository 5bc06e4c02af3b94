package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/apply"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/plan"
	"github.com/mcpsw/mcpsw/plan/observe"
	"github.com/mcpsw/mcpsw/plan/view"
)

// consentFlags stand in for the answer at the prompt.
type consentFlags struct {
	Yes   bool `short:"y" aliases:"auto-approve" help:"Do not ask."`
	Force bool `help:"Also make the changes that are flagged, such as overwriting a hand edit."`
}

type applyCmd struct {
	planFlags
	consentFlags
}

func (*applyCmd) Help() string {
	return `It shows the plan, asks, and then changes all the files or none.

Example:

	mcpsw apply --yes`
}

func (c *applyCmd) Run(s *session) error {
	return s.converge(plan.Converge, c.planFlags, c.consentFlags)
}

// converge plans from the manifest, shows the plan, asks and commits.
func (s *session) converge(goal plan.Goal, flags planFlags, consent consentFlags) error {
	w, p, err := s.makePlan(goal, flags)
	if err != nil {
		return err
	}
	if err := s.show(p, w.seen, flags.ShowSecrets); err != nil {
		return err
	}
	if err := s.consent(p, consent); err != nil {
		return err
	}
	return s.commit(w.store, p, w.seen)
}

// consent gets a person's agreement to the plan that was shown. A flagged change needs the prompt or --force.
func (s *session) consent(p *plan.Plan, flags consentFlags) error {
	flagged, code := 0, diag.Code("")
	for step := range p.Changing() {
		if step.Flag != "" {
			flagged, code = flagged+1, step.Flag
		}
	}
	switch {
	case !p.HasChanges():
		return nil
	case flagged > 0 && !flags.Force && (flags.Yes || !s.interactive()):
		return diag.Errorf(code, "nothing was written, since the plan has %s", view.Count(flagged, "flagged change")).
			Next("make them with --force, or take what the clients have into the manifest with `mcpsw import`")
	case flags.Yes:
		return nil
	case flagged > 0:
		return s.confirm("Apply, with " + view.Count(flagged, "flagged change") + "?")
	default:
		return s.confirm("Apply?")
	}
}

// commit carries out a plan, and names the clients to restart. An interrupt undoes what was begun.
func (s *session) commit(store *apply.Store, p *plan.Plan, seen *observe.Set) error {
	s.flush()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	done, err := store.Commit(ctx, p, seen)
	if err != nil {
		return err
	}
	s.emit("restart", append([]string{}, done.Clients...))
	if p.HasChanges() {
		s.out.Line(view.Green+view.Bold, "Applied: %s.", view.Tally(p, true))
		s.adviseRestart(done.Clients)
	}
	return s.report(done.Warnings...)
}

func (s *session) adviseRestart(clients []string) {
	var restart, reloading, overwriting []string
	for _, name := range clients {
		switch c := adapters.Named(name); {
		case c != nil && c.Reloads:
			reloading = append(reloading, name)
		case c != nil && c.Overwrites:
			overwriting = append(overwriting, name)
			fallthrough
		default:
			restart = append(restart, name)
		}
	}
	advise := func(before string, names []string, after string) {
		if names != nil {
			s.out.Wrap(view.Plain, 0, 0, before+view.Join(names)+after)
		}
	}
	advise("Restart ", restart, " to use the changes.")
	advise("No restart is needed for ", reloading, ".")
	advise("A running ", overwriting, " can save its own copy over the file: quit it fully, and apply again if it did.")
}
