package plan

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
)

// owned is a record that this plan settles.
type owned struct {
	record      *ledger.Record
	destination *adapters.Destination
}

// serverAt is one server in one client, and in one directory if it is only there.
type serverAt struct {
	client, directory, server string
}

// sortRecords divides the records into those that this plan settles, and those that it must respect.
func (p *planner) sortRecords() {
	records := p.in.Ledger.Records
	standings := p.in.Snapshot.Standings
	isOurs := func(r ledger.Record) bool { return standings[r.Manifest] == snapshot.Ours }
	isNewcomer := !slices.ContainsFunc(records, isOurs)
	var place snapshot.Place
	var unknown []string
	for i := range records {
		r := &records[i]
		if i == 0 || !r.SameMap(records[i-1].Slot) {
			place = p.in.Snapshot.Places[r.MapKey()]
		}
		standing := standings[r.Manifest]
		if standing == snapshot.Gone && !p.takesOver(r, isNewcomer) {
			continue // it stays in place, and on record for the manifest's return
		}
		if standing != snapshot.Other && place.UnknownClient {
			unknown = lists.AppendNew(unknown, r.Client)
		}
		if standing == snapshot.Other || !p.settles(r, place) {
			p.holders[place.RealFile] = append(p.holders[place.RealFile], r)
			continue
		}
		c := p.clientOf(place.Destination.Target)
		c.owned = append(c.owned, owned{record: r, destination: place.Destination})
		if !r.Created {
			p.thereFirst[serverAt{client: r.Client, directory: r.Directory, server: p.presentID(r.Server)}] = true
		}
	}
	for _, name := range unknown {
		const format = "entries are on record for %q, a client that this mcpsw does not know"
		p.add(diag.Notef(diag.StateInvalid, format, name).
			Next("they stay as they are; a newer mcpsw can manage them"))
	}
}

// takesOver reports whether a record of a manifest that is gone passes to this one, which must declare its server.
//
// A newcomer, which has no records yet, is most likely that manifest at its new path. Any other manifest merely shares
// an ID with it, so it takes the server only in the clients where it wants it, and deletes nothing by doing so.
func (p *planner) takesOver(r *ledger.Record, isNewcomer bool) bool {
	server := p.declared[r.Server]
	if server == nil || isNewcomer {
		return server != nil
	}
	for _, wanted := range server.Wanted {
		if wanted.Client == r.Client && wanted.Name == r.Name && !wanted.Server.Disabled() {
			return wanted.Directories == nil && r.Directory == ""
		}
	}
	return false
}

// settles reports whether one of the manifest's own records is within this plan's reach.
func (p *planner) settles(r *ledger.Record, place snapshot.Place) bool {
	if place.Destination == nil || !p.selectsServer(r.Server) {
		return false
	}
	c := p.clientOf(place.Destination.Target)
	id := p.presentID(r.Server)
	return !c.held[id] && (!place.MissingDirectory || !c.awaitsDirectory(id))
}

func (p *planner) clientOf(t *adapters.Target) *client {
	i := slices.IndexFunc(p.clients, func(c *client) bool { return c.target == t })
	return p.clients[i]
}
