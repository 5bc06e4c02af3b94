package tidy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

func aboutRenaming(server *manifest.Declared) string {
	if server.Base.Transport == spec.Stdio {
		return "The entries are renamed, and take the approvals in them along."
	}
	return "The entries are renamed, and take the approvals and logins in them along. " +
		"A client that keeps a login in the system's keychain asks for it again."
}

// twins merges the blocks that declare one server under two names. The one with the most clients stays,
// unless it is switched off.
func (t *tidier) twins() []proposal {
	servers := t.servers()
	weight := func(server *manifest.Declared) int {
		if server.Base.Disabled() {
			return 0
		}
		return len(server.Clients)
	}
	slices.SortStableFunc(servers, func(a, b *manifest.Declared) int { return cmp.Compare(weight(b), weight(a)) })
	var proposals []proposal
	candidates := map[string][]*manifest.Declared{}
	for _, server := range servers {
		line := connectionKey(normalized(server.Base))
		i := slices.IndexFunc(candidates[line], func(kept *manifest.Declared) bool { return t.areTwins(kept, server) })
		if i < 0 {
			candidates[line] = append(candidates[line], server)
			continue
		}
		proposals = append(proposals, t.merge(candidates[line][i], server))
	}
	return proposals
}

// connectionKey spares comparing each pair of servers that run one program with different variables or headers.
func connectionKey(server spec.Server) string {
	var pairs []string
	for _, pair := range slices.Concat(server.Env, server.Headers) {
		pairs = append(pairs, pair.Name+"="+pair.Value.String())
	}
	slices.Sort(pairs)
	return fmt.Sprint(draft.ProgramKey(server), server.Cwd, pairs)
}

// areTwins reports whether one block can say all that both do, on every machine.
func (t *tidier) areTwins(kept, other *manifest.Declared) bool {
	keptShape, otherShape := draft.ShapeOf(kept), draft.ShapeOf(other)
	a, b := keptShape.Base, otherShape.Base
	switch {
	case !t.draft.IsLiteral(edit.InServer(kept.ID)) || !t.draft.IsLiteral(edit.InServer(other.ID)):
		return false
	case a.Server.Transport != b.Server.Transport || !draft.SameConnection(normalized(a.Server), normalized(b.Server)):
		return false
	case a.Server.Account() != b.Server.Account() || a.Package != b.Package:
		return false
	case !slices.Equal(a.Directories, b.Directories) || !lists.SameItems(kept.Profiles, other.Profiles):
		return false
	}
	// A client that has both may have them apart on purpose, with other tools in each, say.
	for _, client := range other.Clients {
		a, b := keptShape.For(client), otherShape.For(client)
		isSame := draft.Same(normalized(a.Server), normalized(b.Server)) && slices.Equal(a.Directories, b.Directories)
		if slices.Contains(kept.Clients, client) && (!isSame || t.options.DependsOnName(client, b.Name) != "") {
			return false
		}
	}
	return true
}

func (t *tidier) merge(kept, other *manifest.Declared) proposal {
	shape := draft.ShapeOf(kept)
	reason := "They are one server under two names. " + aboutRenaming(kept)
	for _, client := range other.Clients {
		if slices.Contains(kept.Clients, client) {
			continue
		}
		wanted := draft.ShapeOf(other).For(client)
		if why := t.whyNameStays(wanted, kept.ID); why != "" {
			reason += fmt.Sprintf(" In %s it stays %s, since %s.", client, wanted.Name, why)
		} else {
			wanted.Name = kept.ID
		}
		shape.Put(wanted)
	}
	if draft.ShapeOf(other).Base.Bridge {
		shape = withBridge(shape)
	}
	p := proposal{summary: fmt.Sprintf("Merge %s into %s", other.ID, kept.ID), reason: reason, patch: &draft.Patch{}}
	patch := &draft.Patch{}
	if !t.draft.Reshape(patch, kept, inOneSpelling(shape)) || !t.uniteClients(patch, kept, other) {
		return p
	}
	former := lists.Union(kept.RenamedFrom, append([]string{other.ID}, other.RenamedFrom...))
	if len(former) == 1 {
		patch.Set(edit.InServer(kept.ID), "renamed_from", edit.String(former[0]))
	} else {
		patch.Set(edit.InServer(kept.ID), "renamed_from", edit.Strings(former))
	}
	t.draft.MergeAway(patch, edit.InServer(other.ID), edit.InServer(kept.ID))
	p.patch = patch
	return p
}

// uniteClients reports false if the clients of both cannot be written as one list.
func (t *tidier) uniteClients(patch *draft.Patch, kept, other *manifest.Declared) bool {
	scope := edit.InServer(kept.ID)
	all := lists.Union(kept.Clients, other.Clients)
	defaults := t.draft.Manifest.Defaults
	isDefault := lists.SameItems(all, defaults)
	followsComputed := !t.hasLiteralDefaults() && (!kept.NamesClients || !other.NamesClients)
	switch {
	case followsComputed && !isDefault:
		return false
	case isDefault && (followsComputed || t.hasLiteralDefaults()):
		patch.Set(scope, "clients", "")
	case len(all) > len(kept.Clients):
		patch.Set(scope, "clients", edit.Strings(all))
	}
	return true
}

// whyNameStays says why an entry cannot be renamed, or is "".
func (t *tidier) whyNameStays(wanted manifest.Wanted, id string) string {
	if rule := t.options.RefusesName(wanted.Client, id); rule != "" {
		return fmt.Sprintf("%s refuses the name %s", wanted.Client, id)
	}
	if file := t.options.DependsOnName(wanted.Client, wanted.Name); file != "" {
		return file + " has permissions or a login under that name"
	}
	return ""
}

// names gives a server its ID as its name in every client.
func (t *tidier) names() []proposal {
	type place struct{ client, name string }
	taken := map[place]bool{}
	for _, server := range t.servers() {
		for _, variant := range server.Variants {
			taken[place{client: variant.Client, name: variant.Name}] = true
		}
	}
	var proposals []proposal
	for _, server := range t.servers() {
		shape := draft.ShapeOf(server)
		var renamed []string
		for i, wanted := range shape.Clients {
			// A server for some directories has another's name on purpose, to take its place there.
			isFree := !taken[place{client: wanted.Client, name: server.ID}] && wanted.Directories == nil
			if wanted.Name != server.ID && isFree && t.whyNameStays(wanted, server.ID) == "" {
				shape.Clients[i].Name = server.ID
				renamed = append(renamed, fmt.Sprintf("%q in %s", wanted.Name, wanted.Client))
			}
		}
		if renamed == nil {
			continue
		}
		proposals = append(proposals, proposal{
			summary: "Use the name " + server.ID + " in every client",
			reason:  "It is called " + strings.Join(renamed, " and ") + ". " + aboutRenaming(server),
			patch:   t.reshaped(server, shape),
		})
	}
	return proposals
}
