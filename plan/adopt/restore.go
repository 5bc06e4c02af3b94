package adopt

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/lists"
)

// removed is a server that `remove` took out, and whose entries are to be taken again.
type removed struct {
	id      string
	blocks  draft.Blocks
	entries []entry
}

// restoreRemoved puts the blocks of removed servers back, and reports whether there were any.
// Entries alone do not tell of comments, profiles, or the clients that this machine lacks.
func (im *importer) restoreRemoved(unmanaged []entry) bool {
	servers := im.removedServers(unmanaged)
	if len(servers) == 0 {
		return false
	}
	trial, err := im.draft.Copy()
	if err != nil || !restore(trial, servers) {
		return false
	}
	servers = slices.DeleteFunc(servers, func(server *removed) bool { return !im.wroteItsEntries(trial, server) })
	for _, server := range servers {
		taken := Taken{Server: server.id}
		for _, e := range server.entries {
			taken.Clients = lists.AppendNew(taken.Clients, e.client)
		}
		im.outcome.Taken = append(im.outcome.Taken, taken)
	}
	return restore(im.draft, servers)
}

func (im *importer) removedServers(unmanaged []entry) []*removed {
	var servers []*removed
	byID := map[string]*removed{}
	for _, e := range unmanaged {
		if e.formerID == "" || im.draft.Declared(e.formerID) != nil {
			continue
		}
		server, isKnown := byID[e.formerID]
		if !isKnown {
			server = im.restorable(e.formerID)
			byID[e.formerID] = server
		}
		if server == nil {
			continue
		}
		if server.entries == nil {
			servers = append(servers, server)
		}
		server.entries = append(server.entries, e)
	}
	return servers
}

// restorable returns a removed server, or nil if its blocks were not kept or cannot go into this draft.
func (im *importer) restorable(id string) *removed {
	blocks, isKept := im.request.Removed(id)
	if !isKept || im.draft.Local && blocks.Main != "" {
		return nil
	}
	return &removed{id: id, blocks: blocks}
}

// restore reports whether the draft loads with the servers' blocks. One of their secrets may be gone, for example.
func restore(d *draft.Draft, servers []*removed) bool {
	blocks := make([]draft.Blocks, len(servers))
	for i, server := range servers {
		blocks[i] = server.blocks
	}
	d.Restore(blocks)
	return d.Load().Err() == nil
}

// wroteItsEntries tells the blocks that the entries came from, which trial holds, from those of an earlier namesake.
func (im *importer) wroteItsEntries(trial *draft.Draft, server *removed) bool {
	return !slices.ContainsFunc(server.entries, func(e entry) bool {
		written := im.expectedEntry(trial, e, server.id)
		return written == nil || !e.wasWrittenAs(written)
	})
}
