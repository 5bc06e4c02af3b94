package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// revision is what a client's entry makes of a declared server.
type revision struct {
	draft  *draft.Draft
	keeper *draft.SecretKeeper
	entry  entry
	server *manifest.Declared
	// wanted is as the manifest has it, and written the entry that it stands for.
	wanted  manifest.Wanted
	written *adapters.Entry
	// isAsked is set when the person named the server, and so chose the client's side.
	isAsked bool

	// next is the server as it is to become.
	next spec.Server
	// newValues are the values that stand in the place of secrets.
	newValues []newValue
	// changed names what was taken, and refusals say what was not.
	changed  []string
	refusals diag.List
}

// takeEdits takes the hand edits to the entries of declared servers.
func (im *importer) takeEdits(entries []managedEntry) {
	byServer := map[string][]*revision{}
	keepers := map[string]*draft.SecretKeeper{}
	var all []*revision
	for _, managed := range entries {
		id := managed.server.ID
		if keepers[id] == nil {
			keepers[id] = im.draft.KeeperOf(id)
		}
		if r := im.revise(managed, keepers[id]); r != nil {
			byServer[id] = append(byServer[id], r)
			all = append(all, r)
		}
	}
	im.placeNewValues(all)
	for _, server := range im.draft.Manifest.Servers {
		if revisions := byServer[server.ID]; revisions != nil {
			im.write(onePerClient(revisions))
			im.conclude(revisions)
		}
	}
}

// revise compares an entry with what the manifest wants, and returns nil if there is nothing to compare.
func (im *importer) revise(managed managedEntry, keeper *draft.SecretKeeper) *revision {
	e := managed.entry
	r := &revision{
		draft: im.draft, keeper: keeper, entry: e, server: managed.server, wanted: managed.wanted,
		isAsked: im.isAsked(managed.server.ID, e.name), next: managed.wanted.Server,
	}
	r.written = im.expectedEntry(im.draft, e, managed.server.ID)
	if r.written == nil || e.isStranded() {
		return nil
	}
	if fault := e.parsed.Fault(); fault != "" {
		r.refuse("the entry is invalid: %s", fault)
		return r
	}
	if r.isAsWritten() {
		return r
	}
	found := meaningOf(e.parsed, im.draft.Machine()).server
	switch {
	case !r.isEdited(adapters.Connection):
	case r.manifestChanged() && !r.isAsked:
		r.refuse("the manifest has changed too; `mcpsw import %s` takes the client's side", r.server.ID)
	default:
		r.takeConnection(meaningOf(r.written, im.draft.Machine()).server, found)
	}
	r.takeOptions(found)
	r.takeExtra(found)
	return r
}

// isAsWritten reports whether the entry is exactly what the manifest stands for, so that there is nothing to take.
func (r *revision) isAsWritten() bool { return r.entry.parsed.Value.Equal(r.written.Value) }

// onePerClient leaves out the revisions of a client's further directories. A block cannot tell those apart,
// so an edit is taken only if all of them have it.
func onePerClient(revisions []*revision) []*revision {
	first := map[string]*revision{}
	differs := map[string]bool{}
	var kept []*revision
	for _, r := range revisions {
		client := r.entry.client
		if first[client] == nil {
			first[client] = r
			kept = append(kept, r)
		}
		differs[client] = differs[client] || !draft.Same(first[client].next, r.next)
	}
	for _, r := range revisions {
		if differs[r.entry.client] && !draft.Same(r.wanted.Server, r.next) {
			r.refuseWith("take that directory out of the server's directories and run `mcpsw import "+r.entry.name+"`",
				"only the entry for %s has it", r.draft.Machine().Abbreviate(r.entry.directory))
			r.next = r.wanted.Server
		}
	}
	return kept
}

// write puts the revisions of one server into the manifest.
func (im *importer) write(revisions []*revision) {
	if !slices.ContainsFunc(revisions, func(r *revision) bool { return !r.isAsWritten() }) {
		return
	}
	server := revisions[0].server
	changes := make([]draft.Revision, len(revisions))
	for i, r := range revisions {
		changes[i] = draft.Revision{From: r.wanted, To: r.next, Bridge: r.needsBridge()}
	}
	seesAll := !slices.ContainsFunc(server.Wanted, func(wanted manifest.Wanted) bool {
		return !im.reads(wanted.Client)
	})
	for i, revised := range revisions[0].keeper.Revise(changes, seesAll) {
		r := revisions[i]
		r.changed = append(r.changed, revised.Changed...)
		for _, attribute := range revised.Computed {
			r.refuse("%s is computed in the manifest", attribute)
		}
	}
}

