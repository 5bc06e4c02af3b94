package workspace

import (
	"context"
	"iter"
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/plan"
)

// DueLogins names the logins without which a bridge of the plan cannot work. It contacts nobody and runs no command.
func DueLogins(p *plan.Plan, machine host.Machine) diag.List {
	var due diag.List
	named := map[string]bool{}
	for step := range signedOut(p, machine) {
		if !named[step.Server] {
			named[step.Server] = true
			due = append(due, Remote{ID: step.Server}.Reminder(diag.Note))
		}
	}
	return due
}

// signedOut yields the steps that leave a bridge which lacks its sign-in.
func signedOut(p *plan.Plan, machine host.Machine) iter.Seq[*plan.Step] {
	machine.Project = p.Project
	return func(yield func(*plan.Step) bool) {
		isDue := map[string]bool{}
		for i := range p.Steps {
			step := &p.Steps[i]
			if step.Route != adapters.Bridge || !step.After.Exists() {
				continue
			}
			server, _ := step.Destination.Dialect.Read(step.After).Server()
			if !oauth.Applies(server) || server.Disabled() {
				continue
			}
			key := step.Server + signInTerms(server)
			if _, checked := isDue[key]; !checked {
				isDue[key] = lacksSignIn(step, server, machine)
			}
			if isDue[key] && !yield(step) {
				return
			}
		}
	}
}

func lacksSignIn(step *plan.Step, server spec.Server, machine host.Machine) bool {
	remote := Remote{ID: step.Server, Server: server, Bridged: []string{step.Client()}, machine: machine}
	runsCommand := func(part spec.Part) bool { return part.Ref != nil && part.Ref.Kind == spec.FromCommand }
	var status oauth.Status
	if !slices.ContainsFunc(server.URL, runsCommand) {
		status, _ = remote.Status(context.Background()) // The bridge and doctor tell of such faults.
	} else if step.Action == plan.Create {
		status.State = oauth.SignedOut
	}
	return remote.IsDue(status)
}
