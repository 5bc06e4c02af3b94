package main

import (
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/disk"
)

type listCmd struct {
	manifestFlags
	selectionFlags
}

func (*listCmd) Help() string {
	return `It also shows the servers that the manifest does not manage, and works without a manifest.

Example:

	mcpsw list --client codex,cursor`
}

type listResult struct {
	Servers []view.Listed `json:"servers"`
}

func (c *listCmd) Run(s *session) error {
	options := s.options(c.manifestFlags)
	w, err := workspace.OpenOrEmpty(options)
	if err != nil {
		return err
	}
	overview, err := w.Survey(c.selection())
	if err != nil {
		return err
	}
	s.Result(listResult{Servers: view.List(overview)})
	s.Out.Overview(overview)
	elsewhere := workspace.ManifestElsewhere(options)
	if len(overview.Rows) == 0 {
		s.Out.Line(view.Plain, "No servers. `mcpsw add` and `mcpsw search` get you some.")
	} else if elsewhere == nil && !disk.Exists(w.Manifest.Path) {
		s.Out.Line(view.Plain, "There is no manifest yet. `mcpsw init` starts one from these servers.")
	}
	s.ShowUnserved(w.Unserved(c.selection()))
	return s.Report(append(elsewhere, overview.Diagnostics...)...)
}
