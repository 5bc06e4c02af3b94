package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/doctor"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

type loginCmd struct {
	IDs       []string      `arg:"" optional:"" name:"id" help:"Servers, by ID or URL. Default: each that needs it."`
	Device    bool          `xor:"way" help:"Sign in with a code, on any device."`
	NoBrowser bool          `help:"Only print the address."`
	Status    bool          `xor:"way,edit" help:"Show the sign-ins, and contact nobody."`
	Share     bool          `xor:"edit" help:"Set shared in the manifest, so that every client uses the sign-in."`
	Timeout   time.Duration `default:"10m" placeholder:"DURATION" help:"How long each sign-in may take. Default: 10m."`
	editFlags
}

func (*loginCmd) Help() string {
	return `It opens $BROWSER or the system's browser, and also takes the address that the browser ends at
if you paste it. Bridges that are running use the new sign-in at once.

Example:

	mcpsw login linear --share --apply`
}

type loginResult struct {
	SignIns []view.SignIn `json:"sign_ins"`
	// Shared are the servers for which shared was set.
	Shared []string `json:"shared,omitempty"`
}

func (c *loginCmd) Run(s *session) error {
	result := loginResult{SignIns: []view.SignIn{}}
	s.Result(result)
	w, remotes, err := s.remotes(c.IDs, manifestFlags{Var: c.Var})
	if err != nil {
		return err
	}
	if c.Status {
		return c.showStatus(s, w, remotes)
	}
	if w == nil && (c.Share || c.Apply) {
		return diag.Errorf(diag.Usage, "the manifest has no server with that URL").
			Next("add it with `mcpsw add ID URL`")
	}
	chosen := workspace.ChooseForLogin(remotes, len(c.IDs) > 0, c.Share)
	if err := c.consent(s, w, chosen); err != nil {
		return err
	}

	working, failures := c.signInToAll(s, chosen)
	for _, remote := range working {
		result.SignIns = append(result.SignIns, remote.shown)
	}
	s.Result(result)
	isNew := func(one signedIn) bool { return one.isNew }
	if len(c.IDs) == 0 && failures == nil && !slices.ContainsFunc(working, isNew) {
		c.sayNoneIsDue(s, remotes)
	}
	if w == nil || failures != nil && len(working) == 0 {
		return failures
	}
	// One failure does not keep the other sign-ins from being shared, but it stops an apply.
	c.Apply = c.Apply && failures == nil
	return errors.Join(c.share(s, w, working, result), failures)
}

// consent asks before a stranger's manifest is acted on, and before any server gets a token that is meant for another.
func (c *loginCmd) consent(s *session, w *workspace.Workspace, remotes []workspace.Remote) error {
	if w == nil || c.Yes {
		return nil
	}
	if err := s.trustRemotes(w, remotes); err != nil {
		return err
	}
	for _, remote := range remotes {
		resource := oauth.ForeignResource(remote.Server)
		if resource == "" {
			continue
		}
		const format = "%s asks for a token that is good for %s, which is not its own address."
		s.Msg.Line(view.Plain, format, remote.ID, resource)
		if err := s.Confirm("Let that server have such a token?"); err != nil {
			return err
		}
	}
	return nil
}

// signedIn is a remote with a sign-in that works.
type signedIn struct {
	remote workspace.Remote
	shown  view.SignIn
	isNew  bool
}

func (c *loginCmd) signInToAll(s *session, remotes []workspace.Remote) ([]signedIn, error) {
	ctx, stop := interruptible()
	defer stop()
	pasted, stopReading := s.TypedLines()
	defer stopReading()
	logins := workspace.Logins{Named: len(c.IDs) > 0, Sharing: c.Share, Timeout: c.Timeout}
	if c.Device {
		logins.Flow = oauth.OnDevice
	}
	if !logins.Named {
		asked := s.Waiting("Asking the servers")
		remotes = workspace.DemandingSignIn(ctx, remotes)
		asked()
	}
	if ctx.Err() != nil {
		return nil, diag.Errorf(diag.Interrupted, "interrupted before anything was signed in to")
	}

	var done []signedIn
	var failures error
	for _, remote := range remotes {
		name := view.SignInName(remote.ID, remote.Server.Account())
		outcome, err := logins.SignIn(ctx, remote, c.person(s, name, pasted))
		switch {
		case ctx.Err() != nil:
			return nil, diag.Errorf(diag.Interrupted, "interrupted before %s was signed in to", name)
		case err != nil:
			failures = errors.Join(failures, err)
		default:
			shown := shownSignIn(remote, outcome.Status)
			done = append(done, signedIn{remote: remote, shown: shown, isNew: outcome.IsNew})
			if outcome.IsNew {
				s.Out.Line(view.Green, "Signed in to %s.", name)
			} else if logins.Named {
				s.Out.Line(view.Plain, "Already signed in to %s.", name)
			}
			s.Flush()
		}
	}
	return done, failures
}

