package main

import (
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

// switchFlags are shared by enable and disable.
type switchFlags struct {
	IDs    []string `arg:"" optional:"" name:"id" help:"The servers."`
	All    bool     `help:"Every server."`
	Client []string `placeholder:"NAME" help:"Only in these clients."`
	Tool   []string `placeholder:"NAME" help:"Only these tools of the servers; * stands for any text."`
	Local  bool     `help:"Only on this machine, through mcpsw.local.hcl."`
	editFlags
}

type enableCmd struct{ switchFlags }

func (*enableCmd) Help() string {
	return `With --client, it also gives the server to a client that does not have it yet.
With --all too, that client gets every server, also those that are added later.

Examples:

	mcpsw enable github --client gemini --apply
	mcpsw enable --all --client zed`
}

func (c *enableCmd) Run(s *session) error { return c.run(s, true) }

type disableCmd struct{ switchFlags }

func (*disableCmd) Help() string {
	return `A client with no off switch loses the entry until the server is enabled again,
and then gets its own keys back.

Example:

	mcpsw disable github --apply`
}

func (c *disableCmd) Run(s *session) error { return c.run(s, false) }

type switchResult struct {
	Enabled  []string `json:"enabled,omitempty"`
	Disabled []string `json:"disabled,omitempty"`
}

func (c *switchFlags) run(s *session, on bool) error {
	if c.All == (len(c.IDs) > 0) {
		return diag.Errorf(diag.Usage, "name the servers, or give --all").Next("`mcpsw list` shows them")
	}
	e, err := s.openEdit(c.editFlags)
	if err != nil {
		return err
	}
	clients, err := e.Workspace.ClientNames(c.Client)
	if err != nil {
		return err
	}
	e.Draft.Local = c.Local
	if c.All {
		c.IDs = e.ServerIDs(clients)
	}
	if c.Tool != nil {
		return c.switchTools(s, e, clients, on)
	}
	if err := c.edit(e, clients, on); err != nil {
		return err
	}
	if err := e.Save(); err != nil {
		return err
	}
	s.editResult(e, c.result(on))
	servers := view.Join(c.IDs)
	if c.All {
		servers = view.Count(len(c.IDs), "server")
	}
	return c.conclude(s, e, servers+": "+switchedState(on, clients), nil)
}

func (c *switchFlags) result(on bool) switchResult {
	if on {
		return switchResult{Enabled: c.IDs}
	}
	return switchResult{Disabled: c.IDs}
}

func switchedState(on bool, clients []string) string {
	state := "disabled"
	if on {
		state = "enabled"
	}
	if len(clients) > 0 {
		state += " in " + view.Join(clients)
	}
	return state
}

// conclude says what holds now that the edit is saved, and which servers were allowed the bridge for that.
func (c *switchFlags) conclude(s *session, e *workspace.Edit, outcome string, bridged []string) error {
	if !e.Changed() {
		s.Out.Line(view.Plain, "%s already.", outcome)
		return s.finishEdit(e, c.editFlags)
	}
	s.Out.Line(view.Green, "%s.", outcome)
	for _, id := range bridged {
		s.Out.Line(view.Plain, "%s now has bridge = true, for the clients that cannot hide a tool themselves.", id)
	}
	return s.finishPendingEdit(e, c.editFlags)
}

// edit makes the change in the draft. The IDs become those that the clients then have.
func (c *switchFlags) edit(e *workspace.Edit, clients []string, on bool) error {
	if c.All && on && len(clients) > 0 {
		err := e.GiveAll(clients)
		c.IDs = e.ServerIDs(clients)
		return err
	}
	return e.Switch(c.IDs, clients, on)
}
