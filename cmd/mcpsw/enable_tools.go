package main

import (
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

type switchToolsResult struct {
	switchResult
	Tools []string `json:"tools"`
}

// switchTools is enable and disable with --tool, which edit the servers' filters.
func (c *switchFlags) switchTools(s *session, e *workspace.Edit, clients []string, on bool) error {
	if len(c.Tool) == 0 || slices.Contains(c.Tool, "") {
		return diag.Errorf(diag.Usage, "--tool needs the name of a tool").Next("`mcpsw tools` lists them")
	}
	bridged, err := e.SwitchTools(c.IDs, clients, c.Tool, on)
	if err != nil {
		return err
	}
	if !on {
		if err := s.Report(e.UnknownTools(c.IDs, c.Tool)...); err != nil {
			return err
		}
	}
	if err := e.Save(); err != nil {
		return err
	}
	s.editResult(e, switchToolsResult{switchResult: c.result(on), Tools: c.Tool})
	tools := view.Join(c.Tool) + " of " + view.Join(c.IDs)
	return c.conclude(s, e, tools+": "+switchedState(on, clients), bridged)
}
