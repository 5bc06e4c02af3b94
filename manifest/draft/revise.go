package draft

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Revision is what a declared server is to become for one client.
type Revision struct {
	// From is as the manifest has it.
	From manifest.Wanted
	To   spec.Server
	// Bridge is set when To can reach the client only through the bridge.
	Bridge bool
}

// Revised is what became of a Revision.
type Revised struct {
	// Changed names what was written, and Computed the attributes that were left because they are expressions.
	Changed, Computed []string
}

// Revise writes the fewest changes that give each client its revision of the keeper's server, and returns the outcome
// of each. A change that all of them share goes to the server's own block, unless further clients may not want it.
func (k *SecretKeeper) Revise(revisions []Revision, coversAllClients bool) []Revised {
	d := k.draft
	r := &reviser{draft: d, server: d.Declared(k.id), coversAllClients: coversAllClients, refused: map[string]bool{}}
	for _, revision := range revisions {
		r.clients = append(r.clients, r.prepare(revision))
	}
	// Each place is chosen before anything is written, since writing changes who inherits what.
	for _, client := range r.clients {
		for _, c := range client.changes {
			client.places = append(client.places, r.placeOf(client, c))
		}
	}
	// The server's block comes first, since what a client block must say depends on it.
	outcomes := make([]Revised, len(revisions))
	for _, where := range []place{inServerBlock, byEarlierClient, inClientBlock} {
		for i, client := range r.clients {
			r.writeAll(client, where, &outcomes[i])
		}
	}
	k.declareAfter()
	return outcomes
}

// reviser puts changes into the text of one server.
type reviser struct {
	draft            *Draft
	server           *manifest.Declared
	clients          []*clientChanges
	coversAllClients bool
	// refused holds the attributes of the server's block that were left because they are expressions.
	refused map[string]bool
}

// clientChanges are the changes of one client.
type clientChanges struct {
	// block is the scope of its client block, which need not exist.
	block    edit.Scope
	from, to spec.Server
	changes  []change
	// places has the place of each change.
	places []place
}

// place says where a change is written.
type place int

const (
	inClientBlock place = iota
	inServerBlock
	// byEarlierClient is a change for the server's block that another client has too, and writes.
	byEarlierClient
)

func (client *clientChanges) has(c change) bool { return slices.ContainsFunc(client.changes, c.equal) }

func (r *reviser) prepare(revision Revision) *clientChanges {
	client := &clientChanges{
		block: r.draft.clientScope(r.server.ID, revision.From.Client),
		from:  revision.From.Server,
		to:    revision.To,
	}
	client.changes = differences(r.draft.style, client.from, client.to)
	if r.returnsToBase(client) {
		client.changes = cancelInherited(r.draft.style, client.changes, r.server.Base, client.to)
	}
	if revision.Bridge && !revision.From.Bridge {
		client.changes = append(client.changes, change{attribute: "bridge", value: edit.True})
	}
	return client
}

func (r *reviser) returnsToBase(client *clientChanges) bool {
	transport := r.server.Base.Transport
	return client.from.Transport != transport && client.to.Transport == transport
}

func (r *reviser) base() edit.Scope { return edit.InServer(r.server.ID) }

// placeOf puts a change in the server's own block if all clients have it, and else in the client's.
func (r *reviser) placeOf(client *clientChanges, c change) place {
	if !r.isShared(client, c) {
		return inClientBlock
	}
	first := slices.IndexFunc(r.clients, func(heir *clientChanges) bool { return r.inherits(heir, c) })
	if r.clients[first] == client {
		return inServerBlock
	}
	return byEarlierClient
}

// writeAll writes those changes of a client that have that place.
func (r *reviser) writeAll(client *clientChanges, where place, outcome *Revised) {
	for i, c := range client.changes {
		if client.places[i] != where {
			continue
		}
		isUnset := c.value == "" && c.inheritsNothing
		if !r.write(client, c, where) {
			outcome.Computed = append(outcome.Computed, c.attribute)
		} else if !isUnset {
			outcome.Changed = append(outcome.Changed, strings.Join(c.path(), "."))
		}
	}
}

// write reports false, and writes nothing, if the change would replace an expression.
func (r *reviser) write(client *clientChanges, c change, where place) bool {
	if where == byEarlierClient {
		return !r.refused[c.attribute]
	}
	current := r.current(client, c)
	items, isWrittenOut := current.Items()
	itemByItem := c.attribute == "args" && !c.inheritsNothing && isWrittenOut &&
		len(items) == len(client.from.Args) && len(client.to.Args) > 0
	if itemByItem && !keepsExpressions(items, client) || !itemByItem && !current.Literal() {
		r.refused[c.attribute] = r.refused[c.attribute] || where == inServerBlock
		return false
	}

	scope, value := r.base(), c.value
	if where == inClientBlock {
		scope, value = client.block, r.valueInClientBlock(client, c)
	}
	scope = c.within(scope)
	file := r.fileFor(client, c, scope)

	// The local file replaces an attribute as a whole, and a client block a list, so each starts from a copy.
	isNew := !file.Get(scope, c.attribute).Exists()
	if isNew && itemByItem {
		file.Set(scope, c.attribute, current.Source())
	} else if isNew && len(c.keys) > 0 {
		file.Set(scope, c.attribute, r.draft.main.Get(scope, c.attribute).Source())
	}
	if c.inOAuth {
		file.Ensure(scope)
	} else if c.attribute == "oauth" || c.inheritsNothing && client.to.OAuth == nil {
		file.Remove(scope.OAuth())
	}
	if itemByItem {
		r.spliceArguments(file, scope, items, client)
	} else {
		file.SetKey(scope, c.path(), value)
	}
	if file == r.draft.local {
		r.hideRemoved(scope, c)
	}
	return true
}

