package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

type initCmd struct {
	Project    bool `help:"Start ./mcpsw.hcl from the clients' files in this project."`
	Tidy       bool `help:"Shorten the manifest, as tidy does."`
	Everywhere bool `help:"Give every server to every installed client."`
	Yes        bool `short:"y" help:"Do not ask about the edits of --tidy and --everywhere."`
	selectionFlags
}

func (*initCmd) Help() string {
	return `It changes no client's file and never overwrites a manifest. Credentials go to secret files.

Examples:

	mcpsw init
	mcpsw init --tidy --everywhere
	mcpsw init -f ~/dotfiles/mcpsw.hcl`
}

func (c *initCmd) Run(s *session) error {
	scope, path := manifest.User, cmp.Or(s.machine.PathVar("MCPSW_MANIFEST"), s.machine.DefaultManifest())
	if c.Project {
		scope, path = manifest.Project, manifest.FileName
	}
	path = cmp.Or(s.machine.Expand(s.file), path)
	if _, err := os.Lstat(path); err == nil {
		return diag.Errorf(diag.ConfigIO, "the manifest exists already, and init never overwrites one").In(path).
			Next("take new servers into it with `mcpsw import`, or name another file with -f")
	}
	options := s.options(manifestFlags{})
	if !c.Project {
		if err := s.Report(workspace.ManifestElsewhere(options)...); err != nil {
			return err
		}
	}
	e, err := workspace.StartEdit(options, path, scope)
	if err != nil {
		return err
	}
	outcome, err := e.Init(c.selection(), c.askToShare(s))
	if err != nil {
		return err
	}
	showTaken(s, outcome)
	result := importResultOf(outcome)
	if c.Tidy || c.Everywhere {
		result.Edits, err = s.tidy(e, workspace.TidyScope{Shorten: c.Tidy, Everywhere: c.Everywhere}, c.Yes)
		if err != nil {
			return err
		}
	}
	if err := e.SaveTaken(outcome); err != nil {
		return err
	}
	s.editResult(e, result)
	return c.conclude(s, e, path)
}

// askToShare returns nil if there is nobody to ask. --yes does not answer: a personal server is not shared unseen.
func (c *initCmd) askToShare(s *session) func(client, name string) (bool, error) {
	if !s.Interactive() || c.Yes {
		return nil
	}
	return func(client, name string) (bool, error) {
		return s.YesNo(view.Question{
			About: client + " has " + name + " in this directory for you alone.",
			Title: "Put it in the project's manifest, for the whole team?",
		}, false)
	}
}

func (c *initCmd) conclude(s *session, e *workspace.Edit, path string) error {
	s.Out.StoredSecrets(e.Draft.Values)
	servers := len(e.Draft.Manifest.Servers)
	if servers == 0 {
		s.Out.Line(view.Green, "Found no servers to take, and wrote a starter to %s.", s.Out.Path(path))
		s.Out.Line(view.Faint, "Add one with `mcpsw add` or `mcpsw install`.")
	} else {
		s.Out.Line(view.Green, "Wrote %s with %s. No client's file was changed.",
			s.Out.Path(path), view.Count(servers, "server"))
		s.Out.Line(view.Faint, "Edit it, then run `mcpsw plan` and `mcpsw apply`.")
	}
	s.explainFinding(path)
	if !c.Everywhere && slices.ContainsFunc(e.Draft.Manifest.Servers, isForSomeClients) {
		s.Out.Line(view.Faint, "`mcpsw tidy --everywhere` gives every server to every installed client.")
	}
	if c.Tidy || s.JSON() {
		return nil
	}
	edits, err := e.WouldTidy(view.MaxTidyHints + 1)
	s.Out.TidyHint(edits)
	return err
}

// isForSomeClients passes over a server for single directories, which keeps its clients in any case.
func isForSomeClients(server manifest.Declared) bool {
	return server.NamesClients && server.Variants[0].Directories == nil
}

// explainFinding says how later commands get to a manifest that they would not find.
func (s *session) explainFinding(path string) {
	if !workspace.IsFoundUnnamed(s.options(manifestFlags{}), path) {
		s.Out.Line(view.Faint, "Name it with -f, set MCPSW_MANIFEST, or link to it from %s.",
			s.Out.Path(s.machine.DefaultManifest()))
	}
}
