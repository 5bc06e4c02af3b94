package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/plan"
)

// Findings are what the subjects are chosen from.
type Findings struct {
	Manifest *manifest.Manifest
	Snapshot *snapshot.Snapshot
	// Plan converges on the manifest.
	Plan *plan.Plan
	// Selection's servers are tried even if they are off, and may be unmanaged.
	Selection plan.Selection
	OS        string
}

// Subjects returns what the selected clients would run, in the manifest's order, with those of one ID together.
func Subjects(findings Findings) ([]*Subject, error) {
	c := newChooser(findings)
	done := map[string]bool{}
	for i := range findings.Manifest.Servers {
		server := &findings.Manifest.Servers[i]
		done[server.ID] = true
		if findings.Selection.HasServer(server.ID) {
			c.addDeclared(server)
		}
	}
	var unknown diag.List
	for _, id := range findings.Selection.Servers {
		if done[id] {
			continue
		}
		done[id] = true
		found := false
		for _, target := range findings.Snapshot.Targets {
			found = c.addUnmanaged(id, id, target) || found
		}
		if !found {
			unknown = append(unknown, findings.Manifest.NoSuchServer(id))
		}
	}
	return c.subjects, unknown.Err()
}

// serverIn is a server's ID with a client's name.
type serverIn struct{ server, client string }

// chooser gathers subjects, and joins those that are alike.
type chooser struct {
	findings Findings
	// named is set when the person asked for certain servers.
	named    bool
	steps    map[serverIn][]*plan.Step
	causes   map[serverIn][]plan.Cause
	subjects []*Subject
	byForm   map[string]*Subject
}

func newChooser(findings Findings) *chooser {
	c := &chooser{
		findings: findings,
		named:    len(findings.Selection.Servers) > 0,
		steps:    map[serverIn][]*plan.Step{},
		causes:   map[serverIn][]plan.Cause{},
		byForm:   map[string]*Subject{},
	}
	for i := range findings.Plan.Steps {
		step := &findings.Plan.Steps[i]
		if step.Now != nil && step.Destination.Role != adapters.ForPlugins {
			key := serverIn{server: step.Server, client: step.Client()}
			c.steps[key] = append(c.steps[key], step)
		}
	}
	for _, exception := range findings.Plan.Exceptions {
		key := serverIn{server: exception.Server, client: exception.Client}
		c.causes[key] = append(c.causes[key], exception.Cause)
	}
	return c
}

func (c *chooser) addDeclared(server *manifest.Declared) {
	if !server.Active {
		subject := Subject{ID: server.ID, Origin: Declared, Server: server.Base, Place: server.Place}
		if !c.named {
			subject.Skip = "not active"
		}
		c.add(subject)
		return
	}
	for _, wanted := range server.Wanted {
		target := c.findings.Snapshot.Target(wanted.Client)
		if target == nil || !c.findings.Selection.HasClient(wanted.Client) {
			continue
		}
		c.addWanted(server, wanted, target)
		if c.named {
			c.addUnmanaged(server.ID, wanted.Name, target)
		}
	}
}

// addWanted adds what one client runs for a declared server, or will once the manifest is applied.
func (c *chooser) addWanted(server *manifest.Declared, wanted manifest.Wanted, target *adapters.Target) {
	key := serverIn{server: server.ID, client: target.Name}
	declared := Subject{ID: server.ID, Origin: Declared, Server: wanted.Server, Place: server.Place}
	client := Client{Target: target, Name: wanted.Name, Blocked: slices.Contains(c.causes[key], plan.Blocked)}
	if slices.Contains(c.causes[key], plan.PassedOver) {
		return
	}
	if len(c.steps[key]) == 0 {
		declared.Clients = []Client{client}
		declared.Skip = whyNoEntry(target, c.causes[key])
		c.add(declared)
		return
	}
	for _, step := range c.steps[key] {
		dialect := step.Destination.Dialect
		before, after := dialect.Read(step.Before), dialect.Read(step.After)
		changes := !step.Before.Exists() || !runsAlike(before, after)
		if changes && step.Before.Exists() && (step.Flag == diag.Drift || step.Flag == diag.Conflict) {
			found := snapshot.Found{Destination: step.Destination, Name: step.Name, Entry: before}
			c.addFound(server.ID, Drifted, found)
			continue
		}
		client.Entry = after
		client.Pending = changes
		client.Directory = step.Destination.Directory
		declared.Clients = []Client{client}
		declared.Skip = ""
		if after.Off() && !wanted.Server.Disabled() && !c.named {
			declared.Skip = "switched off in its client"
		}
		c.add(declared)
	}
}

