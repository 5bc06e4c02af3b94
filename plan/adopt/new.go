package adopt

import (
	"errors"
	"slices"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/lists"
)

// takeNew gives each unmanaged entry a place in the manifest: in the server of its name, or in a new one.
func (im *importer) takeNew(entries []entry) {
	var newcomers []*member
	for _, m := range im.members(entries) {
		if im.addDirectories(m) {
			continue
		}
		if server := im.draft.Declared(m.id()); server != nil && m.belongsTo(server) {
			im.extend(server, m)
		} else {
			newcomers = append(newcomers, m)
		}
	}
	groups := groupMembers(newcomers, im.draft.Manifest)
	defaults := im.chooseDefaults(groups)
	for _, g := range groups {
		im.add(g, defaults)
	}
}

// members converts the entries. Those of one name that several directories have alike become one member.
func (im *importer) members(entries []entry) []*member {
	var members []*member
	byName := map[nameKey][]*member{}
	for _, e := range entries {
		m, ok := im.convert(e)
		if !ok {
			continue
		}
		if e.directory == "" {
			members = append(members, m)
			continue
		}
		key := nameKey{client: e.client, name: e.name}
		i := slices.IndexFunc(byName[key], func(other *member) bool { return draft.Same(other.server, m.server) })
		if i >= 0 {
			byName[key][i].entries = append(byName[key][i].entries, e)
			continue
		}
		byName[key] = append(byName[key], m)
		members = append(members, m)
	}
	return members
}

// belongsTo reports whether a member is a further client of the declared server with its ID. It is a server of its own
// if its client has that one under another name, or for other directories.
func (m *member) belongsTo(server *manifest.Declared) bool {
	if !slices.Contains(server.Clients, m.client()) {
		return true
	}
	isElsewhere := m.directories() != nil || draft.ShapeOf(server).For(m.client()).Directories != nil
	return server.ID == m.name() && !isElsewhere
}

// addDirectories gives a member's directories to the server that its client has alike in others, if there is one.
func (im *importer) addDirectories(m *member) bool {
	if m.directories() == nil {
		return false
	}
	for i := range im.draft.Manifest.Servers {
		server := &im.draft.Manifest.Servers[i]
		wanted := draft.ShapeOf(server).For(m.client())
		if wanted.Name != m.name() || wanted.Directories == nil {
			continue
		}
		written := im.expectedEntry(im.draft, m.entries[0], server.ID)
		if written == nil || !draft.Same(meaningOf(written, im.draft.Machine()).server, m.server) {
			continue
		}
		if im.draft.AddDirectories(server.ID, wanted, m.directories()) != nil {
			return false // They are computed, so the member gets a block of its own.
		}
		im.claim(m, server.ID)
		taken := Taken{Server: server.ID, Clients: []string{m.client()}, Changed: []string{"directories"}}
		im.outcome.Taken = append(im.outcome.Taken, taken)
		return true
	}
	return false
}

// chooseDefaults returns the clients that get a server here if it names none. For init it first writes them.
func (im *importer) chooseDefaults(groups []*group) []string {
	m := im.draft.Manifest
	switch {
	case im.starting && len(groups) == 0:
		im.draft.WriteDefaults(im.installed())
		im.draft.WriteExamples()
		return nil
	case im.starting:
		defaults := commonestClients(groups)
		im.draft.WriteDefaults(defaults)
		return defaults
	case m.OnlyInstalled && m.Scope == manifest.User && len(groups) > 0:
		installed := im.installed()
		return lists.Drop(m.Defaults, func(client string) bool {
			return im.reads(client) && !slices.Contains(installed, client)
		})
	default:
		return m.Defaults
	}
}

// add writes a new server.
func (im *importer) add(g *group, defaults []string) {
	g.alignTransports()
	keeper := im.draft.KeeperOf(g.id)
	keeper.Returning = slices.ContainsFunc(g.members, func(m *member) bool { return m.formerID() != "" })
	variants := make([]draft.Variant, len(g.members))
	for i, m := range g.members {
		variants[i] = im.variantOf(m, keeper, g.id)
		im.claim(m, g.id)
	}
	im.warnAbout(g.id, g.members, variants)
	clients := g.clients()
	if lists.SameItems(clients, defaults) {
		clients = nil
	}
	keeper.Compose(variants, clients)
	im.outcome.Taken = append(im.outcome.Taken, Taken{Server: g.id, Clients: g.clients(), Directories: g.directories()})
}

// extend gives a declared server the client of an entry with its name.
func (im *importer) extend(server *manifest.Declared, m *member) {
	const keptOut = "the manifest has a server of this name, and does not give it to %s here"
	if !server.Active || slices.Contains(server.Clients, m.client()) {
		im.skip(m.entries[0], diag.Note, keptOut, m.client())
		return
	}
	keeper := im.draft.KeeperOf(server.ID)
	variant := im.variantOf(m, keeper, server.ID)
	err := keeper.Extend(variant.Own)
	if errors.Is(err, draft.ErrHasBlock) {
		im.skip(m.entries[0], diag.Note, keptOut, m.client())
		return
	}
	if err != nil {
		im.skip(m.entries[0], diag.Warning, "the server's clients are computed: add %s to them by hand", m.client())
		return
	}
	im.claim(m, server.ID)
	im.warnAbout(server.ID, []*member{m}, []draft.Variant{variant})
	taken := Taken{Server: server.ID, Clients: []string{m.client()}, Changed: []string{"clients"}}
	im.outcome.Taken = append(im.outcome.Taken, taken)
}

func (im *importer) claim(m *member, server string) {
	for _, e := range m.entries {
		im.claims = append(im.claims, claim{entry: e, server: server})
	}
}
