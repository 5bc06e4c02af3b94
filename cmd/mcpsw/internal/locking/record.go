package locking

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/jobs"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// ListTools starts a server and returns its tools. A timeout of zero is the usual one.
type ListTools func(ctx context.Context, server launch.Connection, timeout time.Duration) ([]wire.Object, error)

// pullTimeout leaves time to fetch an image.
const pullTimeout = 5 * time.Minute

// unrecorded lists the uses of a change whose tools nobody has tried to record. Naming a server records anew.
func (u *Update) unrecorded(c *Change) []use {
	if !c.succeeds() || u.scope.Upgrade && !c.Moves() {
		return nil
	}
	var uses []use
	for _, candidate := range c.uses {
		snapshot := c.After.Snapshot(candidate.server.ID, candidate.invocation)
		isDue := snapshot == nil || slices.Contains(u.scope.IDs, candidate.server.ID)
		isListed := slices.ContainsFunc(uses, func(listed use) bool {
			return listed.server == candidate.server && listed.invocation == candidate.invocation
		})
		if candidate.runsHere && isDue && !isListed {
			uses = append(uses, candidate)
		}
	}
	return uses
}

// ServersToStart lists the servers that RecordTools will start.
func (u *Update) ServersToStart() []string {
	var ids []string
	for _, c := range u.Changes {
		for _, use := range u.unrecorded(c) {
			ids = lists.AppendNew(ids, use.server.ID)
		}
	}
	return ids
}

// RecordTools installs and starts the new trees, side by side, and compares their tools with those on record.
func (u *Update) RecordTools(ctx context.Context, list ListTools, progress jobs.Progress) diag.List {
	type recording struct {
		change   *Change
		problems diag.List
	}
	var recordings []*recording
	for _, c := range u.Changes {
		if len(u.unrecorded(c)) > 0 {
			recordings = append(recordings, &recording{change: c})
		}
	}
	label := func(r *recording) string { return r.change.Request.String() }
	pool := jobs.Pool[*recording]{AtOnce: jobs.Installs, Progress: progress, Label: label}
	pool.Run(recordings, func(r *recording) {
		for _, use := range u.unrecorded(r.change) {
			for _, problem := range u.record(ctx, r.change, use, list) {
				r.problems = append(r.problems, problem.For("", use.server.ID).At(use.server.Place))
			}
		}
	})
	if ctx.Err() != nil {
		problem := diag.Errorf(diag.Interrupted, "interrupted, so the lock is as it was")
		return diag.List{problem.Next("run the command again")}
	}
	var problems diag.List
	for _, r := range recordings {
		problems = lists.AppendNew(problems, r.problems...)
	}
	return problems
}

func (u *Update) record(ctx context.Context, c *Change, use use, list ListTools) diag.List {
	id := use.server.ID
	job := use.job
	job.Server = serverFromTree(c.After, job, use.wanted.Package)
	if job.Server.Locked() {
		if err := packages.OpenStore(job.Machine).InstallFor(ctx, job, c.After, c.lock.Dir); err != nil {
			problem := diag.From(err)[0]
			// A new tree that cannot be installed would stop every apply, so it must not replace a working launcher.
			if !c.Moves() || packages.IsForOtherPlatform(err) {
				problem.Severity = diag.Warning
			}
			return diag.List{problem}
		}
	}
	tools, err := u.toolsOf(ctx, job, list)
	snapshot := lockfile.Snapshot{Server: id, Invocation: use.invocation, Tools: tools}
	if err == nil && hasAccount(use.job, u.manifests.Whole) {
		snapshot.Tools = fingerprinted(tools)
	}
	// What is on record outlasts an attempt that fails.
	if err == nil || c.After.Snapshot(id, use.invocation) == nil {
		c.After.Record(snapshot)
	}
	if err != nil {
		note := diag.Notef(diag.ServerDoubtful, "the tools of %s are not recorded: %s", id, diag.From(err)[0].Message).
			Next("`mcpsw lock %s` tries again", id)
		if c.Before != nil && c.Moves() && len(c.denyingUses(id)) > 0 {
			note.Severity = diag.Warning
			note.Hint = "its deny_tools may no longer cover what it did: check with `mcpsw tools " + id + "`"
		}
		return diag.List{note}
	}
	before, known := u.formerTools(ctx, c, use, list)
	if !known {
		c.Tools = append(c.Tools, ToolChanges{Server: id, Count: len(tools)})
		return nil
	}
	changes := compareTools(id, before, tools)
	c.Tools = append(c.Tools, changes)
	return c.warnOfUnhiddenTools(changes)
}

