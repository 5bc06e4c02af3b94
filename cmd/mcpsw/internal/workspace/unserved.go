package workspace

import (
	"slices"
	"sync"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/plan"
)

// Unserved names the selected clients that are installed here, and that no server of the manifest is for.
//
// It names none for a project, whose clients are the team's choice, and none that the manifest switches off.
func (w *Workspace) Unserved(typed plan.Selection) []string {
	isAbsent := func(name string) bool { return !w.observer.HasClient(w.Manifest, name) }
	return lists.Drop(w.unnamedClients(typed), isAbsent)
}

// LookForUnserved starts a quicker Unserved beside other work, and returns the function that awaits it.
// It misses a client that was installed and never started.
func (w *Workspace) LookForUnserved(typed plan.Selection) (wait func() []string) {
	m, observer, unnamed := w.Manifest, w.observer, w.unnamedClients(typed)
	wait = sync.OnceValue(func() []string {
		return lists.Drop(unnamed, func(name string) bool { return !observer.HasRun(m, name) })
	})
	go wait()
	return wait
}

func (w *Workspace) unnamedClients(typed plan.Selection) []string {
	m := w.Manifest
	selection, err := w.Select(typed)
	if err != nil || m.Scope == manifest.Project || len(m.Servers) == 0 || len(selection.Servers) > 0 {
		return nil
	}
	named := map[string]bool{}
	for name, client := range m.Clients {
		named[name] = client.Off
	}
	for _, server := range m.Servers {
		for _, name := range server.Clients {
			named[name] = true
		}
	}
	var names []string
	for _, name := range slices.Concat(w.BuiltInClients(), w.OwnClients()) {
		if !named[name] && selection.HasClient(name) {
			names = append(names, name)
		}
	}
	return names
}
