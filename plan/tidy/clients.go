package tidy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

func (t *tidier) hasLiteralDefaults() bool { return t.draft.Written(nil, "clients").Literal() }

// hasOwnList reports whether a server names its clients in a list that is written out, and is for every directory.
func (t *tidier) hasOwnList(server *manifest.Declared) bool {
	scope := edit.InServer(server.ID)
	list := t.draft.Written(scope, "clients")
	return list.Exists() && list.Literal() && t.draft.IsShared(scope) && server.Variants[0].Directories == nil
}

// repeatedLists drops the lists of clients that are the default one.
func (t *tidier) repeatedLists() []proposal {
	var proposals []proposal
	for _, server := range t.servers() {
		repeats := t.hasOwnList(server) && lists.SameItems(server.Clients, t.draft.Manifest.Defaults)
		if !repeats || !t.hasLiteralDefaults() {
			continue
		}
		patch := &draft.Patch{}
		patch.Set(edit.InServer(server.ID), "clients", "")
		proposals = append(proposals, proposal{
			summary: "Drop the clients of " + server.ID,
			reason:  "They are the default ones. It also goes to those that you add to them.",
			patch:   patch,
		})
	}
	return proposals
}

// installedAsDefault makes the installed clients the default ones.
func (t *tidier) installedAsDefault() []proposal {
	m := t.draft.Manifest
	patch := &draft.Patch{}
	if m.Scope == manifest.Project {
		// A project's files must not depend on who applied last, so its list is written out.
		all := t.allNamedClients()
		if len(all) > len(m.Defaults) && t.hasLiteralDefaults() {
			patch.Set(nil, "clients", edit.Strings(all))
		}
		return []proposal{{
			summary: "Make all clients the default ones",
			reason:  "They are those that the manifest names, and those that are installed here.",
			patch:   patch,
		}}
	}
	here := cmp.Or(strings.Join(t.options.Installed, ", "), "none yet")
	reason := "On each machine, that is whichever it has; here " + here + "."
	if t.hasLiteralDefaults() {
		patch.Set(nil, "clients", t.installedExpression())
		patch.Set(nil, "only_installed", "")
		reason += t.aboutFollowers()
	}
	if !t.draft.Written(nil, "bridge").Exists() {
		patch.Set(nil, "bridge", edit.True)
		t.dropOwnBridges(patch)
		reason += " A client that cannot reach a server or hide its tools does so through mcpsw bridge."
	}
	return []proposal{{summary: "Make the installed clients the default ones", reason: reason, patch: patch}}
}

// aboutFollowers names the servers that go wherever the default clients are, since they get no edit of their own.
func (t *tidier) aboutFollowers() string {
	const maxNamed = 20
	var ids []string
	for _, server := range t.servers() {
		if !server.NamesClients && server.Variants[0].Directories == nil {
			ids = append(ids, server.ID)
		}
	}
	if len(ids) == 0 {
		return ""
	}
	if len(ids) > maxNamed {
		ids = append(ids[:maxNamed], "and more")
	}
	return " They all get the servers that name no clients: " + strings.Join(ids, ", ") + "."
}

// dropOwnBridges takes bridge = true out of the servers, once the top level says so for all.
func (t *tidier) dropOwnBridges(patch *draft.Patch) {
	for _, server := range t.servers() {
		scope := edit.InServer(server.ID)
		own := t.draft.Written(scope, "bridge")
		if own.Exists() && own.Source() != edit.True {
			continue
		}
		scopes := []edit.Scope{scope}
		for _, variant := range server.Variants[1:] {
			scopes = append(scopes, scope.Client(variant.Client))
		}
		for _, scope := range scopes {
			if t.draft.Written(scope, "bridge").Source() == edit.True {
				patch.Set(scope, "bridge", "")
			}
		}
	}
}

func (t *tidier) allNamedClients() []string {
	all := t.draft.Manifest.Defaults
	for _, server := range t.servers() {
		all = lists.Union(all, server.Clients)
	}
	return lists.Union(all, t.options.Installed)
}

// installedExpression adds the manifest's own clients to installed, which has only built-in ones.
func (t *tidier) installedExpression() edit.Expr {
	clients := t.draft.Manifest.Clients
	isBuiltIn := func(name string) bool { return clients[name].Like == name }
	own := slices.DeleteFunc(slices.Sorted(maps.Keys(clients)), isBuiltIn)
	if len(own) == 0 {
		return "installed"
	}
	return edit.Expr(fmt.Sprintf("concat(installed, %s)", edit.Strings(own)))
}

// ownLists lets each server follow the default clients, once they are all that it has and more.
func (t *tidier) ownLists() []proposal {
	defaults := t.draft.Manifest.Defaults
	alike := map[string][]*manifest.Declared{}
	for _, server := range t.servers() {
		program := whatItRuns(server.Base)
		alike[program] = append(alike[program], server)
	}
	var proposals []proposal
	for _, server := range t.servers() {
		loses := slices.ContainsFunc(server.Clients, func(client string) bool {
			return slices.Contains(t.options.Installed, client) && !slices.Contains(defaults, client)
		})
		if !t.hasOwnList(server) || loses {
			continue
		}
		scope := edit.InServer(server.ID)
		patch := &draft.Patch{}
		patch.Set(scope, "clients", "")
		reason := "No further client here gets it."
		if gained := lists.Union(server.Clients, defaults)[len(server.Clients):]; len(gained) > 0 {
			reason = "It also goes to " + strings.Join(gained, ", ") + "."
		}
		reason += cautionsFor(server, alike[whatItRuns(server.Base)])
		summary := "Give " + server.ID + " to every client"
		proposals = append(proposals, proposal{summary: summary, reason: reason, patch: patch})
	}
	return proposals
}

// cautionsFor says what a person should know before a server goes to further clients. Alike run the same thing.
func cautionsFor(server *manifest.Declared, alike []*manifest.Declared) string {
	var cautions string
	if i := slices.IndexFunc(alike, func(other *manifest.Declared) bool { return other != server }); i >= 0 {
		cautions += " The same program is also declared as " + alike[i].ID + ", so a client may get it twice."
	}
	i := slices.IndexFunc(server.Variants, func(variant manifest.Wanted) bool { return variant.Server.Filtered() })
	if i >= 0 && !server.Base.Filtered() {
		cautions += " The tools that " + server.Variants[i].Client + " hides are not hidden in a further client."
	}
	return cautions
}

// refusedNames gives a server another name in the clients that refuse its ID.
func (t *tidier) refusedNames() []proposal {
	var proposals []proposal
	for _, server := range t.servers() {
		shape := draft.ShapeOf(server)
		var rules []string
		for _, client := range server.Clients {
			wanted := shape.For(client)
			rule := t.options.RefusesName(client, wanted.Name)
			if rule == "" || wanted.Directories != nil {
				continue
			}
			wanted.Name = t.acceptedName(client, server.ID)
			shape.Put(wanted)
			rules = append(rules, fmt.Sprintf("In %s its name %s.", client, rule))
		}
		if rules != nil {
			proposals = append(proposals, proposal{
				summary: "Give " + server.ID + " a name that all its clients take",
				reason:  strings.Join(rules, " "),
				patch:   t.reshaped(server, shape),
			})
		}
	}
	return proposals
}

func (t *tidier) acceptedName(client, id string) string {
	plain := strings.ReplaceAll(strings.ToLower(spec.Identifier(id)), "_", "-")
	plain = strings.Trim(plain, "-")
	if t.options.RefusesName(client, plain) == "" && t.draft.Declared(plain) == nil {
		return plain
	}
	return "mcp-" + plain
}
