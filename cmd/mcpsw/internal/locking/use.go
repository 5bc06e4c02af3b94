package locking

import (
	"errors"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

// Manifests are the two readings of a manifest that decide which lock holds a request.
type Manifests struct {
	// Whole is the manifest with its local file, and Shared the same without.
	Whole, Shared *manifest.Manifest
}

// use is one way in which a server is started, on this machine or another.
type use struct {
	server *manifest.Declared
	wanted manifest.Wanted
	job    packages.Job
	// invocation keys the server's tools.
	invocation string
	// runsHere is set if some client of this machine gets the server in this way.
	runsHere bool
}

// usesOf lists the uses of all servers, active or not, and notes those that must be left alone.
func (l *Locks) usesOf(m *manifest.Manifest) ([]use, diag.List) {
	var uses []use
	var notes diag.List
	for i := range m.Servers {
		server := &m.Servers[i]
		var own diag.List
		for _, wanted := range slices.Concat(server.Wanted, server.Variants) {
			job, err := l.jobOf(wanted)
			if err != nil && !errors.Is(err, launcher.ErrNoLauncher) {
				own = lists.AppendNew(own, leftAlone(server, err.Error()))
			}
			if err != nil {
				continue
			}
			runsHere := !wanted.Server.Disabled() && slices.ContainsFunc(server.Wanted, func(w manifest.Wanted) bool {
				return w.Client == wanted.Client
			})
			uses = append(uses, use{
				server: server, wanted: wanted, job: job, invocation: invocationOf(job, m), runsHere: runsHere,
			})
		}
		notes = append(notes, own...)
	}
	return uses, notes
}

func leftAlone(server *manifest.Declared, reason string) diag.Diagnostic {
	return diag.Notef(diag.NotLockable, "%s is left as written: %s", server.ID, reason).
		For("", server.ID).
		At(server.Place).
		Next("lock = false on the server silences this")
}

// changesOf groups the uses by the directory of a lock that serves them. None of the changes is resolved yet.
func (l *Locks) changesOf(manifests Manifests) ([]*Change, diag.List) {
	whole, notes := l.usesOf(manifests.Whole)
	shared := whole
	if manifests.Shared != manifests.Whole {
		shared, _ = l.usesOf(manifests.Shared)
	}
	var changes []*Change
	byName := map[string]*Change{}
	add := func(lock *lockfile.Lock, u use) {
		request := u.job.Request()
		name := request.Name()
		if byName[name] == nil {
			byName[name] = &Change{Request: request, lock: lock, kept: lock.Find(request)}
			changes = append(changes, byName[name])
		}
		if byName[name].lock == lock {
			byName[name].uses = append(byName[name].uses, u)
		}
	}
	wholeByID := map[string][]use{}
	for _, u := range whole {
		wholeByID[u.server.ID] = append(wholeByID[u.server.ID], u)
	}
	for _, u := range shared {
		add(l.Shared, asRunHere(u, wholeByID[u.server.ID]))
	}
	if manifests.Shared != manifests.Whole {
		for _, u := range whole {
			add(l.Local, u)
		}
	}
	return changes, notes
}

// asRunHere gives a shared use what the local file adds to it, such as a registry's token. If that changes how the
// server is started, its tools here are not those of the shared server. Whole holds that server's uses here.
func asRunHere(shared use, whole []use) use {
	for _, u := range whole {
		if u.wanted.Client == shared.wanted.Client && u.job.Request().Equal(shared.job.Request()) {
			u.runsHere = u.runsHere && u.invocation == shared.invocation
			return u
		}
	}
	shared.runsHere = false
	return shared
}

// declaredAs returns the server that has or had an ID, or nil.
func declaredAs(m *manifest.Manifest, id string) *manifest.Declared {
	for i, server := range m.Servers {
		if server.ID == id || slices.Contains(server.RenamedFrom, id) {
			return &m.Servers[i]
		}
	}
	return nil
}

func namesOf(list []lockfile.Package) string {
	var names []string
	for _, p := range list {
		names = lists.AppendNew(names, p.Name)
	}
	return strings.Join(names, ", ")
}
