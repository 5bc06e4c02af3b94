package workspace

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/placeholder"
	"github.com/mcpsw/mcpsw/plan"
	"github.com/mcpsw/mcpsw/plan/adopt"
)

// Add puts new blocks into the draft, and checks it. It returns the servers as they will be written.
func (e *Edit) Add(servers []edit.Server, secrets draft.Secrets, replace bool) ([]edit.Server, error) {
	var added []edit.Server
	var ids []string
	var warnings diag.List
	for _, server := range servers {
		clients, err := e.Workspace.ClientNames(server.Clients)
		if err != nil {
			return nil, err
		}
		server.Clients = clients
		written, err := e.Draft.Add(server, secrets, replace)
		if err != nil {
			return nil, err
		}
		added = append(added, written)
		ids = append(ids, server.ID)
		for _, warning := range placeholder.Warnings(written.Server) {
			warnings = append(warnings, warning.For("", server.ID))
		}
	}
	if err := e.report(warnings...); err != nil {
		return nil, err
	}
	return added, e.Check(ids...)
}

// Reach says where a server goes on this machine.
type Reach struct {
	// Get are the clients that have it after the next apply, and Lack the other installed ones.
	Get, Lack []string
}

// Reach returns that of each server, by its ID, once the draft is checked.
func (e *Edit) Reach(ids []string) (map[string]Reach, error) {
	p, err := e.Workspace.decide(e.Draft.Manifest, plan.Converge, plan.Selection{Servers: ids})
	if err != nil {
		return nil, err
	}
	recipients := map[string][]string{}
	for _, step := range p.Steps {
		if step.Now != nil {
			recipients[step.Server] = lists.AppendNew(recipients[step.Server], step.Client())
		}
	}
	installed := e.Workspace.installedClients()
	reach := map[string]Reach{}
	for _, id := range ids {
		reach[id] = Reach{Get: recipients[id], Lack: lists.Without(installed, recipients[id])}
	}
	return reach, nil
}

// installedClients names the clients of this machine that have a file in the manifest's scope.
func (w *Workspace) installedClients() []string {
	var names []string
	for _, client := range w.Clients() {
		if client.Installed && client.Path != "" && !w.Manifest.Clients[client.Name].Off {
			names = append(names, client.Name)
		}
	}
	return names
}

// Switch turns servers on or off in the draft, and checks it. With no clients, that holds for all.
func (e *Edit) Switch(ids, clients []string, on bool) error {
	servers, err := e.Declared(ids)
	if err != nil {
		return err
	}
	for _, server := range servers {
		if err := e.Draft.Switch(server, clients, on); err != nil {
			return err
		}
	}
	if !on {
		return e.checkDisabled(ids)
	}
	if e.Draft.Load().Err() == nil {
		p, err := e.Workspace.decide(e.Draft.Manifest, plan.Converge, plan.Selection{Clients: clients, Servers: ids})
		if err != nil {
			return err
		}
		if err := adopt.ForceEnabled(e.Draft, p); err != nil {
			return err
		}
	}
	return e.Check(ids...)
}

// checkDisabled is Check for servers that were switched off. How a client would take them is beside the point then,
// so it reports only errors.
func (e *Edit) checkDisabled(ids []string) error {
	if err := e.Check(); err != nil {
		return err
	}
	isUnrelated := func(d diag.Diagnostic) bool { return d.Severity != diag.Error }
	return e.reportOnDraft(slices.DeleteFunc(e.problemsOf(ids), isUnrelated))
}

// GiveAll gives the clients every server in the draft, and checks it.
func (e *Edit) GiveAll(clients []string) error {
	for _, client := range clients {
		computed, err := e.Draft.GiveAll(client)
		if err != nil {
			return err
		}
		var warnings diag.List
		for _, id := range computed {
			warning := diag.Warningf(diag.InvalidSpec, "its clients are computed, so %s was not added", client)
			warnings = append(warnings, warning.For("", id).At(e.Draft.Declared(id).Place).Next("add it by hand"))
		}
		if err := e.report(warnings...); err != nil {
			return err
		}
		if err := e.Check(); err != nil {
			return err
		}
	}
	return e.Check(e.ServerIDs(nil)...)
}

// ServerIDs lists the draft's servers or, given clients, those that are meant for all of them.
func (e *Edit) ServerIDs(names []string) []string {
	ids := []string{}
	for _, server := range e.Draft.Manifest.Servers {
		if !slices.ContainsFunc(names, func(client string) bool { return !isMeantFor(server, client) }) {
			ids = append(ids, server.ID)
		}
	}
	return ids
}

// isMeantFor passes over a server for single directories in a client that keeps no such servers.
func isMeantFor(server manifest.Declared, client string) bool {
	forDirectories := slices.ContainsFunc(server.Wanted, func(wanted manifest.Wanted) bool {
		return wanted.Client == client && wanted.Directories != nil
	})
	facts := clients.Named(client)
	lacksPlace := forDirectories && facts != nil && facts.PerDirectory == nil
	return slices.Contains(server.Clients, client) && !lacksPlace
}
