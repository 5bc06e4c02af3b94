package workspace

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/plan"
)

// SwitchTools drafts and checks the showing or hiding of tools. A client that cannot filter would lose the server,
// so such a server is allowed the bridge. Their IDs are returned.
func (e *Edit) SwitchTools(ids, clients, tools []string, on bool) (bridged []string, err error) {
	servers, err := e.Declared(ids)
	if err != nil {
		return nil, err
	}
	for _, server := range servers {
		if err := e.Draft.SwitchTools(server, clients, tools, on); err != nil {
			return nil, err
		}
	}
	if err := e.Check(); err != nil {
		return nil, err
	}
	for _, server := range servers {
		only := plan.Selection{Servers: []string{server.ID}}
		if countRefusals(e.Workspace.validate(e.Draft.Manifest, only)) <= countRefusals(e.Workspace.Validate(only)) {
			continue
		}
		allowed, err := e.Draft.AllowBridge(server.ID)
		if err != nil {
			return nil, err
		}
		if allowed {
			bridged = append(bridged, server.ID)
		}
	}
	return bridged, e.Check(ids...)
}

func countRefusals(problems diag.List) int {
	count := 0
	for _, problem := range problems {
		if problem.Code == diag.UnsupportedField || problem.Code == diag.NoCompatibleClient {
			count++
		}
	}
	return count
}

// UnknownTools warns of each name that matches no tool of a server, where the lock has those on record. A mistyped one
// would leave in sight the tool that was to be hidden.
func (e *Edit) UnknownTools(ids, patterns []string) diag.List {
	locks, err := e.Locks()
	if err != nil {
		return nil // The next plan reports that.
	}
	var warnings diag.List
	for _, id := range ids {
		known := locks.ToolNames(id)
		for _, pattern := range patterns {
			matches := func(name string) bool { return spec.Matches(pattern, name) }
			if len(known) == 0 || slices.ContainsFunc(known, matches) {
				continue
			}
			warning := diag.Warningf(diag.ServerDoubtful, "the lock knows no tool %q of this server", pattern)
			next := diag.Suggest(pattern, known, "`mcpsw tools "+id+"` lists them")
			warnings = append(warnings, warning.For("", id).Next("%s", next))
		}
	}
	return warnings
}