// current returns the expression that a change is about, as the client gets it now.
func (r *reviser) current(client *clientChanges, c change) edit.Node {
	own := r.draft.get(c.within(client.block), c.path()...)
	if own.Exists() || c.attribute == "extra" {
		return own
	}
	return r.draft.get(c.within(r.base()), c.path()...)
}

func (r *reviser) valueInClientBlock(client *clientChanges, c change) edit.Expr {
	if c.inheritsNothing && c.attribute == "type" && client.to.Transport != spec.Stdio {
		return edit.String(string(client.to.Transport))
	}
	wouldInherit := c.attribute == "oauth" || r.draft.get(c.within(r.base()), c.path()...).Exists()
	if c.value == "" && !wouldInherit {
		return ""
	}
	return c.overriding()
}

// fileFor returns the file that gets a change. What is built on this machine's value is this machine's too.
func (r *reviser) fileFor(client *clientChanges, c change, scope edit.Scope) *edit.File {
	local := r.draft.local
	isSetLocally := func(name string) bool {
		return local.Get(r.base(), name).Exists() || local.Get(client.block, name).Exists()
	}
	if local.Get(c.within(r.base()), c.attribute).Exists() {
		return local
	}
	if c.inheritsNothing && slices.ContainsFunc(connectionAttributes, isSetLocally) {
		return local
	}
	return r.draft.fileOf(scope, c.attribute)
}

// hideRemoved keeps an attribute that is gone from the local file from showing through from the manifest.
func (r *reviser) hideRemoved(scope edit.Scope, c change) {
	d := r.draft
	if d.local.Get(scope, c.attribute).Exists() || !d.main.Get(scope, c.attribute).Exists() {
		return
	}
	nothing := edit.Null
	if len(c.keys) > 0 {
		nothing = edit.Object(nil)
	}
	d.local.Set(scope, c.attribute, nothing)
}

// inherits reports whether a client gets what a change is about from the server's own block.
func (r *reviser) inherits(client *clientChanges, c change) bool {
	d := r.draft
	isSet := func(name string) bool { return d.get(client.block, name).Exists() }
	hasOwnTransport := client.from.Transport != r.server.Base.Transport
	switch {
	case c.attribute == "extra":
		return false
	case hasOwnTransport && slices.Contains(connectionAttributes, c.attribute):
		return false
	case c.inheritsNothing && slices.ContainsFunc(connectionAttributes, isSet):
		return false
	case (c.attribute == "oauth" || c.inheritsNothing) && d.has(client.block.OAuth()):
		return false
	case d.get(client.block, c.attribute).Source() == edit.Null:
		return false
	}
	return !d.get(c.within(client.block), c.path()...).Exists()
}

// isShared reports whether every client that inherits from the server's own block has this very change.
func (r *reviser) isShared(client *clientChanges, c change) bool {
	if !r.coversAllClients || !r.inherits(client, c) {
		return false
	}
	isOfConnection := c.inOAuth || c.attribute == "oauth" || slices.Contains(connectionAttributes, c.attribute)
	for _, other := range r.clients {
		// A client that returns to the base's transport is about to inherit the base as it was.
		if isOfConnection && r.returnsToBase(other) {
			return false
		}
		if !c.inheritsNothing {
			if r.inherits(other, c) && !other.has(c) {
				return false
			}
			continue
		}
		// Another transport is shared as a whole or not at all.
		if slices.ContainsFunc(client.changes, func(c change) bool { return c.inheritsNothing && !other.has(c) }) {
			return false
		}
	}
	return true
}

// keepsExpressions reports whether every computed argument is still there, or is gone with nothing in its place.
func keepsExpressions(items []edit.Node, client *clientChanges) bool {
	old, next := client.from.Args, client.to.Args
	for i, source := range Align(old, next) {
		if source >= 0 && !items[source].Literal() && !old[source].Equal(next[i]) {
			return false
		}
	}
	return true
}

// spliceArguments rewrites the arguments that differ. Those that stay in order are not touched, so they
// keep their comments.
func (r *reviser) spliceArguments(file *edit.File, scope edit.Scope, items []edit.Node, client *clientChanges) {
	old, next := client.from.Args, client.to.Args
	exprs := r.draft.style.Texts(next)
	// The list is final up to written, and has lost or kept the old items up to consumed.
	written, consumed := 0, 0
	for i, source := range Align(old, next) {
		if source < 0 || !old[source].Equal(next[i]) {
			continue
		}
		exprs[i] = items[source].Source()
		if source >= consumed {
			file.Splice(scope, "args", written, source-consumed, exprs[written:i]...)
			written, consumed = i+1, source+1
		}
	}
	file.Splice(scope, "args", written, len(old)-consumed, exprs[written:]...)
}
