package main

import (
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/plan/tidy"
)

type tidyCmd struct {
	Everywhere bool `help:"Also give every server to every installed client."`
	editFlags
}

func (*tidyCmd) Help() string {
	return `It shows each edit with its reason, and asks.
Servers that differ in a token, a directory or a pinned version stay apart.

Examples:

	mcpsw tidy
	mcpsw tidy --everywhere --apply`
}

type tidyResult struct {
	Edits []tidy.Edit `json:"edits"`
}

func (c *tidyCmd) Run(s *session) error {
	e, err := s.openEdit(c.editFlags)
	if err != nil {
		return err
	}
	made, err := s.tidy(e, workspace.TidyScope{Shorten: true, Everywhere: c.Everywhere}, c.Yes)
	if err != nil {
		return err
	}
	result := tidyResult{Edits: append([]tidy.Edit{}, made...)}
	if len(made) == 0 {
		s.editResult(e, result)
		s.Out.Line(view.Green, "Made no edit: the manifest stays as it is.")
		return s.finishEdit(e, c.editFlags)
	}
	// On a terminal, each edit has had its own question.
	if !c.Yes && !s.Interactive() {
		s.Result(result)
		return s.Confirm("Make these edits?")
	}
	if err := e.Save(); err != nil {
		return err
	}
	s.editResult(e, result)
	s.Out.Line(view.Green, "Made %s in %s.", view.Count(len(made), "edit"), s.Out.Paths(e.Paths()))
	return s.finishPendingEdit(e, c.editFlags)
}

// tidy shows each edit and makes it in the draft. On a terminal it asks first, unless yes is set.
func (s *session) tidy(e *workspace.Edit, what workspace.TidyScope, yes bool) ([]tidy.Edit, error) {
	acceptsAll := yes || !s.Interactive()
	return e.Tidy(what, func(edit tidy.Edit) (bool, error) {
		s.Out.TidyEdit(edit)
		if acceptsAll {
			return true, nil
		}
		defer s.Out.End()
		answer, err := s.YesNoAll(view.Question{Title: "Make this edit?"})
		acceptsAll = answer == view.All
		return answer != view.No, err
	})
}
