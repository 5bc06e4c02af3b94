package main

import (
	"context"
	"errors"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
)

type logoutCmd struct {
	IDs []string `arg:"" optional:"" name:"id" help:"Servers, by ID or URL. Default: all of the manifest."`
	All bool     `help:"End every sign-in on this machine, even of servers that no manifest has any more."`
	Yes bool     `short:"y" aliases:"auto-approve" help:"Do not ask, although the manifest was never applied here."`
	manifestFlags
}

func (*logoutCmd) Help() string {
	return `It has the provider revoke the tokens where it can, and deletes them. Clients' own sign-ins stay.

Example:

	mcpsw logout linear`
}

type logoutResult struct {
	SignedOut []signedOut `json:"signed_out"`
}

type signedOut struct {
	Server  string `json:"server"`
	Account string `json:"account,omitempty"`
	Revoked bool   `json:"revoked"`
}

// signInToEnd is a sign-in that is to be ended.
type signInToEnd struct {
	signIn          *oauth.SignIn
	server, account string
}

func (c *logoutCmd) Run(s *session) error {
	result := logoutResult{SignedOut: []signedOut{}}
	s.Result(result)
	if c.All && len(c.IDs) > 0 {
		return diag.Errorf(diag.Usage, "--all does not go with an ID").Next("leave one of them out")
	}
	all, failures := c.find(s)
	ctx, stop := interruptible()
	defer stop()
	for _, one := range all {
		logout, err := one.signIn.Logout(ctx)
		failures = errors.Join(failures, err)
		if err != nil || !logout.HadTokens {
			continue
		}
		ended := signedOut{Server: one.server, Account: one.account, Revoked: logout.Revoked}
		result.SignedOut = append(result.SignedOut, ended)
		failures = errors.Join(failures, showLogout(s, one, logout))
	}
	s.Result(result)
	if len(result.SignedOut) == 0 && failures == nil {
		s.Out.Line(view.Plain, "There was no sign-in to end.")
	}
	return failures
}

func (c *logoutCmd) find(s *session) ([]signInToEnd, error) {
	var all []signInToEnd
	if c.All {
		stored, err := oauth.All(s.machine)
		for _, signIn := range stored {
			all = append(all, signInToEnd{signIn: signIn, server: signIn.Origin()})
		}
		return all, err
	}
	w, remotes, err := s.remotes(workspace.NamedOrAllRemote(s.options(c.manifestFlags), c.IDs), c.manifestFlags)
	if err != nil {
		return nil, err
	}
	withSecrets := lists.Keep(remotes, func(r workspace.Remote) bool { return len(r.Server.Refs()) > 0 })
	if w != nil && !c.Yes {
		if err := s.trustRemotes(w, withSecrets); err != nil {
			return nil, err
		}
	}
	var failures error
	for _, remote := range remotes {
		signIn, err := remote.SignInToEnd(context.Background())
		failures = errors.Join(failures, err)
		if signIn != nil {
			all = append(all, signInToEnd{signIn: signIn, server: remote.ID, account: remote.Server.Account()})
		}
	}
	return all, failures
}

func showLogout(s *session, one signInToEnd, logout oauth.LogoutResult) error {
	name := view.SignInName(one.server, one.account)
	if logout.Revoked {
		s.Out.Line(view.Green, "Signed out of %s, and revoked its tokens.", name)
		return nil
	}
	s.Out.Line(view.Green, "Signed out of %s.", name)
	problem := diag.Notef(diag.LoginFailed, "the provider cannot revoke tokens, so a copy of them would still work")
	if logout.NotRevoked != nil {
		problem = diag.Warningf(diag.LoginFailed, "the tokens are gone, but not revoked: %v", logout.NotRevoked)
	}
	return s.Report(problem.For("", one.server).Next("remove mcpsw from the connected apps of your account there"))
}
