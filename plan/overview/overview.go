// Package overview tells how each server stands in each client.
package overview

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
	"github.com/mcpsw/mcpsw/plan"
	"github.com/mcpsw/mcpsw/plan/mask"
)

// Status is how a server stands in one client.
type Status string

// The statuses.
const (
	InStep        Status = "in step"
	Pending       Status = "pending"
	PendingDelete Status = "pending delete"
	Drifted       Status = "drifted"
	Blocked       Status = "blocked"
	SwitchedOff   Status = "off"
	Unsupported   Status = "unsupported"
	SecretMissing Status = "secret missing"
	NeedsLogin    Status = "needs login"
	NoDirectory   Status = "no such directory"
	Unmanaged     Status = "unmanaged"
)

// precedence has the statuses from the least to the most pressing. A server with several entries in a client shows
// the most pressing.
var precedence = []Status{
	"", Unmanaged, NoDirectory, SwitchedOff, InStep, NeedsLogin, Unsupported, SecretMissing, PendingDelete, Pending,
	Drifted, Blocked,
}

var statusOfCause = map[plan.Cause]Status{
	plan.SwitchedOff:   SwitchedOff,
	plan.Unsupported:   Unsupported,
	plan.SecretMissing: SecretMissing,
	plan.Blocked:       Blocked,
	plan.NoDirectory:   NoDirectory,
}

// Overview is every server that the manifest declares or a client has.
type Overview struct {
	// Clients are those in which any server has a status.
	Clients     []string
	Rows        []*Row
	Diagnostics diag.List
}

// Row is one server.
type Row struct {
	ID string
	// Server is the manifest's, or else as the first client has it.
	Server   spec.Server
	Declared bool
	Active   bool
	// Directories are the only ones that have the server, if it is not for all.
	Directories []string
	Statuses    map[string]Status

	// private are the credentials that the manifest's servers got as plain text.
	private []string
}

// Connection returns the server's command line or URL, without its secrets.
func (r *Row) Connection() string {
	if r.Declared {
		return mask.ForManifest(r.private).Describe(r.Server)
	}
	return mask.ForEntry(r.private).Describe(r.Server)
}

// Make adds to the input's plan the servers that it does not manage in any selected client.
func Make(in plan.Input, p *plan.Plan) *Overview {
	b := &builder{
		in:        in,
		overview:  &Overview{},
		rows:      map[string]*Row{},
		managed:   map[ledger.EntryKey]bool{},
		sensitive: map[ledger.EntryKey][]*ledger.Record{},
	}
	for i := range in.Ledger.Records {
		if r := &in.Ledger.Records[i]; r.Sensitive != nil {
			b.sensitive[r.Entry()] = append(b.sensitive[r.Entry()], r)
		}
	}
	b.addDeclared()
	for i := range p.Steps {
		b.addStep(&p.Steps[i])
	}
	for _, exception := range p.Exceptions {
		b.rows[exception.Server].set(exception.Client, statusOfCause[exception.Cause])
	}
	for _, t := range in.Snapshot.Targets {
		b.addUnmanaged(t)
		b.warnIfUnreadable(t, p.Diagnostics)
		if slices.ContainsFunc(b.overview.Rows, func(r *Row) bool { return r.Statuses[t.Name] != "" }) {
			b.overview.Clients = append(b.overview.Clients, t.Name)
		}
	}
	// The statuses tell what the plan's other warnings would.
	for _, d := range p.Diagnostics {
		if d.Severity == diag.Error || d.Code == diag.Interrupted {
			b.overview.Diagnostics = append(b.overview.Diagnostics, d)
		}
	}
	return b.overview
}

// Mark gives a step's entry a status that the plan cannot know of, unless it has a more pressing one.
func (o *Overview) Mark(step *plan.Step, status Status) {
	for _, row := range o.Rows {
		if row.ID == step.Server {
			row.set(step.Client(), status)
		}
	}
}

type builder struct {
	in       plan.Input
	overview *Overview
	rows     map[string]*Row
	managed  map[ledger.EntryKey]bool
	// sensitive has the records of the entries that were written with an inline secret.
	sensitive map[ledger.EntryKey][]*ledger.Record
}

func (b *builder) add(row *Row) {
	row.Statuses = map[string]Status{}
	row.private = b.in.Manifest.Private
	b.rows[row.ID] = row
	b.overview.Rows = append(b.overview.Rows, row)
}

