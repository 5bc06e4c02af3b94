package draft

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/lists"
)

// clientsOf returns the clients that a server is meant for, with the edits since the last Load.
func (d *Draft) clientsOf(server *manifest.Declared) []string {
	if clients, edited := d.clients[server.ID]; edited {
		return clients
	}
	return server.Clients
}

// addClient gives a server one more client.
func (d *Draft) addClient(server *manifest.Declared, client string) error {
	clients := append(slices.Clip(d.clientsOf(server)), client)
	scope := edit.InServer(server.ID)
	whole := edit.Strings(clients)
	// A copy of computed defaults would be this machine's list on every other.
	if defaults := d.get(nil, "clients"); !server.NamesClients && !defaults.Literal() {
		whole = concatClients(defaults, lists.Without(clients, server.Clients))
		d.fileOfBlock(scope).Set(scope, "clients", "")
	}
	if err := d.appendTo(scope, "clients", edit.String(client), whole); err != nil {
		return err
	}
	d.clients[server.ID] = clients
	return nil
}

// concatClients returns a computed list with further clients.
func concatClients(list edit.Node, clients []string) edit.Expr {
	return edit.Expr(fmt.Sprintf("concat(%s, %s)", list.Source(), edit.Strings(clients)))
}

// appendTo adds an item to a list that is written out, and otherwise sets the whole list.
func (d *Draft) appendTo(scope edit.Scope, name string, item, whole edit.Expr) error {
	file := d.fileOf(scope, name)
	items, isWrittenOut := file.Get(scope, name).Items()
	if !isWrittenOut {
		return d.Set(scope, name, whole)
	}
	file.Splice(scope, name, len(items), 0, item)
	return nil
}

// GiveAll gives a client every server. It returns those that it passed over because their clients are computed.
// A server that is for some directories only keeps its clients.
func (d *Draft) GiveAll(client string) (computed []string, err error) {
	d.dropWhenFalse(d.topLevelScope(client))
	if err := d.addDefault(client); err != nil {
		return nil, err
	}
	for i := range d.Manifest.Servers {
		server := &d.Manifest.Servers[i]
		if server.Variants[0].Directories != nil {
			continue
		}
		isListed := !server.NamesClients || slices.Contains(server.Clients, client)
		if !isListed && d.addClient(server, client) != nil {
			computed = append(computed, server.ID)
			continue
		}
		scope := d.clientScope(server.ID, client)
		d.dropWhenFalse(scope)
		if d.get(scope, "enabled").Source() == edit.False && !server.Base.Disabled() {
			err = errors.Join(err, d.setEnabled(scope, true, true))
		}
	}
	return computed, err
}

func (d *Draft) addDefault(client string) error {
	defaults := d.Manifest.Defaults
	if slices.Contains(defaults, client) {
		return nil
	}
	if current := d.get(nil, "clients"); !current.Literal() {
		d.fileOf(nil, "clients").Set(nil, "clients", concatClients(current, []string{client}))
		return nil
	}
	return d.appendTo(nil, "clients", edit.String(client), edit.Strings(append(slices.Clip(defaults), client)))
}

// dropWhenFalse takes away the when = false that keeps a client out of a computed list.
func (d *Draft) dropWhenFalse(block edit.Scope) {
	if d.get(block, "when").Source() != edit.False {
		return
	}
	for _, file := range d.files() {
		if file.Get(block, "when").Source() != edit.False {
			continue
		}
		file.Set(block, "when", "")
		if file.Blank(block) {
			file.Remove(block)
		}
	}
}

