package workspace

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/jobs"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// probeWait bounds the question to a server that may well need no sign-in.
const probeWait = 10 * time.Second

// ResolveURLs turns each URL among the names into the IDs of the manifest's servers that have it. Any other URL
// stands for itself.
func ResolveURLs(options Options, names []string) (ids []string, undeclared []Remote) {
	for _, name := range names {
		if _, isURL := spec.ParseWebAddress(name); !isURL {
			ids = append(ids, name)
			continue
		}
		declared := Glance(options).serversAt(name)
		ids = append(ids, declared...)
		if len(declared) == 0 {
			undeclared = append(undeclared, Remote{
				ID:         credential.MaskLine(name),
				Server:     spec.Server{Transport: spec.HTTP, URL: spec.Literal(name)},
				Undeclared: true,
				machine:    options.Machine,
			})
		}
	}
	return ids, undeclared
}

// ChooseForLogin returns the remotes whose sign-in some client uses, or will use once it is shared. A server that was
// named is signed in to in any case, since doctor and tools use that too.
func ChooseForLogin(remotes []Remote, named, sharing bool) []Remote {
	var chosen []Remote
	for _, remote := range remotes {
		sameServer := func(other Remote) bool { return other.ID == remote.ID }
		isUsed := func(other Remote) bool { return sameServer(other) && len(other.Bridged) > 0 }
		standsIn := named && !slices.ContainsFunc(remotes, isUsed) && !slices.ContainsFunc(chosen, sameServer)
		if (isUsed(remote) || sharing || standsIn) && (named || oauth.Applies(remote.Server)) {
			chosen = append(chosen, remote)
		}
	}
	return chosen
}

// WithSecretURL returns the remotes whose sign-in cannot be found without resolving a secret.
func WithSecretURL(remotes []Remote) []Remote {
	return lists.Drop(remotes, func(remote Remote) bool {
		_, plain := remote.Server.URL.Plain()
		return plain
	})
}

// Logins is one run of the login command.
type Logins struct {
	// Named is set when the person named the servers. Each is then signed in to anew, unless it is only to be shared.
	Named, Sharing bool
	Flow           oauth.Flow
	Timeout        time.Duration

	// done holds the keys of the sign-ins that were made, which several servers may have in common.
	done []string
}

// LoginOutcome is a sign-in that works. It is not new if it did so before.
type LoginOutcome struct {
	Status oauth.Status
	IsNew  bool
}

// SignIn signs in to a server, unless its sign-in works and may be kept.
func (l *Logins) SignIn(ctx context.Context, remote Remote, person oauth.Person) (LoginOutcome, error) {
	late := diag.Errorf(diag.LoginFailed, "the sign-in was not finished within %v", l.Timeout).
		Next("run the command again, or raise --timeout")
	ctx, cancel := context.WithTimeoutCause(ctx, l.Timeout, late)
	defer cancel()
	outcome, err := l.signIn(ctx, remote, person)
	switch {
	case err == nil:
		return outcome, nil
	case errors.Is(err, oauth.ErrNoSignIn):
		err = diag.Errorf(diag.LoginFailed, "%v", err).
			Next("check its url; if its provider is known, set that as issuer in the oauth block")
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	}
	return LoginOutcome{}, diag.From(err)[0].For("", remote.ID)
}

func (l *Logins) signIn(ctx context.Context, remote Remote, person oauth.Person) (LoginOutcome, error) {
	if l.Sharing {
		remote = remote.shared()
	}
	signIn, err := remote.signIn(ctx, remote.Server)
	if err != nil {
		return LoginOutcome{}, err
	}
	if signIn == nil {
		failure := diag.Errorf(diag.LoginFailed, "the server carries a credential of its own, and so uses no sign-in")
		return LoginOutcome{}, failure.Next("to sign in all the same, add --share")
	}
	wanted := l.Named && !l.Sharing && !slices.Contains(l.done, signIn.Key())
	if !wanted {
		signIn.Confirm(ctx)
		status, err := signIn.Status()
		if err != nil || !status.State.NeedsLogin() {
			return LoginOutcome{Status: status}, err
		}
	}
	if err := signIn.Login(ctx, l.Flow, person); err != nil {
		return LoginOutcome{}, err
	}
	l.done = append(l.done, signIn.Key())
	status, err := signIn.Status()
	return LoginOutcome{Status: status, IsNew: true}, err
}

// DemandingSignIn leaves out the remotes that show no sign of wanting one. It asks them side by side. A server that
// cannot be reached is left out too, since finding such faults is doctor's job.
func DemandingSignIn(ctx context.Context, remotes []Remote) []Remote {
	type question struct {
		remote  Remote
		demands bool
	}
	questions := make([]*question, len(remotes))
	for i, remote := range remotes {
		questions[i] = &question{remote: remote}
	}
	pool := jobs.Pool[*question]{AtOnce: jobs.Probes}
	pool.Run(questions, func(q *question) { q.demands = q.remote.demandsSignIn(ctx) })
	var demanding []Remote
	for _, q := range questions {
		if q.demands {
			demanding = append(demanding, q.remote)
		}
	}
	return demanding
}

func (r Remote) demandsSignIn(ctx context.Context) bool {
	if r.Server.OAuth != nil {
		return true
	}
	signIn, _ := r.signIn(ctx, r.Server)
	if signIn == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, probeWait)
	defer cancel()
	status, _ := signIn.Status()
	return status.Demanded || signIn.IsDemanded(ctx)
}
