package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/plan"
)

// Remote is a remote server as far as it decides a sign-in. Client blocks may make several of one server.
type Remote struct {
	// ID is the server's, or the URL itself for one that no manifest declares.
	ID     string
	Server spec.Server
	// Bridged are the clients that would use mcpsw's sign-in, and Others the rest.
	Bridged, Others []string
	// Undeclared is set for a URL that the manifest lacks.
	Undeclared bool

	machine host.Machine
}

// Status reads the sign-in's file, and resolves nothing but the URL. It has no state if the server uses no sign-in.
func (r Remote) Status(ctx context.Context) (oauth.Status, error) {
	signIn, err := r.signIn(ctx, spec.Server{URL: r.Server.URL})
	if signIn == nil {
		return oauth.Status{}, err
	}
	return signIn.Status()
}

// IsKnownToSignIn reports whether the manifest or the server itself has said that there is a sign-in.
func (r Remote) IsKnownToSignIn(status oauth.Status) bool {
	return r.Server.OAuth != nil || status.Demanded
}

// IsDue reports whether some client cannot use the server until someone logs in.
func (r Remote) IsDue(status oauth.Status) bool {
	return len(r.Bridged) > 0 && r.IsKnownToSignIn(status) && status.State.NeedsLogin()
}

// Reminder names the login that is due.
func (r Remote) Reminder(severity diag.Severity) diag.Diagnostic {
	reminder := diag.Notef(diag.NeedsLogin, "it needs a sign-in").For("", r.ID).Next("run `mcpsw login %s`", r.ID)
	reminder.Severity = severity
	return reminder
}

// SignInToEnd returns nil if the server uses no sign-in. It does without a header whose secret is missing.
func (r Remote) SignInToEnd(ctx context.Context) (*oauth.SignIn, error) {
	if signIn, err := r.signIn(ctx, r.Server); err == nil {
		return signIn, nil
	}
	return r.signIn(ctx, spec.Server{URL: r.Server.URL})
}

// signIn resolves the secrets in a part of the server. It returns nil if the server uses no sign-in.
func (r Remote) signIn(ctx context.Context, toResolve spec.Server) (*oauth.SignIn, error) {
	if !oauth.Applies(r.Server) {
		return nil, nil
	}
	conn, err := launch.Prepare(toResolve, r.machine, launch.Resolver(ctx, r.machine))
	if err != nil {
		return nil, err
	}
	return oauth.For(r.Server, conn, r.machine), nil
}

// shared returns the remote as it will be once its sign-in is shared.
func (r Remote) shared() Remote {
	var settings spec.OAuth
	if r.Server.OAuth != nil {
		settings = *r.Server.OAuth
	}
	settings.Shared = true
	r.Server.OAuth = &settings
	return r
}

// CanShare reports whether the manifest could set shared, and does not yet.
func (r Remote) CanShare() bool {
	return !r.Undeclared && (r.Server.OAuth == nil || !r.Server.OAuth.Shared)
}

// Remotes returns those of the servers with these IDs, even if they are off. Without IDs, it returns those of all the
// servers that are on. It resolves no secret.
func (w *Workspace) Remotes(ids []string) ([]Remote, error) {
	var all []Remote
	var problems error
	targets := map[string]*adapters.Target{}
	for _, target := range w.targets(plan.Selection{}) {
		targets[target.Name] = target
	}
	for _, id := range ids {
		if !slices.ContainsFunc(w.Manifest.Servers, func(s manifest.Declared) bool { return s.ID == id }) {
			problems = errors.Join(problems, w.Manifest.NoSuchServer(id))
		}
	}
	for _, server := range w.Manifest.Servers {
		named := slices.Contains(ids, server.ID)
		if len(ids) > 0 && !named {
			continue
		}
		remotes := w.remotesOf(server, targets)
		if named && len(remotes) == 0 && server.Base.Transport != spec.Stdio {
			remotes = []Remote{{ID: server.ID, Server: server.Base, machine: w.Machine}}
		}
		if named && len(remotes) == 0 {
			local := diag.Errorf(diag.Usage, "the server runs on this machine, so there is nothing to sign in to")
			problems = errors.Join(problems, local.For("", server.ID).At(server.Place).
				Next("give it its credential as a secret in env"))
		}
		all = append(all, remotes...)
	}
	return all, problems
}

func (w *Workspace) remotesOf(server manifest.Declared, targets map[string]*adapters.Target) []Remote {
	var remotes []Remote
	for _, wanted := range server.Wanted {
		s, target := wanted.Server, targets[wanted.Client]
		if s.Transport == spec.Stdio || s.Disabled() || target == nil || target.Absent || target.Usual == nil {
			continue
		}
		i := slices.IndexFunc(remotes, func(r Remote) bool { return signInTerms(r.Server) == signInTerms(s) })
		if i < 0 {
			i = len(remotes)
			remotes = append(remotes, Remote{ID: server.ID, Server: s, machine: w.Machine})
		}
		remote := &remotes[i]
		delivery := adapters.Deliver(target.Usual.Recipient(), adapters.Order{Wanted: wanted, Exists: true})
		if delivery.Route != adapters.Bridge {
			remote.Others = append(remote.Others, wanted.Client)
			continue
		}
		// The settings that count are those of a client that uses the sign-in.
		if len(remote.Bridged) == 0 {
			remote.Server = s
		}
		remote.Bridged = append(remote.Bridged, wanted.Client)
	}
	return remotes
}

// signInTerms is equal for two forms of a server that are sure to have the same sign-in.
func signInTerms(s spec.Server) string {
	var o spec.OAuth
	if s.OAuth != nil {
		o = *s.OAuth
	}
	terms := []string{s.URL.String(), o.Account, o.ClientID, o.Issuer, o.Resource, string(o.Grant)}
	return fmt.Sprintf("%q %t %t", terms, o.OmitResource, oauth.Applies(s))
}

// serversAt returns the IDs of the servers that have this URL.
func (w *Workspace) serversAt(url string) []string {
	var ids []string
	for _, server := range w.Manifest.Servers {
		if server.Base.URL.Equal(spec.Literal(url)) {
			ids = append(ids, server.ID)
		}
	}
	return ids
}

// NamedOrAllRemote returns the names or, if there are none, the IDs of all remote servers, even those that are off.
func NamedOrAllRemote(options Options, names []string) []string {
	if len(names) > 0 {
		return names
	}
	for _, server := range Glance(options).Manifest.Servers {
		isRemote := func(wanted manifest.Wanted) bool { return wanted.Server.Transport != spec.Stdio }
		if server.Base.Transport != spec.Stdio || slices.ContainsFunc(server.Wanted, isRemote) {
			names = append(names, server.ID)
		}
	}
	return names
}

// Share sets shared in the oauth blocks of the servers, and checks the draft.
func (e *Edit) Share(ids []string) error {
	for _, id := range ids {
		if err := e.Draft.Set(edit.InServer(id).OAuth(), "shared", edit.True); err != nil {
			return err
		}
	}
	return e.Check(ids...)
}
