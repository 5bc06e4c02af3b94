package workspace

import (
	"errors"
	"maps"
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/observe"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/plan"
)

// Select gives the clients of a selection their proper names.
func (w *Workspace) Select(typed plan.Selection) (plan.Selection, error) {
	included, includeErr := w.ClientNames(typed.Clients)
	excluded, excludeErr := w.ClientNames(typed.Exclude)
	selection := plan.Selection{Clients: included, Exclude: excluded, Servers: typed.Servers}
	return selection, errors.Join(includeErr, excludeErr)
}

// ClientNames returns the proper name for each name or alias that a person typed.
func (w *Workspace) ClientNames(spellings []string) (names []string, err error) {
	catalog := w.loadOptions.Catalog
	for _, spelling := range spellings {
		name := w.Manifest.ClientName(spelling, catalog)
		// A client whose block is gone may still have entries on record.
		if name == "" && w.hasRecordsOf(spelling) {
			name = spelling
		}
		if name == "" {
			hint := diag.Suggest(spelling, catalog.Names, "`mcpsw clients --all` lists them")
			unknown := diag.Errorf(diag.ManifestInvalid, "there is no client %q", spelling).Next("%s", hint)
			err = errors.Join(err, unknown)
		}
		names = append(names, name)
	}
	return names, err
}

func (w *Workspace) hasRecordsOf(client string) bool {
	recorded, _ := w.ledger() // Planning reports records that cannot be read.
	return slices.ContainsFunc(recorded.Records, func(r ledger.Record) bool { return r.Client == client })
}

// BuiltInClients returns the names of the clients that mcpsw knows.
func (w *Workspace) BuiltInClients() []string {
	return w.loadOptions.Catalog.Names
}

// OwnClients returns the names of the clients that only the manifest declares.
func (w *Workspace) OwnClients() []string {
	names := slices.Sorted(maps.Keys(w.Manifest.Clients))
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(w.BuiltInClients(), name) })
}

// Client is a client as it stands on this machine.
type Client struct {
	Name      string            `json:"name"`
	Title     string            `json:"title"`
	Path      string            `json:"path"`
	Installed bool              `json:"installed"`
	Verified  adapters.Evidence `json:"verified"`
	adapters.Abilities
}

// Clients returns the built-in clients and the manifest's own.
func (w *Workspace) Clients() []Client {
	var all []Client
	request := observe.Request{Manifest: w.Manifest, Selects: plan.Selection{}.HasClient, AllClients: true}
	for _, t := range w.observer.Resolve(request).Targets {
		client := Client{
			Name:      t.Name,
			Title:     t.Client.Title,
			Installed: w.isInstalled(t),
			Verified:  t.Client.Evidence,
			Abilities: t.Client.Dialect.Abilities(),
		}
		if t.Usual != nil {
			client.Path = t.Usual.File.Path
		}
		all = append(all, client)
	}
	return all
}

// targets returns every client, without opening any file of theirs.
func (w *Workspace) targets(selection plan.Selection) []*adapters.Target {
	request := observe.Request{Manifest: w.Manifest, Selects: selection.HasClient, AllClients: true, KeepClosed: true}
	return w.observer.Resolve(request).Targets
}

// isInstalled reports whether a client is on this machine. It opens no file of the client's.
func (w *Workspace) isInstalled(t *adapters.Target) bool { return w.observer.Installed(t) }
