package plan

import (
	"cmp"
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/parallel"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Make decides what to do about every selected entry.
func Make(in Input) *Plan {
	p := newPlanner(in)
	p.gatherRequests()
	p.holdBackForSecrets()
	parallel.Compute(p.clients, p.deliverAll)
	p.indexRivalEntries()
	p.sortRecords()
	files := p.groupByFile()
	parallel.Compute(files, p.decideFile)
	p.collect()
	p.dropParked()
	p.noteBorrowing()
	p.noteLackOfClients()
	return p.plan
}

// Validate reports what the clients would make of a manifest. It needs no records, no secrets, and of the
// snapshot only the layout.
func Validate(in Input) diag.List {
	p := newPlanner(in)
	p.gatherRequests()
	parallel.Compute(p.clients, p.deliverAll)
	p.collect()
	p.noteNoInstalledClient()
	return p.plan.Diagnostics
}

type planner struct {
	in   Input
	plan *Plan
	// declared has the servers by their IDs, present and former.
	declared map[string]*manifest.Declared
	// clients are the selected ones, in the order in which views show them.
	clients []*client
	// lackSecret has the IDs of the servers that are held back for want of an inline secret.
	lackSecret map[string]bool
	// holders are the records that this plan leaves alone, by their real file. They keep their entries alive.
	holders map[string][]*ledger.Record
	// thereFirst has the servers whose entry a client had before any manifest wanted it.
	thereFirst map[serverAt]bool
	// rivalEntries are what this plan puts into the files that one client merges with its own.
	rivalEntries map[entryIn]tree.Value
}

// client is one selected client, with all that is wanted and on record for it.
type client struct {
	target   *adapters.Target
	requests []request
	wants    []want
	owned    []owned
	// held has the IDs of the servers whose entries stay as they are.
	held map[string]bool
	// report is about the deliveries. Each of parts has its own, about one file.
	report report
	parts  []*part
}

// report is what deciding has to say besides the steps.
type report struct {
	exceptions  []Exception
	diagnostics diag.List
}

func (r *report) add(diagnostics ...diag.Diagnostic) {
	r.diagnostics = append(r.diagnostics, diagnostics...)
}

func (r *report) except(t *adapters.Target, server string, cause Cause) {
	r.exceptions = append(r.exceptions, Exception{Client: t.Name, Server: server, Cause: cause})
}

func newPlanner(in Input) *planner {
	m := in.Manifest
	p := &planner{
		in: in,
		plan: &Plan{
			Manifest:     m.Identity,
			FoundAs:      in.Snapshot.FoundAs,
			Project:      m.ProjectDir(),
			MarksApplied: in.Goal == Converge,
		},
		declared:   make(map[string]*manifest.Declared, len(m.Servers)),
		lackSecret: map[string]bool{},
		holders:    map[string][]*ledger.Record{},
		thereFirst: map[serverAt]bool{},
	}
	for i := range m.Servers {
		server := &m.Servers[i]
		for _, former := range server.RenamedFrom {
			p.declared[former] = server
		}
		p.declared[server.ID] = server
	}
	for _, t := range in.Snapshot.Targets {
		if t.Selected {
			p.clients = append(p.clients, &client{target: t, held: map[string]bool{}})
		}
	}
	for _, id := range in.Selection.Servers {
		onRecord := slices.ContainsFunc(in.Ledger.Records, func(r ledger.Record) bool { return r.Server == id })
		if p.declared[id] == nil && !onRecord {
			p.add(m.NoSuchServer(id))
		}
	}
	return p
}

func (p *planner) add(diagnostics ...diag.Diagnostic) {
	p.plan.Diagnostics = append(p.plan.Diagnostics, diagnostics...)
}

// presentID returns the ID that a server has now, which differs after a rename.
func (p *planner) presentID(id string) string {
	if server := p.declared[id]; server != nil {
		return server.ID
	}
	return id
}

func (p *planner) selectsServer(id string) bool {
	return p.in.Selection.HasServer(id) || p.in.Selection.HasServer(p.presentID(id))
}

// collect joins the clients' results in a fixed order.
func (p *planner) collect() {
	if p.in.Ledger.Interrupted {
		p.add(diag.Warningf(diag.Interrupted, "the last apply was interrupted").Next("run `mcpsw apply` to finish it"))
	}
	var reports []report
	var steps [][]Step
	for _, c := range p.clients {
		reports = append(reports, c.report)
		for _, part := range c.parts {
			reports = append(reports, part.report)
			steps = append(steps, part.steps)
		}
	}
	p.plan.Steps = slices.Concat(steps...)
	for _, r := range reports {
		p.plan.Exceptions = append(p.plan.Exceptions, r.exceptions...)
		p.add(r.diagnostics...)
	}
	p.checkCompatibility()
}

// UnusableFor reports a fault in a client's file, with the way to go on without that client.
func UnusableFor(client string, err error) diag.List {
	var list diag.List
	for _, d := range diag.From(err) {
		remedy := cmp.Or(d.Hint, "repair the file")
		list = append(list, d.For(client, "").Next("%s, or leave it out with --exclude %s", remedy, client))
	}
	return list
}
