package plan

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

// request is a server that the manifest wants in one client.
type request struct {
	server *manifest.Declared
	wanted *manifest.Wanted
}

// want is an entry that a request comes to.
type want struct {
	server      *manifest.Declared
	destination *adapters.Destination
	name        string
	delivery    adapters.Delivery
	// secrets are the inline values in the entry, also in the forms in which it spells them.
	secrets []string
	// concerns are the warnings that flag any step which writes the entry.
	concerns diag.List
}

func (p *planner) gatherRequests() {
	if p.in.Goal != Converge {
		return
	}
	byName := make(map[string]*client, len(p.clients))
	for _, c := range p.clients {
		if !c.target.Absent {
			byName[c.target.Name] = c
		}
	}
	for i := range p.in.Manifest.Servers {
		server := &p.in.Manifest.Servers[i]
		if !p.selectsServer(server.ID) {
			continue
		}
		for j := range server.Wanted {
			if c := byName[server.Wanted[j].Client]; c != nil {
				c.requests = append(c.requests, request{server: server, wanted: &server.Wanted[j]})
			}
		}
	}
}

// asksForUsual reports whether any request is for all directories.
func (c *client) asksForUsual() bool {
	return slices.ContainsFunc(c.requests, func(r request) bool { return r.wanted.Directories == nil })
}

// awaitsDirectory reports whether a server is wanted in a directory that this machine lacks.
func (c *client) awaitsDirectory(id string) bool {
	isMissing := func(dir string) bool { return c.target.Directories[dir] == nil }
	return slices.ContainsFunc(c.requests, func(r request) bool {
		return r.server.ID == id && slices.ContainsFunc(r.wanted.Directories, isMissing)
	})
}

func (p *planner) deliverAll(c *client) {
	c.wants = make([]want, 0, len(c.requests))
	for _, r := range c.requests {
		if p.lackSecret[r.server.ID] {
			c.held[r.server.ID] = true
			c.report.except(c.target, r.server.ID, SecretMissing)
		} else if refusal, refused := lackOfPlace(c.target, r); refused {
			c.refuse(r, refusal)
		} else if refusal, refused := p.lackOfSignIn(c.target, r); refused {
			c.refuse(r, refusal)
		} else {
			p.deliver(c, r)
		}
	}
}

// lackOfPlace says why a client has no place for a server.
func lackOfPlace(t *adapters.Target, r request) (refusal diag.Diagnostic, refused bool) {
	var lack adapters.Lack
	switch {
	case t.Usual == nil:
		lack = t.NoFile
	case r.wanted.Directories != nil && t.DirectoryFile == "":
		lack.What = "keeps no servers per directory here"
		lack.Remedy = "put the server into a project's manifest"
	default:
		return refusal, false
	}
	refusal = diag.Warningf(diag.UnsupportedField, "%s %s, so it does not get this server", t.Name, lack.What).
		Next("%s, or leave %s out of the server's clients", lack.Remedy, t.Name)
	if t.Usual != nil && !r.server.NamesClients {
		refusal.Severity = diag.Note
	}
	return refusal, true
}

func (c *client) refuse(r request, refusal diag.Diagnostic) {
	if r.wanted.Server.Disabled() {
		c.report.except(c.target, r.server.ID, SwitchedOff)
		return
	}
	cause := Unsupported
	if refusal.Severity == diag.Note {
		cause = PassedOver
	}
	c.report.except(c.target, r.server.ID, cause)
	c.report.add(refusal.For(c.target.Name, r.server.ID).At(r.server.Place))
}

// deliver adds the entries that one request comes to.
func (p *planner) deliver(c *client, r request) {
	t := c.target
	var delivery adapters.Delivery
	destinations := p.destinationsOf(c, r)
	for _, d := range destinations {
		delivery = adapters.Deliver(d.Recipient(), p.order(d, r))
		if delivery.Entry != nil {
			c.wants = append(c.wants, p.newWant(r, d, delivery))
		}
	}
	if len(destinations) == 0 {
		// No directory is here, or none was looked for. What the client cannot do is worth saying all the same.
		delivery = adapters.Deliver(t.Usual.Recipient(), p.order(t.Usual, r))
	}
	for _, d := range delivery.Diagnostics {
		c.report.add(d.For(t.Name, r.server.ID).At(r.server.Place))
		if d.Code == diag.Blocked && d.Severity == diag.Warning && !r.wanted.Server.Disabled() {
			c.report.except(t, r.server.ID, Blocked)
		}
	}
	switch {
	case delivery.Unsupported:
		c.held[r.server.ID] = delivery.Hold
		c.report.except(t, r.server.ID, Unsupported)
	case delivery.Entry == nil:
		c.report.except(t, r.server.ID, SwitchedOff)
	case len(destinations) == 0:
		c.report.except(t, r.server.ID, NoDirectory)
	case t.Plugins != nil:
		state := t.Plugins.Dialect.PluginState()
		name := adapters.PluginName(r.wanted.Name)
		c.wants = append(c.wants, want{server: r.server, destination: t.Plugins, name: name, delivery: state})
	}
}