// set does nothing to a nil row, which is that of a server that is not selected.
func (r *Row) set(client string, status Status) {
	if r != nil && slices.Index(precedence, status) > slices.Index(precedence, r.Statuses[client]) {
		r.Statuses[client] = status
	}
}

func (b *builder) addDeclared() {
	for _, server := range b.in.Manifest.Servers {
		if !b.in.Selection.HasServer(server.ID) {
			continue
		}
		row := &Row{ID: server.ID, Server: server.Base, Declared: true, Active: server.Active}
		row.Directories = directoriesOf(&server)
		b.add(row)
	}
}

// directoriesOf returns those that any client has the server for, or nil if one has it everywhere.
func directoriesOf(server *manifest.Declared) []string {
	variants := server.Wanted
	if len(variants) == 0 {
		variants = server.Variants
	}
	var directories []string
	for _, variant := range variants {
		if variant.Directories == nil {
			return nil
		}
		directories = lists.AppendNew(directories, variant.Directories...)
	}
	return directories
}

func (b *builder) addStep(s *plan.Step) {
	if s.Action == plan.Keep && s.Now == nil {
		return
	}
	former := ledger.SlotIn(s.Destination, s.FormerName())
	b.managed[s.Slot().Entry()] = true
	b.managed[former.Entry()] = true
	if b.rows[s.Server] == nil && b.in.Selection.HasServer(s.Server) {
		b.add(&Row{ID: s.Server, Server: b.shown(s.Destination, former, s.Before, mask.Exposed(s))})
	}
	b.rows[s.Server].set(s.Client(), statusOf(s))
}

func statusOf(s *plan.Step) Status {
	switch {
	case s.Flag == diag.Drift || s.Flag == diag.Conflict:
		return Drifted
	case s.Action == plan.Delete:
		return PendingDelete
	case s.Action != plan.Keep:
		return Pending
	case s.Destination.Role == adapters.ForPlugins:
		return ""
	case s.Destination.Dialect.Read(s.Before).Off():
		return SwitchedOff
	case s.Installs:
		return Pending
	default:
		return InStep
	}
}

func (b *builder) addUnmanaged(t *adapters.Target) {
	for _, found := range b.in.Snapshot.Servers(t) {
		if !b.managed[found.Slot().Entry()] && b.in.Selection.HasServer(found.Name) {
			b.addFound(found)
		}
	}
}

func (b *builder) addFound(found snapshot.Found) {
	d := found.Destination
	row := b.rows[found.Name]
	if row == nil {
		row = &Row{ID: found.Name, Server: b.shown(d, found.Slot(), found.Entry.Value, nil)}
		b.add(row)
		if d.Directory != "" {
			row.Directories = []string{}
		}
	}
	switch {
	case row.Declared || row.Directories == nil:
	case d.Directory == "":
		row.Directories = nil
	case !slices.Contains(row.Directories, d.Directory):
		row.Directories = append(row.Directories, d.Directory)
	}
	// An entry that the client does have outweighs the manifest's wish that it be off.
	if row.Statuses[d.Target.Name] == SwitchedOff && !found.Entry.Off() && d.Role == adapters.Usual {
		row.Statuses[d.Target.Name] = Unmanaged
	}
	row.set(d.Target.Name, Unmanaged)
}

// shown reads an entry without the secrets that are known to be in it.
func (b *builder) shown(d *adapters.Destination, slot ledger.Slot, entry tree.Value, secrets []string) spec.Server {
	for _, r := range b.sensitive[slot.Entry()] {
		secrets = append(secrets, r.SecretsIn(entry)...)
	}
	server, _ := d.Dialect.Read(mask.Hide(entry, secrets)).Server()
	return server
}

// warnIfUnreadable names a broken file that the plan had no need of.
func (b *builder) warnIfUnreadable(t *adapters.Target, reported diag.List) {
	file := b.in.Snapshot.Files[t.Usual].File
	isAboutFile := func(d diag.Diagnostic) bool { return d.File == file.Path }
	if file == nil || file.Err == nil || slices.ContainsFunc(reported, isAboutFile) {
		return
	}
	warning := diag.From(file.Err)[0].For(t.Name, "")
	warning.Severity = diag.Warning
	b.overview.Diagnostics = append(b.overview.Diagnostics, warning)
}
