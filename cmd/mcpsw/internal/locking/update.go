package locking

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

// Scope says what an update is for.
type Scope struct {
	// IDs are the servers, or nil for all.
	IDs []string
	// Upgrade resolves again what is locked already.
	Upgrade bool
}

// covers reports whether the scope includes a server.
func (s Scope) covers(id string) bool { return s.IDs == nil || slices.Contains(s.IDs, id) }

// Update is what is to become of the locks. It is planned, resolved, given its tools, and then written.
type Update struct {
	// Changes are the requests of the servers in scope, whether they change or not.
	Changes []*Change
	// Dropped are the trees that no machine needs any more.
	Dropped []Dropped
	// Notes say what is left alone.
	Notes diag.List

	locks     *Locks
	manifests Manifests
	scope     Scope
}

// Change is what becomes of one request.
type Change struct {
	Request lockfile.Request
	// Servers are the IDs of those that make the request.
	Servers []string
	// Before is the tree that they had, under this request or another. After is nil until it is resolved.
	Before, After *lockfile.Tree
	// Tools are what became of each server's tools, once they are recorded.
	Tools []ToolChanges

	lock *lockfile.Lock
	uses []use
	// kept is the tree that the lock has for this very request.
	kept *lockfile.Tree
	// undecided is set while a server has not said whether After's install scripts run.
	undecided bool
}

// succeeds reports whether the change has a tree that may be written.
func (c *Change) succeeds() bool { return c.After != nil && !c.undecided }

// Moves reports whether the servers get other packages than they had.
func (c *Change) Moves() bool {
	return c.kept == nil || c.After != nil && c.After.Digest != c.kept.Digest
}

// Dropped is a tree that leaves its lock.
type Dropped struct {
	Tree *lockfile.Tree
	// Replaced is set if its servers go on with another.
	Replaced bool

	lock *lockfile.Lock
}

// Plan finds what the locks lack and what they no longer need. It only reads.
func (l *Locks) Plan(manifests Manifests, scope Scope) *Update {
	all, notes := l.changesOf(manifests)
	u := &Update{locks: l, manifests: manifests, scope: scope}
	u.Notes = slices.DeleteFunc(notes, func(note diag.Diagnostic) bool { return !scope.covers(note.Server) })
	for _, c := range all {
		u.add(c)
	}
	for _, lock := range []*lockfile.Lock{l.Shared, l.Local} {
		for _, tree := range lock.Trees {
			u.dropUnlessNeeded(lock, tree, all)
		}
	}
	return u
}

func (u *Update) add(c *Change) {
	all := c.uses
	c.uses = nil
	for _, use := range all {
		reason := whyLeftAlone(use.server.ID, use.job, c.kept)
		if reason == "" {
			c.uses = append(c.uses, use)
			c.Servers = lists.AppendNew(c.Servers, use.server.ID)
		} else if u.scope.covers(use.server.ID) {
			u.Notes = lists.AppendNew(u.Notes, leftAlone(use.server, reason))
		}
	}
	if !slices.ContainsFunc(c.Servers, u.scope.covers) {
		return
	}
	// It was locked on a machine that could.
	if reason := c.uses[0].job.WhyLeftAlone(); reason != "" && u.scope.Upgrade {
		c.leaveAlone(u, reason)
		return
	}
	c.Before = c.kept
	if c.kept != nil && !u.scope.Upgrade {
		u.settle(c, c.kept)
	}
	if c.kept == nil {
		c.Before = u.formerTree(c)
	}
	u.Changes = append(u.Changes, c)
}

func (c *Change) leaveAlone(u *Update, reason string) {
	for _, use := range c.uses {
		u.Notes = lists.AppendNew(u.Notes, leftAlone(use.server, reason))
	}
}

// formerTree is the one that the change's servers had for the same package, at another version or from elsewhere.
func (u *Update) formerTree(c *Change) *lockfile.Tree {
	asked := c.uses[0].job.Line.Packages[0]
	for _, tree := range c.lock.Trees {
		hadIt := slices.ContainsFunc(u.currentIDs(c.lock, tree.Servers), func(id string) bool {
			return slices.Contains(c.Servers, id)
		})
		if hadIt && tree.Request.Kind == c.Request.Kind && tree.IsOf(asked) {
			return tree
		}
	}
	return nil
}