// RemoveClients takes clients out of the servers or, if none is given, out of the whole manifest.
// It leaves alone, and returns, the servers that have no other client: they are for Remove.
func (d *Draft) RemoveClients(servers []*manifest.Declared, clients []string) (orphans []string, err error) {
	isWhole := len(servers) == 0
	for i := 0; isWhole && i < len(d.Manifest.Servers); i++ {
		servers = append(servers, &d.Manifest.Servers[i])
	}
	// A list that is computed cannot lose an item, so there a condition keeps the client out.
	isComputed := !d.get(nil, "clients").Literal()
	for _, server := range servers {
		scope := edit.InServer(server.ID)
		remaining := lists.Without(server.Clients, clients)
		hasComputedList := !d.get(scope, "clients").Literal() || !server.NamesClients && isComputed
		// The local file's list may hide clients that the server has on other machines.
		isLocalList := d.main.Has(scope) && (d.local.Get(scope, "clients").Exists() ||
			!server.NamesClients && d.local.Get(nil, "clients").Exists())
		switch {
		case len(remaining) == len(server.Clients) && !isWhole:
			err = errors.Join(err, notItsClient(server, clients[0]))
		case len(remaining) == 0 && !hasComputedList && !isLocalList:
			orphans = append(orphans, server.ID)
		case isWhole:
			d.dropClientBlocks(server.ID, clients)
			d.dropFromList(scope, "clients", clients)
		default:
			err = errors.Join(err, d.removeFromServer(server, clients, hasComputedList))
		}
	}
	if isWhole {
		err = errors.Join(err, d.removeFromTopLevel(clients))
	}
	return orphans, err
}

func (d *Draft) removeFromServer(server *manifest.Declared, clients []string, hasComputedList bool) error {
	scope := edit.InServer(server.ID)
	d.dropClientBlocks(server.ID, clients)
	switch {
	case hasComputedList:
		for _, client := range clients {
			d.fileOfBlock(scope).Set(scope.Client(client), "when", edit.False)
		}
		return nil
	case server.NamesClients:
		d.dropFromList(scope, "clients", clients)
		return nil
	default:
		return d.Set(scope, "clients", edit.Strings(lists.Without(server.Clients, clients)))
	}
}

func (d *Draft) removeFromTopLevel(clients []string) error {
	for name := range d.Manifest.Secrets {
		d.dropFromList(edit.InSecret(name), "inline", clients)
	}
	isComputed := !d.get(nil, "clients").Literal()
	for _, server := range d.Manifest.Servers {
		isComputed = isComputed || !d.get(edit.InServer(server.ID), "clients").Literal()
	}
	for _, client := range clients {
		block := d.topLevelScope(client)
		// Without its path, the next apply would not find the entries that it is to delete.
		declared := d.Manifest.Clients[client]
		if isComputed || declared.Path != "" && declared.Like == client {
			d.fileOf(block, "when").Set(block, "when", edit.False)
			continue
		}
		d.main.Remove(block)
		d.local.Remove(block)
	}
	if d.get(nil, "clients").Exists() {
		d.dropFromList(nil, "clients", clients)
		return nil
	}
	remaining := lists.Without(d.Manifest.Defaults, clients)
	if len(remaining) > 0 && len(remaining) < len(d.Manifest.Defaults) {
		return d.Set(nil, "clients", edit.Strings(remaining))
	}
	return nil
}

func (d *Draft) dropClientBlocks(id string, clients []string) {
	for _, client := range clients {
		for _, file := range d.files() {
			file.Remove(d.clientScope(id, client))
		}
	}
	d.dropBlankOverride(edit.InServer(id))
}

// dropFromList takes the clients that are written out in a list out of it, and the list too if it has no other.
func (d *Draft) dropFromList(scope edit.Scope, name string, clients []string) {
	for _, file := range d.files() {
		items, _ := file.Get(scope, name).Items()
		remaining := len(items)
		for i, item := range slices.Backward(items) {
			spelling, err := strconv.Unquote(string(item.Source()))
			if err == nil && slices.Contains(clients, d.Manifest.ClientName(spelling, d.options.Catalog)) {
				file.Splice(scope, name, i, 1)
				remaining--
			}
		}
		if remaining == 0 && len(items) > 0 {
			file.Set(scope, name, "")
		}
	}
}
