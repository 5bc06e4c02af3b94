package locking

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/jobs"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

// Resolver asks the registries. It remembers their answers, so that an update can be planned again at no cost once a
// person has decided about scripts.
type Resolver struct {
	// Progress is told of each step, and by one goroutine at a time.
	Progress jobs.Progress

	answers sync.Map
}

type question struct {
	request string
	rules   packages.Rules
}

type answer struct {
	resolved packages.Resolved
	err      error
}

// Decision is one about install scripts that a server has yet to make.
type Decision struct {
	Server *manifest.Declared
	// Packages are those that have scripts, or must be built.
	Packages []string
	// Needed is set if the packages cannot be installed without.
	Needed bool
}

// Problem is the error for a decision that nobody has made.
func (d Decision) Problem() diag.Diagnostic {
	names := strings.Join(d.Packages, ", ")
	problem := diag.Errorf(diag.PackageFailed, "%s needs packages with install scripts: %s", d.Server.ID, names).
		Next("set install_scripts on the server: true runs them, false installs without")
	if d.Needed {
		problem = diag.Errorf(diag.PackageFailed, "%s needs packages that must be built from source: %s",
			d.Server.ID, names).
			Next("set install_scripts = true on the server to let their code run, or lock = false")
	}
	return problem.For("", d.Server.ID).At(d.Server.Place)
}

// Resolve gives each change that needs it a new tree, side by side. One that meets an error or lacks a decision
// will not be written.
func (r *Resolver) Resolve(ctx context.Context, u *Update) ([]Decision, diag.List) {
	open := lists.Keep(u.Changes, func(c *Change) bool { return c.After == nil })
	label := func(c *Change) string { return c.Request.String() }
	pool := jobs.Pool[*Change]{AtOnce: jobs.Installs, Progress: r.Progress, Label: label}
	pool.Run(open, func(c *Change) {
		if _, known := r.answers.Load(c.question()); !known {
			resolved, err := packages.Resolve(ctx, c.uses[0].job, c.rules())
			r.answers.Store(c.question(), answer{resolved: resolved, err: err})
		}
	})
	var decisions []Decision
	var problems diag.List
	for _, c := range slices.Clone(u.Changes) {
		a := answer{resolved: packages.Resolved{Tree: c.After}}
		if stored, ok := r.answers.Load(c.question()); ok && c.After == nil {
			a = stored.(answer)
		}
		lacking, found := u.takeAnswer(c, a)
		decisions = append(decisions, lacking...)
		for _, problem := range found {
			problems = append(problems, problem.For("", c.Servers[0]).At(c.uses[0].server.Place))
		}
	}
	// A server whose new tree has failed keeps its old one.
	u.Dropped = slices.DeleteFunc(u.Dropped, func(dropped Dropped) bool {
		return slices.ContainsFunc(u.Changes, func(c *Change) bool { return c.Before == dropped.Tree && !c.succeeds() })
	})
	return decisions, problems
}

func (c *Change) question() question { return question{request: c.Request.Name(), rules: c.rules()} }

// rules are the strictest of the uses'.
func (c *Change) rules() packages.Rules {
	rules := packages.Rules{MayBuild: true}
	for _, use := range c.uses {
		rules.MinReleaseAge = max(rules.MinReleaseAge, use.wanted.Package.MinReleaseAge)
		rules.MayBuild = rules.MayBuild && use.wanted.Package.InstallScripts == manifest.RunScripts
	}
	rules.MayBuild = rules.MayBuild && c.uses[0].job.MayNeedBuilding()
	return rules
}

// takeAnswer puts an answer into the update.
func (u *Update) takeAnswer(c *Change, a answer) ([]Decision, diag.List) {
	if alone, ok := errors.AsType[packages.LeftAlone](a.err); ok {
		c.leaveAlone(u, alone.Reason)
		u.Changes = slices.DeleteFunc(u.Changes, func(other *Change) bool { return other == c })
		return nil, nil
	}
	if unbuilt, ok := errors.AsType[packages.NeedsBuilding](a.err); ok {
		return c.missingDecisions(unbuilt.Packages, true), nil
	}
	if a.err != nil {
		return nil, diag.From(a.err)
	}
	tree := a.resolved.Tree
	u.settle(c, tree)
	var lacking []Decision
	if scripts := tree.Scripts(); len(scripts) > 0 {
		lacking = c.missingDecisions(namesWithVersions(scripts), tree.NeedsBuilding())
	}
	c.undecided = len(lacking) > 0
	if len(a.resolved.Undated) == 0 {
		return lacking, nil
	}
	warning := diag.Warningf(diag.ReleaseUndated, "the registry gives no dates for %s, so their age is unknown",
		strings.Join(a.resolved.Undated, ", "))
	return lacking, diag.List{warning.Next(`min_release_age = "0s" on the server silences this`)}
}

func namesWithVersions(list []lockfile.Package) []string {
	var all []string
	for _, p := range list {
		all = lists.AppendNew(all, p.String())
	}
	return all
}

// missingDecisions lists the servers of a change whose install_scripts does not allow for those packages.
func (c *Change) missingDecisions(names []string, needed bool) []Decision {
	var decisions []Decision
	for _, use := range c.uses {
		said := use.wanted.Package.InstallScripts
		isListed := slices.ContainsFunc(decisions, func(d Decision) bool { return d.Server.ID == use.server.ID })
		if !isListed && (said == manifest.ScriptsUndecided || needed && said == manifest.SkipScripts) {
			decisions = append(decisions, Decision{Server: use.server, Packages: names, Needed: needed})
		}
	}
	return decisions
}

// RiskyServers lists the servers whose settings let resolving alone run code or read a secret.
func (u *Update) RiskyServers() []string {
	var ids []string
	for _, c := range u.Changes {
		if c.After == nil && (c.uses[0].job.HasRiskySettings() || c.rules().MayBuild) {
			ids = lists.AppendNew(ids, c.uses[0].server.ID)
		}
	}
	return ids
}