// conclude reports what became of the revisions of one server, and claims the entries that the manifest now stands for.
func (im *importer) conclude(revisions []*revision) {
	taken := Taken{Server: revisions[0].server.ID}
	for _, r := range revisions {
		if len(r.changed) > 0 {
			taken.Clients = lists.AppendNew(taken.Clients, r.entry.client)
			taken.Changed = lists.AppendNew(taken.Changed, r.changed...)
			im.listLiterals(taken.Server, r.wanted.Server, r.next)
		}
		for _, refusal := range r.refusals {
			im.report(r.entry.about(refusal).For(r.entry.client, taken.Server))
		}
		isTaken := len(r.changed) > 0 || !draft.Same(r.wanted.Server, r.next)
		if r.refusals == nil && (isTaken || r.entry.record == nil || r.isEdited(adapters.Connection)) {
			im.claims = append(im.claims, claim{entry: r.entry, server: taken.Server})
		}
	}
	if taken.Clients != nil {
		im.outcome.Taken = append(im.outcome.Taken, taken)
	}
}

func (r *revision) refuse(format string, args ...any) {
	r.refuseWith("change the manifest by hand, or undo the edit with `mcpsw apply --force`", format, args...)
}

func (r *revision) refuseWith(hint, format string, args ...any) {
	refusal := diag.Warningf(diag.NotImported, "an edit was not taken: %s", fmt.Sprintf(format, args...))
	r.refusals = append(r.refusals, refusal.Next("%s", hint))
}

func (r *revision) needsBridge() bool {
	if draft.Same(r.wanted.Server, r.next) || !r.isEdited(adapters.Connection) {
		return false
	}
	return meaningOf(r.entry.parsed, r.draft.Machine()).bridged || draft.NeedsBridge(r.next, r.entry.client)
}

// isEdited reports whether a field differs because of the client's side, and not because an apply is pending.
func (r *revision) isEdited(field adapters.Field) bool {
	found := r.entry.parsed
	if found.Same(r.written, field) {
		return false
	}
	if fingerprint, isOwned := r.entry.recorded(field); isOwned {
		return !found.HasFingerprint(field, fingerprint)
	}
	if field == adapters.Connection {
		return true
	}
	// Of a field that is not on record, the entry must have a value, and the manifest none that is yet to be applied.
	blank := r.entry.readAsClient(tree.MapOf())
	return !found.Same(blank, field) && (r.entry.record == nil || r.written.Same(blank, field))
}

// manifestChanged reports whether the manifest's connection is no longer the one that was last written.
func (r *revision) manifestChanged() bool { return !r.entry.wasWrittenAs(r.written) }

func (r *revision) takeOptions(found spec.Server) {
	if r.isEdited(adapters.FieldEnabled) {
		r.next.Switch = found.Switch
	}
	startup, tool := r.isEdited(adapters.FieldStartupTimeout), r.isEdited(adapters.FieldToolTimeout)
	if r.entry.destination.Dialect.SharesTimeout() && (startup || tool) {
		startup, tool = true, true
	}
	if startup {
		r.next.StartupTimeout = found.StartupTimeout
	}
	if tool {
		r.next.ToolTimeout = found.ToolTimeout
	}
	if r.isEdited(adapters.FieldAllowTools) || r.isEdited(adapters.FieldDenyTools) {
		r.next.AllowTools, r.next.DenyTools = found.AllowTools, found.DenyTools
	}
	if slices.ContainsFunc(adapters.OAuthFields, r.isEdited) {
		r.next.OAuth = found.OAuth
	}
}

func (r *revision) takeExtra(found spec.Server) {
	for _, leaf := range slices.Concat(r.wanted.Server.Extra.Leaves(), found.Extra.Leaves()) {
		if !r.isEdited(adapters.ExtraField(leaf.Path)) {
			continue
		}
		value := r.entry.parsed.Value.Get(leaf.Path...)
		if holdsCredential(leaf.Path[len(leaf.Path)-1], value) {
			r.refuse("%s looks like a credential, which extra cannot hold", strings.Join(leaf.Path, "."))
			continue
		}
		r.next.Extra = r.next.Extra.With(leaf.Path, value)
	}
}