func (c *loginCmd) person(s *session, name string, pasted <-chan string) oauth.Person {
	open := func(address string) bool { return !c.NoBrowser && oauth.OpenBrowser(s.machine, address) }
	return oauth.Person{
		Visit:     func(address string) { s.Visit(name, address, open(address)) },
		EnterCode: func(address, code string) { s.EnterCode(name, address, code) },
		Pasted:    pasted,
		Reject: func(reason string) {
			s.Msg.Line(view.Red, "%s", reason)
			s.Flush()
		},
	}
}

func (c *loginCmd) sayNoneIsDue(s *session, remotes []workspace.Remote) {
	s.Out.Line(view.Plain, "No server needs a login.")
	mayShare := func(remote workspace.Remote) bool { return oauth.Applies(remote.Server) && len(remote.Others) > 0 }
	if !c.Share && slices.ContainsFunc(remotes, mayShare) {
		s.Out.Line(view.Faint, "To sign in once for clients that now sign in themselves, run `mcpsw login --share`.")
	}
}

// share sets shared where that was asked for or is agreed to, and goes on to apply if that was asked for.
func (c *loginCmd) share(s *session, w *workspace.Workspace, done []signedIn, result loginResult) error {
	for _, one := range done {
		isWorthAsking := one.isNew && len(one.remote.Others) > 0
		if !isWorthAsking && !c.Share || !one.remote.CanShare() || slices.Contains(result.Shared, one.remote.ID) {
			continue
		}
		agreed, err := c.offerToShare(s, one.remote)
		if err != nil {
			return err
		}
		if agreed {
			result.Shared = append(result.Shared, one.remote.ID)
		}
	}
	if len(result.Shared) == 0 && !c.Apply {
		return nil
	}
	e, err := w.Edit()
	if err != nil {
		return err
	}
	e.PlanFollows = c.Apply && !s.Strict()
	if err := e.Share(result.Shared); err != nil {
		return err
	}
	if err := e.Save(); err != nil {
		return err
	}
	s.editResult(e, result)
	if len(result.Shared) > 0 {
		s.Out.Line(view.Green, "Set shared for %s in %s.", view.Join(result.Shared), s.Out.Paths(e.Paths()))
	}
	return s.finishPendingEdit(e, c.editFlags)
}

func (c *loginCmd) offerToShare(s *session, remote workspace.Remote) (bool, error) {
	others := view.Join(remote.Others)
	if c.Share {
		return true, nil
	}
	if s.Interactive() && !c.Yes {
		return s.YesNo(view.Question{Title: "Share this sign-in to " + remote.ID + " with " + others + "?"}, true)
	}
	s.Out.Line(view.Faint, "To share this sign-in with %s, run `mcpsw login %s --share`.", others, remote.ID)
	return false, nil
}

func (c *loginCmd) showStatus(s *session, w *workspace.Workspace, remotes []workspace.Remote) error {
	if w != nil && !c.Yes {
		if err := s.trustRemotes(w, workspace.WithSecretURL(remotes)); err != nil {
			return err
		}
	}
	result := loginResult{SignIns: []view.SignIn{}}
	var problems diag.List
	for _, remote := range remotes {
		status, err := remote.Status(context.Background())
		switch {
		case err != nil:
			problems = append(problems, diag.From(err)[0].For("", remote.ID))
		case status.State == "":
		case len(c.IDs) > 0 || remote.IsKnownToSignIn(status):
			result.SignIns = append(result.SignIns, shownSignIn(remote, status))
			if remote.IsDue(status) {
				problems = append(problems, remote.Reminder(diag.Warning))
			}
		}
	}
	s.Result(result)
	s.Out.SignIns(result.SignIns)
	return s.Report(problems...)
}

func shownSignIn(remote workspace.Remote, status oauth.Status) view.SignIn {
	clients := append([]string{}, remote.Bridged...)
	return view.SignIn{Server: remote.ID, Account: remote.Server.Account(), Status: status, Clients: clients}
}

// remotes finds the servers that login or logout was given. The workspace is nil if all are URLs that the manifest
// lacks.
func (s *session) remotes(names []string, flags manifestFlags) (*workspace.Workspace, []workspace.Remote, error) {
	ids, undeclared := workspace.ResolveURLs(s.options(flags), names)
	if len(names) > 0 && len(ids) == 0 {
		return nil, undeclared, nil
	}
	w, err := workspace.Open(s.options(flags))
	if err != nil {
		return nil, nil, err
	}
	remotes, err := w.Remotes(ids)
	return w, append(remotes, undeclared...), err
}

// trustRemotes asks before the servers of a manifest that was never applied here are contacted.
func (s *session) trustRemotes(w *workspace.Workspace, remotes []workspace.Remote) error {
	if applied, err := w.Applied(); err != nil || applied || len(remotes) == 0 {
		return err
	}
	servers := make([]*doctor.Subject, len(remotes))
	for i, remote := range remotes {
		servers[i] = &doctor.Subject{ID: remote.ID, Origin: doctor.Declared, Server: remote.Server}
	}
	return s.trustManifest(w, servers)
}