// destinationsOf returns where a server's entries belong, each place once.
func (p *planner) destinationsOf(c *client, r request) []*adapters.Destination {
	if r.wanted.Directories == nil {
		return []*adapters.Destination{p.usualDestination(c.target, r.wanted.Name)}
	}
	var destinations []*adapters.Destination
	for _, dir := range r.wanted.Directories {
		if d := c.target.Directories[dir]; d != nil && !slices.Contains(destinations, d) {
			destinations = append(destinations, d)
			p.noteWiderDirectory(c, r, dir)
		}
	}
	return destinations
}

// noteWiderDirectory says so when a client gives the server to more than the directory that the manifest names.
func (p *planner) noteWiderDirectory(c *client, r request, dir string) {
	t := c.target
	if !t.Widened[dir] {
		return
	}
	abbreviate := p.in.Machine.Abbreviate
	note := diag.Notef(diag.UnsupportedField, "%s keeps servers per repository, so all of %s gets this one",
		t.Name, abbreviate(t.Directories[dir].Directory))
	note = note.For(t.Name, r.server.ID).At(r.server.Place)
	c.report.add(note.Next("name that directory instead of %s", abbreviate(dir)))
}

// usualDestination is the client's server map, unless only another map that it reads has the name.
func (p *planner) usualDestination(t *adapters.Target, name string) *adapters.Destination {
	for _, other := range t.Others {
		if other.Role == adapters.Alternative && p.exists(other, name) && !p.exists(t.Usual, name) {
			return other
		}
	}
	return t.Usual
}

func (p *planner) exists(d *adapters.Destination, name string) bool {
	file := p.in.Snapshot.Files[d].File
	if file == nil {
		return false
	}
	entry, _ := file.Entry(d.Map, name) // a map that cannot be read is reported with its entries
	return entry.Exists()
}

func (p *planner) isMissing(d *adapters.Destination) bool {
	file := p.in.Snapshot.Files[d].File
	return file != nil && !file.Content.Exists
}

func (p *planner) order(d *adapters.Destination, r request) adapters.Order {
	hasNameRule := d.Target.Client.NameRule != nil
	return adapters.Order{Wanted: *r.wanted, Reveal: p.reveal, Exists: hasNameRule && p.exists(d, r.wanted.Name)}
}

func (p *planner) newWant(r request, d *adapters.Destination, delivery adapters.Delivery) want {
	secrets := p.in.secretsOf(delivery)
	w := want{server: r.server, destination: d, name: r.wanted.Name, delivery: delivery, secrets: secrets}
	if delivery.Concern != nil {
		w.concerns = diag.List{*delivery.Concern}
	}
	if t := d.Target; t.HidesUserFile && p.isMissing(d) {
		warning := diag.Warningf(diag.Blocked, "once this file exists, %s ignores all your own settings here", t.Name)
		w.concerns = append(w.concerns, warning.Next("copy your settings into it first, or create it with --force"))
	}
	return w
}

// noteLackOfClients explains why a manifest with servers changes nothing on a machine without clients.
func (p *planner) noteLackOfClients() {
	if p.in.Manifest == nil {
		return
	}
	hasActive := false
	for i := range p.in.Manifest.Servers {
		server := &p.in.Manifest.Servers[i]
		if len(server.Clients) > 0 {
			return
		}
		hasActive = hasActive || server.Active
	}
	if hasActive {
		p.add(diag.Notef(diag.NoCompatibleClient, "no server goes to any client on this machine").
			Next("`mcpsw clients` shows which were found; a client counts as installed once it has been started"))
	}
}

// checkCompatibility refuses a server that none of its clients can take, whether they are selected or not.
func (p *planner) checkCompatibility() {
	checked := map[string]bool{}
	for _, exception := range p.plan.Exceptions {
		refused := exception.Cause == Unsupported || exception.Cause == PassedOver
		if !refused || checked[exception.Server] {
			continue
		}
		checked[exception.Server] = true
		if server := p.declared[exception.Server]; !p.hasCompatibleClient(server) {
			p.add(diag.Errorf(diag.NoCompatibleClient, "none of the server's clients can take it").
				For("", server.ID).At(server.Place).
				Next("follow one of the warnings' remedies, or name another client"))
		}
	}
}

func (p *planner) hasCompatibleClient(server *manifest.Declared) bool {
	for i := range server.Wanted {
		r := request{server: server, wanted: &server.Wanted[i]}
		t := p.in.Snapshot.Target(r.wanted.Client)
		if _, refused := lackOfPlace(t, r); refused {
			continue
		}
		delivery := adapters.Deliver(t.Usual.Recipient(), p.order(t.Usual, r))
		if !delivery.Unsupported || delivery.Hold && p.exists(t.Usual, r.wanted.Name) {
			return true
		}
	}
	return false
}

// noteNoInstalledClient names the selected servers that only_installed keeps from every client.
// A plan does not, or it would each time.
func (p *planner) noteNoInstalledClient() {
	isHere := func(wanted manifest.Wanted) bool { return !p.in.Snapshot.Target(wanted.Client).Absent }
	for _, server := range p.in.Manifest.Servers {
		if len(server.Wanted) == 0 || !p.selectsServer(server.ID) || slices.ContainsFunc(server.Wanted, isHere) {
			continue
		}
		p.add(diag.Notef(diag.Blocked, "none of its clients is installed here, so only_installed leaves it out").
			For("", server.ID).At(server.Place).Next("`mcpsw clients` shows which were found"))
	}
}