// toolsOf starts a server, and returns its tools unless they tell of this machine or hold a secret.
func (u *Update) toolsOf(ctx context.Context, job packages.Job, list ListTools) ([]lockfile.Tool, error) {
	conn, err := packages.Prepare(ctx, job.Server, job.Machine, job.Reveal)
	if err != nil {
		return nil, err
	}
	conn.Dir = cmp.Or(job.Dir(), conn.Dir)
	timeout := job.Server.StartupTimeout
	if job.Line.Kind == launcher.Image {
		timeout = max(timeout, pullTimeout)
	}
	listed, err := list(ctx, conn, timeout)
	if err != nil {
		return nil, err
	}
	tools := definitionsOf(listed)
	if isPersonal(tools, conn, u.manifests.Whole, job.Machine) {
		return nil, errors.New("they tell of this machine or account")
	}
	return tools, nil
}

// formerTools returns the tools that a server had before the change. If they are not on record in full but the former
// tree is installed, that is asked.
func (u *Update) formerTools(ctx context.Context, c *Change, use use, list ListTools) ([]lockfile.Tool, bool) {
	if c.Before == nil {
		return nil, false
	}
	var recorded []lockfile.Tool
	for _, id := range append([]string{use.server.ID}, use.server.RenamedFrom...) {
		if snapshot := c.Before.Snapshot(id, use.invocation); snapshot != nil && recorded == nil {
			recorded = snapshot.Tools
		}
	}
	job := use.job
	job.Server = serverFromTree(c.Before, job, use.wanted.Package)
	isIncomplete := recorded == nil || isFingerprinted(recorded)
	if isIncomplete && c.Moves() && job.Server.Locked() && packages.OpenStore(job.Machine).Ready(job) {
		if tools, err := u.toolsOf(ctx, job, list); err == nil {
			return tools, true
		}
	}
	// The manifest knows the names that matter most, should they be gone.
	var filtered []lockfile.Tool
	for _, name := range slices.Concat(job.Server.DenyTools, job.Server.AllowTools) {
		filtered = append(filtered, lockfile.Tool{"name": name})
	}
	return unfingerprinted(recorded, filtered), recorded != nil
}

// denyingUses lists the ways in which a server is started with deny_tools.
func (c *Change) denyingUses(id string) []spec.Server {
	var servers []spec.Server
	for _, use := range c.uses {
		if use.server.ID == id && len(use.job.Server.DenyTools) > 0 {
			servers = append(servers, use.job.Server)
		}
	}
	return servers
}

// warnOfUnhiddenTools warns of the new tools that a server's deny_tools lets through, first of those that look like a
// hidden one under another name.
func (c *Change) warnOfUnhiddenTools(changes ToolChanges) diag.List {
	var warnings diag.List
	var others []string
	id := changes.Server
	for _, server := range c.denyingUses(id) {
		for _, name := range changes.Added {
			if !server.Filter().Permits(name) {
				continue
			}
			former := slices.IndexFunc(changes.Removed, func(gone string) bool {
				isAlike := strings.Contains(name, gone) || strings.Contains(gone, name)
				return isAlike && spec.Covers(server.DenyTools, gone)
			})
			if former < 0 {
				others = lists.AppendNew(others, name)
				continue
			}
			warning := diag.Warningf(diag.ToolsChanged, "%s seems to have become %s, which deny_tools does not hide",
				changes.Removed[former], name)
			warnings = lists.AppendNew(warnings, warning.Next("to hide it: `mcpsw disable %s --tool %s`", id, name))
		}
	}
	if len(others) == 0 {
		return warnings
	}
	warning := diag.Warningf(diag.ToolsChanged, "deny_tools does not hide the new %s", strings.Join(others, ", "))
	return append(warnings, warning.Next("to hide one: `mcpsw disable %s --tool NAME`", id))
}
