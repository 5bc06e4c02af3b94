package adopt

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/plan"
)

// Forget removes the servers' blocks, and returns the plan that drops their records and changes no entry.
// Its diagnostics name the entries that go on needing mcpsw.
func Forget(d *draft.Draft, ids []string, request Request) *plan.Plan {
	release := &plan.Plan{Manifest: d.Manifest.Identity, Project: d.Manifest.ProjectDir()}
	names := slices.Clone(ids)
	for _, id := range ids {
		if server := d.Declared(id); server != nil {
			names = append(names, server.RenamedFrom...)
		}
	}
	for i := range request.Ledger.Records {
		record := &request.Ledger.Records[i]
		destination := request.Snapshot.Places[record.MapKey()].Destination
		if destination == nil || !slices.Contains(names, record.Server) || !isOurs(record, request.Snapshot) {
			continue
		}
		drop := plan.Step{
			Destination: destination, Name: record.Name, Server: record.Server, Action: plan.Keep, Was: record,
		}
		release.Steps = append(release.Steps, drop)
		if route := routeOf(request.Snapshot, destination, record.Name); route != adapters.Native {
			const format = "the entry runs `mcpsw %s`, so it still needs mcpsw and any secret that it names"
			needy := diag.Warningf(diag.Blocked, format, route).For(record.Client, record.Server).In(record.File).
				Next("keep mcpsw installed, or rewrite the entry with `mcpsw eject %s --force`", record.Name)
			release.Diagnostics = append(release.Diagnostics, needy)
		}
	}
	d.Remove(ids)
	return release
}

// routeOf returns how a recorded entry reaches its server. One that cannot be read counts as native.
func routeOf(found *snapshot.Snapshot, destination *adapters.Destination, name string) adapters.Route {
	value, _ := found.Files[destination].File.Entry(destination.Map, name)
	_, route := destination.Dialect.Read(value).Server()
	return route
}