func (u *Update) manifestOf(lock *lockfile.Lock) *manifest.Manifest {
	if lock == u.locks.Local {
		return u.manifests.Whole
	}
	return u.manifests.Shared
}

// currentIDs follows renames, and leaves out the servers that are gone.
func (u *Update) currentIDs(lock *lockfile.Lock, ids []string) []string {
	var current []string
	for _, id := range ids {
		if server := declaredAs(u.manifestOf(lock), id); server != nil {
			current = lists.AppendNew(current, server.ID)
		}
	}
	return current
}

// serversElsewhere lists those of a tree's servers that may ask for it on another machine, whatever they ask for here.
func (u *Update) serversElsewhere(lock *lockfile.Lock, tree *lockfile.Tree) []string {
	return slices.DeleteFunc(u.currentIDs(lock, tree.Servers), func(id string) bool {
		server := declaredAs(u.manifestOf(lock), id)
		return !slices.ContainsFunc(server.Variants, func(w manifest.Wanted) bool {
			mayDiffer := server.Computed || tree.Request.Origin != "" && u.locks.lacksDirectory(w)
			return mayDiffer && !w.Package.Unlocked
		})
	})
}

// lacksDirectory reports whether this machine cannot see the .npmrc that a server may have in its directory.
func (l *Locks) lacksDirectory(wanted manifest.Wanted) bool {
	job, _ := l.jobOf(wanted)
	isMissing := func(dir string) bool { return dir != "" && !disk.Exists(dir) }
	return isMissing(job.Dir()) || slices.ContainsFunc(wanted.Directories, isMissing)
}

// settle makes a tree the change's outcome, with its servers and what is on record of their tools.
func (u *Update) settle(c *Change, tree *lockfile.Tree) {
	after := *tree
	after.Servers = slices.Clone(c.Servers)
	if c.kept != nil {
		after.Servers = lists.AppendNew(after.Servers, u.serversElsewhere(c.lock, c.kept)...)
	}
	slices.Sort(after.Servers)
	var snapshots []lockfile.Snapshot
	if c.kept != nil && c.kept.Digest == tree.Digest {
		for _, snapshot := range c.kept.Snapshots() {
			server := declaredAs(u.manifestOf(c.lock), snapshot.Server)
			if server != nil && slices.Contains(after.Servers, server.ID) {
				snapshot.Server = server.ID
				snapshots = append(snapshots, snapshot)
			}
		}
	}
	after.SetSnapshots(snapshots)
	c.After = &after
}

func (u *Update) dropUnlessNeeded(lock *lockfile.Lock, tree *lockfile.Tree, all []*Change) {
	isAskedFor := slices.ContainsFunc(all, func(c *Change) bool { return c.kept == tree })
	isInScope := u.scope.IDs == nil || slices.ContainsFunc(u.currentIDs(lock, tree.Servers), u.scope.covers)
	if isAskedFor || !isInScope || len(u.serversElsewhere(lock, tree)) > 0 {
		return
	}
	replaced := slices.ContainsFunc(u.Changes, func(c *Change) bool { return c.Before == tree })
	u.Dropped = append(u.Dropped, Dropped{Tree: tree, Replaced: replaced, lock: lock})
}

// Pending reports whether a server's packages change, or a tree is dropped.
func (u *Update) Pending() bool {
	return len(u.Dropped) > 0 || slices.ContainsFunc(u.Changes, (*Change).Moves)
}

// AddsFirstTree reports whether the shared lock, which had none, gets a tree that only mcpsw can start.
func (u *Update) AddsFirstTree() bool {
	needsStore := func(tree *lockfile.Tree) bool { return tree.Request.Kind != launcher.Image }
	addsOne := func(c *Change) bool { return c.lock == u.locks.Shared && c.succeeds() && needsStore(c.After) }
	return !slices.ContainsFunc(u.locks.Shared.Trees, needsStore) && slices.ContainsFunc(u.Changes, addsOne)
}
