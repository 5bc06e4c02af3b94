package draft

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/edit"
)

// Switch turns a server on or off in the given clients, or else in all. Turning it on for a client that
// does not get it adds that client.
func (d *Draft) Switch(server *manifest.Declared, clients []string, on bool) error {
	if len(clients) == 0 {
		return d.switchEverywhere(server, on)
	}
	for _, client := range clients {
		if err := d.switchIn(server, client, on); err != nil {
			return err
		}
	}
	return nil
}

func (d *Draft) switchEverywhere(server *manifest.Declared, on bool) error {
	for _, client := range d.clientsOf(server) {
		scope := d.clientScope(server.ID, client)
		if !d.get(scope, "enabled").Exists() {
			continue
		}
		if err := d.setEnabled(scope, on, on); err != nil {
			return err
		}
	}
	return d.setEnabled(edit.InServer(server.ID), on, true)
}

func (d *Draft) switchIn(server *manifest.Declared, client string, on bool) error {
	if !slices.Contains(d.clientsOf(server), client) {
		if !on {
			return notItsClient(server, client)
		}
		if err := d.addClient(server, client); err != nil {
			return err
		}
	}
	scope := d.clientScope(server.ID, client)
	if on {
		d.dropWhenFalse(scope)
	}
	return d.setEnabled(scope, on, !server.Base.Disabled())
}

func notItsClient(server *manifest.Declared, client string) error {
	return diag.Errorf(diag.ServerNotFound, "%s is not one of the server's clients", client).
		For(client, server.ID).At(server.Place).Next("`mcpsw list` shows which clients get it")
}

// ForceEnabled sets enabled = true for one client, which overrules that client's own off switch.
func (d *Draft) ForceEnabled(id, client string) error {
	return d.Set(d.clientScope(id, client), "enabled", edit.True)
}

// setEnabled leaves the attribute out where the block would inherit the same, so that switching back restores the text.
func (d *Draft) setEnabled(scope edit.Scope, on, inherited bool) error {
	value := edit.False
	if on {
		value = edit.True
	}
	if d.get(scope, "enabled").Source() == value {
		return nil
	}
	hidesMain := d.fileOf(scope, "enabled") == d.local && d.main.Get(scope, "enabled").Exists()
	if on == inherited && !hidesMain {
		value = ""
	}
	return d.Set(scope, "enabled", value)
}
