package main

import (
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
)

type fmtCmd struct {
	Check bool `help:"Write nothing, and fail if a file is not formatted."`
}

func (*fmtCmd) Help() string {
	return `It formats the manifest and its local file, and names those that change.
Comments, line ends and encoding stay.

Example:

	mcpsw fmt --check`
}

type fmtResult struct {
	Files []string `json:"files"`
}

func (c *fmtCmd) Run(s *session) error {
	formatting, err := workspace.Format(s.options(manifestFlags{}))
	if err != nil {
		return err
	}
	if !c.Check {
		if err := formatting.Save(); err != nil {
			return err
		}
	}
	paths := formatting.Paths()
	s.Result(fmtResult{Files: paths})
	for _, path := range paths {
		s.Out.Verbatim(view.Plain, s.Out.Path(path))
	}
	if c.Check && len(paths) > 0 {
		s.Msg.Line(view.Plain, "Not formatted: run `mcpsw fmt`.")
		return view.ErrReported
	}
	return nil
}
