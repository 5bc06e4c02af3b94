package workspace

import (
	"cmp"
	"context"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/jobs"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/locking"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/plan"
)

// NeededTree is an installation that some of a plan's entries start from.
type NeededTree struct {
	Servers []string
	// Tree is nil if neither a lock nor the store has it.
	Tree *lockfile.Tree
	// Missing is set if the commit has to install it.
	Missing bool

	job packages.Job
	// files are the clients' files that name it.
	files []string
	// isChecked is set once the store was looked at, and err is how installing ended.
	isChecked bool
	err       error
}

// RunsScripts reports whether installing the tree runs code of its packages.
func (n *NeededTree) RunsScripts() bool {
	return n.job.Server.Tree.Scripts && len(n.Tree.Scripts()) > 0
}

// Installs lists the trees that the commit installs.
func (p *Proposal) Installs() []*NeededTree {
	return lists.Keep(p.trees, func(n *NeededTree) bool { return n.Missing })
}

// HasChanges reports whether the commit changes a client's file or installs a tree.
func (p *Proposal) HasChanges() bool { return p.Plan.HasChanges() || len(p.Installs()) > 0 }

// withTrees finds the trees that the plan's entries name. It goes by the entries and not by the manifest, so that it
// serves a rollback and a saved plan too. If locks is nil, they are read should they be needed.
func (p *Proposal) withTrees(machine host.Machine, locks *locking.Locks) *Proposal {
	machine.Project = p.Plan.Project
	p.packages = packages.OpenStore(machine)
	byInstallation := map[string]*NeededTree{}
	for i := range p.Plan.Steps {
		step := &p.Plan.Steps[i]
		job, ok := lockedJob(step, machine)
		if !ok {
			continue
		}
		if locks == nil {
			// What is damaged in them counts as missing.
			locks, _ = locking.Read(cmp.Or(p.Plan.FoundAs, p.Plan.Manifest), machine, job.Reveal)
		}
		needed := byInstallation[job.Installation()]
		if needed == nil {
			needed = p.need(job, locks)
			byInstallation[job.Installation()] = needed
		}
		p.addStep(needed, step)
	}
	return p
}

// lockedJob returns the job of the entry that a step leaves in place, if that is locked.
func lockedJob(step *plan.Step, machine host.Machine) (packages.Job, bool) {
	if step.Route == adapters.Native || !step.After.Exists() {
		return packages.Job{}, false
	}
	server, _ := step.Destination.Dialect.Read(step.After).Server()
	if !server.Locked() {
		return packages.Job{}, false
	}
	machine.Project = cmp.Or(step.Destination.Directory, machine.Project)
	job, err := packages.NewJob(server, machine, launch.Resolver(context.Background(), machine))
	return job, err == nil
}

func (p *Proposal) need(job packages.Job, locks *locking.Locks) *NeededTree {
	needed := &NeededTree{job: job, Tree: locks.WithDigest(job.Server.Tree.Digest)}
	if needed.Tree == nil {
		needed.Tree = p.packages.Tree(job.Server.Tree.Digest)
	}
	p.trees = append(p.trees, needed)
	return needed
}

func (p *Proposal) addStep(needed *NeededTree, step *plan.Step) {
	needed.Servers = lists.AppendNew(needed.Servers, step.Server)
	needed.files = append(needed.files, step.File())
	// A project's trees are installed at their first start, and a server that is off needs none.
	isDue := p.Plan.Project == "" && !step.Destination.Dialect.Read(step.After).Off()
	if isDue && !needed.isChecked {
		needed.isChecked = true
		needed.Missing = !p.packages.Ready(needed.job)
	}
	step.Installs = needed.Missing
	switch {
	case needed.Tree == nil && needed.Missing:
		needed.Missing = false
		problem := diag.Errorf(diag.PackageFailed, "neither the lock nor this machine has the tree that %s would run",
			step.Server)
		if step.Action == plan.Keep {
			problem.Severity = diag.Warning
		}
		problem = problem.For(step.Client(), step.Server).Next("restore the lock as it was, or plan again")
		p.Plan.Diagnostics = append(p.Plan.Diagnostics, problem)
	case needed.Tree != nil && step.Action != plan.Keep:
		remark := "locked at " + needed.Tree.Roots[0].String()
		step.Remarks = lists.AppendNew(step.Remarks, remark)
	}
}

// installTrees readies every tree, side by side, and keeps them from being pruned until release is called.
func (p *Proposal) installTrees(ctx context.Context) (release func(), err error) {
	var holds []func()
	release = func() {
		for _, letGo := range holds {
			letGo()
		}
	}
	for _, needed := range p.trees {
		digest := needed.job.Server.Tree.Digest
		letGo, err := p.packages.Hold(digest)
		if err != nil {
			return release, err
		}
		holds = append(holds, letGo)
		if err := p.packages.KeepFor(digest, append(needed.files, p.store.HistoryDir())...); err != nil {
			return release, err
		}
		if !needed.Missing {
			p.packages.FollowNode(ctx, needed.job)
		}
	}
	installs := p.Installs()
	label := func(n *NeededTree) string { return n.Tree.Roots[0].Name }
	pool := jobs.Pool[*NeededTree]{AtOnce: jobs.Installs, Progress: p.Progress, Label: label}
	pool.Run(installs, func(n *NeededTree) {
		n.err = p.packages.Install(ctx, n.job, n.Tree)
	})
	var problems diag.List
	for _, needed := range installs {
		for _, problem := range diag.From(needed.err) {
			problems = append(problems, problem.For("", needed.Servers[0]))
		}
	}
	return release, problems.Err()
}

// pruneTrees removes from the store what nothing needs any more. A failure spoils no commit, so it is a note.
func (p *Proposal) pruneTrees() diag.List {
	var needed []string
	for _, tree := range p.trees {
		needed = append(needed, tree.job.Server.Tree.Digest)
	}
	if err := p.packages.Prune(needed); err != nil {
		note := diag.Notef(diag.ConfigIO, "cannot remove packages that are no longer needed: %v", err)
		return diag.List{note.Next("the next apply tries again")}
	}
	return nil
}
