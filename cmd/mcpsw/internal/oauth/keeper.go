package oauth

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
)

const (
	// earlyWait bounds how long a request waits for a renewal while the old token is still good.
	earlyWait = 2 * time.Second
	// earlyPause spares such requests another wait for a provider that has just failed.
	earlyPause = 10 * time.Second
	// noteWait bounds how long an error waits to be noted in the file.
	noteWait = time.Second
	// rememberedSecrets is how many tokens a keeper can still hide, which covers any that a server may still quote.
	rememberedSecrets = 32
)

// Keeper gives a connection the current token. It reads the file for every request, so a login or a logout takes
// effect at once. It is safe for concurrent use.
type Keeper struct {
	signIn   *SignIn
	renewals singleflight.Group
	// passive is set when the keeper must not note refusals.
	passive bool

	mu         sync.Mutex
	secrets    []string
	lastFailed time.Time
}

// Token is what one request carries.
type Token struct {
	// Value is empty when there is none. The request is sent all the same, since the server may not need one.
	Value string
	// problem says why there is no better one.
	problem error
}

// Keeper returns a keeper for a bridge. It notes the server's refusals for the next login.
func (s *SignIn) Keeper() *Keeper { return &Keeper{signIn: s} }

// PassiveKeeper returns a keeper for a check, which writes nothing but a renewed token.
func (s *SignIn) PassiveKeeper() *Keeper { return &Keeper{signIn: s, passive: true} }

// Stored returns the token as it is, for a request that is not worth a renewal.
func (k *Keeper) Stored() Token {
	stored, err := k.read()
	return Token{Value: stored.AccessToken, problem: err}
}

// Token returns the token, renewed if it is about to expire. After a failure it returns the old one, on which the
// server has the last word.
func (k *Keeper) Token(ctx context.Context) Token {
	stored, err := k.read()
	if err != nil || !stored.expiresSoon() || !k.canRenew(stored) {
		return Token{Value: stored.AccessToken, problem: err}
	}
	if stored.expired() {
		return k.renew(ctx, stored, nil)
	}
	if k.hasJustFailed() {
		return Token{Value: stored.AccessToken}
	}
	ctx, cancel := context.WithTimeout(ctx, earlyWait)
	defer cancel()
	return Token{Value: k.renew(ctx, stored, nil).Value}
}

// Replace returns a token to try in place of one that the server has refused, and reports whether there is one.
func (k *Keeper) Replace(ctx context.Context, refused Token, challenge Challenge) (Token, bool) {
	stored, err := k.read()
	if stored.AccessToken != refused.Value && stored.AccessToken != "" {
		return Token{Value: stored.AccessToken}, true
	}
	if refused.problem != nil && !errors.Is(err, errDamaged) || !k.canRenew(stored) {
		return refused, false
	}
	// Only a machine can get more scopes by itself, and it asks for each once.
	if challenge.StepUp && (!k.signIn.isForMachines() || includes(stored.Scopes, challenge.Scopes)) {
		return refused, false
	}
	renewed := k.renew(ctx, stored, &challenge)
	return renewed, renewed.problem == nil && renewed.Value != ""
}

func (k *Keeper) canRenew(stored record) bool {
	return stored.RefreshToken != "" || k.signIn.isForMachines()
}

// renew starts one renewal for all the requests that want it.
func (k *Keeper) renew(ctx context.Context, stale record, challenge *Challenge) Token {
	done := k.renewals.DoChan(stale.AccessToken, func() (any, error) {
		return nil, k.signIn.renew(context.WithoutCancel(ctx), stale, challenge)
	})
	var problem error
	select {
	case result := <-done:
		problem = result.Err
	case <-ctx.Done():
		problem = context.Cause(ctx)
	}
	if problem == nil {
		return k.Stored()
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.lastFailed = time.Now()
	return Token{Value: stale.AccessToken, problem: problem}
}

func (k *Keeper) hasJustFailed() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return time.Since(k.lastFailed) < earlyPause
}

// Explain says what to do about a refusal that no other token has mended.
func (k *Keeper) Explain(refused Token, challenge Challenge) diag.Diagnostic {
	var problem diag.Diagnostic
	if refused.problem != nil && !errors.Is(refused.problem, errDamaged) {
		problem = diag.From(refused.problem)[0]
	}
	switch {
	case problem.Code == diag.NeedsLogin:
	case problem.Code != "" && refused.Value != "":
		problem.Message = "the token cannot be renewed for now, but the sign-in is kept: " + problem.Message
		return problem
	case problem.Code != "":
		return problem
	case k.signIn.isForMachines():
		return diag.Errorf(diag.LoginFailed, "the server refuses the token that the provider gives this app").
			Next("check scopes and resource in the oauth block, and what the app may do")
	case refused.Value == "" && !challenge.Bearer && !k.signIn.declared:
		return diag.Errorf(diag.ServerFailed, "the server wants a credential").
			Next("give it one in headers or, if it signs people in, run %s", k.signIn.loginCommand())
	}

	stored, _ := k.read()
	k.note(refused, challenge)
	login := k.signIn.loginCommand()
	scopes := quote(strings.Join(challenge.Scopes, " "))
	switch {
	case problem.Code != "":
	case refused.Value == "":
		problem = diag.Errorf(diag.NeedsLogin, "the server demands a sign-in")
	case challenge.StepUp && len(challenge.Scopes) == 0:
		return diag.Errorf(diag.LoginFailed, "this needs more scopes, and the server does not say which").
			Next("list them as scopes in the oauth block, and then run %s", login)
	case challenge.StepUp && includes(stored.Scopes, challenge.Scopes):
		return diag.Errorf(diag.LoginFailed, "this needs the scopes %s, which the provider did not grant", scopes).
			Next("have your account given that access, and only then run %s", login)
	case challenge.StepUp:
		problem = diag.Errorf(diag.NeedsLogin, "this needs the scopes %s", scopes)
	default:
		problem = diag.Errorf(diag.NeedsLogin, "the server no longer accepts the sign-in")
	}
	return problem.Next("run %s", login)
}

// note saves a refusal, so that login knows that it is due and what to ask for. Without it login still works, so a
// failure is of no account.
func (k *Keeper) note(refused Token, challenge Challenge) {
	if k.passive {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), noteWait)
	defer cancel()
	file := k.signIn.file
	unlock, err := file.lock(ctx)
	if err != nil {
		return
	}
	defer unlock()
	stored, err := file.read()
	if err != nil || stored.AccessToken != refused.Value {
		return
	}
	noted := stored
	noted.Server = k.signIn.Origin()
	noted.Refused = stored.Refused || !challenge.StepUp
	noted.Challenge = new(challenge.mergedOver(stored.Challenge))
	if !reflect.DeepEqual(noted, stored) {
		_ = file.write(noted)
	}
}

// read remembers the record's secrets for Redact.
func (k *Keeper) read() (record, error) {
	stored, err := k.signIn.file.read()
	k.mu.Lock()
	defer k.mu.Unlock()
	k.secrets = lists.AppendNew(k.secrets, stored.secrets()...)
	k.secrets = k.secrets[max(0, len(k.secrets)-rememberedSecrets):]
	return stored, err
}

// Redact hides the tokens in text that is about to be shown.
func (k *Keeper) Redact(text string) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return credential.Redact(text, k.secrets)
}
