package workspace

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/plan"
)

// Unserved names the selected clients that are installed here, and that no server of the manifest is for.
//
// It names none for a project, whose clients are the team's choice, and none that the manifest switches off.
func (w *Workspace) Unserved(typed plan.Selection) []string {
	return w.unserved(typed, w.observer.HasClient)
}

// UnservedThatRan is a quicker Unserved, which misses a client that was installed and never started.
func (w *Workspace) UnservedThatRan(typed plan.Selection) []string {
	return w.unserved(typed, w.observer.HasRun)
}

func (w *Workspace) unserved(typed plan.Selection, isHere func(*manifest.Manifest, string) bool) []string {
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
		if !named[name] && selection.HasClient(name) && isHere(m, name) {
			names = append(names, name)
		}
	}
	return names
}