func runsAlike(a, b *adapters.Entry) bool {
	first, _ := a.Server()
	second, _ := b.Server()
	return a.Fault() == "" && a.Same(b, adapters.Connection) && formOf(first) == formOf(second)
}

// whyNoEntry returns "" for a server that is tried although the plan has no entry for it.
func whyNoEntry(target *adapters.Target, causes []plan.Cause) string {
	switch {
	case target.Absent:
		return "its client is not installed"
	case slices.Contains(causes, plan.Unsupported):
		return "its client cannot take it"
	case slices.Contains(causes, plan.NoDirectory):
		return "this machine has none of its directories"
	}
	return ""
}

// addUnmanaged adds a client's entries of that name which no step settles, and reports whether it has any.
func (c *chooser) addUnmanaged(id, name string, target *adapters.Target) bool {
	if !target.Selected {
		return false
	}
	added := false
	steps := c.steps[serverIn{server: id, client: target.Name}]
	for _, found := range c.findings.Snapshot.Servers(target) {
		isManaged := slices.ContainsFunc(steps, func(step *plan.Step) bool {
			return step.Destination == found.Destination && step.FormerName() == found.Name
		})
		if found.Name == name && !isManaged && found.Destination.Role != adapters.Stranded {
			c.addFound(id, Unmanaged, found)
			added = true
		}
	}
	return added
}

// addFound adds an entry as it stands in a client's file.
func (c *chooser) addFound(id string, origin Origin, found snapshot.Found) {
	var secrets []string
	for _, step := range c.findings.Plan.Steps {
		if step.Destination == found.Destination && step.Name == found.Name {
			secrets = step.Secrets
		}
	}
	server, _ := found.Entry.Portable()
	d := found.Destination
	c.add(Subject{
		ID:      id,
		Origin:  origin,
		Server:  server,
		Clients: []Client{{Target: d.Target, Name: found.Name, Directory: d.Directory, Entry: found.Entry}},
		Secrets: secrets,
		Place:   diag.Place{File: d.File.Path},
	})
}

// add joins a subject to an earlier one that would run alike.
func (c *chooser) add(subject Subject) {
	subject.Skip = cmp.Or(subject.Skip, c.whySkip(&subject))
	if len(subject.Clients) > 0 && subject.Skip == "" && dependsOnDirectory(subject.Server) {
		subject.Directory = subject.Clients[0].Directory
	}
	key := fmt.Sprintf("%q %q %q %q", subject.ID, subject.Origin, subject.Skip, subject.Directory)
	key += formOf(subject.Server)
	if subject.Origin != Declared {
		// An entry stands for itself, and so fails by its client's name.
		key += subject.Clients[0].Target.Name
	}
	earlier := c.byForm[key]
	if earlier == nil {
		c.byForm[key] = &subject
		c.subjects = append(c.subjects, &subject)
		return
	}
	earlier.Clients = append(earlier.Clients, subject.Clients...)
	earlier.Server.StartupTimeout = max(earlier.Server.StartupTimeout, subject.Server.StartupTimeout)
	earlier.Server.OAuth = cmp.Or(earlier.Server.OAuth, subject.Server.OAuth)
}

// dependsOnDirectory reports whether a server may work in one directory and fail in another.
func dependsOnDirectory(server spec.Server) bool {
	isDirectory := func(ref *spec.Ref) bool { return ref.Kind == spec.Directory }
	return server.Transport == spec.Stdio || slices.ContainsFunc(server.Refs(), isDirectory)
}

func (c *chooser) whySkip(subject *Subject) string {
	server := subject.Server
	switch {
	case server.Disabled() && !c.named:
		return "disabled"
	case len(subject.Clients) > 0 && subject.Clients[0].Target.OS != c.findings.OS && server.Transport == spec.Stdio:
		return "runs on " + subject.Clients[0].Target.OS
	case hasRaw(server):
		return "only a client can expand its raw() text"
	}
	return ""
}

// formOf spells a server's connection and filters.
func formOf(s spec.Server) string {
	return fmt.Sprintf("%q", argv.Encode(argv.Bridge, s, func(string) bool { return true }))
}

func hasRaw(s spec.Server) bool {
	for _, text := range s.Texts() {
		if text.HasRaw() {
			return true
		}
	}
	return false
}
