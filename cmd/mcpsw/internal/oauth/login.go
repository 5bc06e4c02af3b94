package oauth

import (
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// offlineScope asks an OpenID provider for a refresh token.
const offlineScope = "offline_access"

// Person is whoever signs in. The texts that they are given come from the provider, but an address is safe to open.
type Person struct {
	// Visit sends them to the provider.
	Visit func(address string)
	// EnterCode sends them to the provider with a code, on any device.
	EnterCode func(address, code string)
	// Pasted yields the lines that they type, and is closed at the end of their input.
	Pasted <-chan string
	// Reject tells them what is wrong with such a line.
	Reject func(reason string)
}

// Flow is the way in which a person approves a sign-in.
type Flow int

// The flows.
const (
	InBrowser Flow = iota
	OnDevice
)

// login is one run of Login, once the provider is known.
type login struct {
	agent    *agent
	file     file
	person   Person
	provider provider
	// before is the record that the login replaces, and after the one that it builds.
	before, after record
}

// Login signs in, and replaces the tokens only if that succeeds. It returns ErrNoSignIn if there is nothing to sign
// in to.
func (s *SignIn) Login(ctx context.Context, flow Flow, person Person) error {
	before, err := s.file.readOrStartAnew()
	if err != nil {
		return err
	}
	a := s.agent()
	found, challenge, err := a.explore(ctx, before)
	if err != nil {
		return err
	}
	l := &login{agent: a, file: s.file, person: person, provider: found.provider, before: before}
	l.after = a.newRecord(found)
	l.after.Scopes = a.scopesToAsk(found, challenge, before)
	if s.isForMachines() {
		granted, err := a.grantToMachine(ctx, l.after, found.provider, before)
		if err != nil {
			return err
		}
		return l.save(ctx, granted)
	}
	// Alone, that scope would replace the provider's default ones.
	if len(l.after.Scopes) > 0 && slices.Contains(found.provider.ScopesSupported, offlineScope) {
		l.after.Scopes = union(l.after.Scopes, []string{offlineScope})
	}
	if flow == OnDevice || l.provider.AuthorizationEndpoint == "" {
		return l.onDevice(ctx)
	}
	return l.inBrowser(ctx)
}

// explore asks the server what it wants now, and discovers its provider.
func (a *agent) explore(ctx context.Context, before record) (discovery, *Challenge, error) {
	challenge, err := a.probe(ctx)
	if err != nil {
		return discovery{}, nil, err
	}
	if challenge == nil {
		challenge = before.Challenge
	} else {
		*challenge = challenge.mergedOver(before.Challenge)
	}
	found, err := a.discover(ctx, challenge, before.Issuer)
	return found, challenge, err
}

// identify settles which app asks, in the order of the specification.
func (l *login) identify(ctx context.Context, grant, redirectURI string) error {
	client, declared, err := l.agent.declaredApp(ctx, l.provider, l.before)
	if err == nil && !declared {
		client, err = l.agent.register(ctx, l.provider, grant, redirectURI, l.after.Scopes)
	}
	l.after.Client = client
	return err
}

func (l *login) inBrowser(ctx context.Context) error {
	if err := l.checkPKCE(); err != nil {
		return err
	}
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	callback, err := listen(l.agent.settings, state)
	if err != nil {
		return err
	}
	defer callback.close()
	if err := l.identify(ctx, codeGrant, callback.uri); err != nil {
		return err
	}
	l.person.Visit(l.authorizationURL(callback.uri, state, verifier))
	answer, err := callback.wait(ctx, l.person)
	if err != nil {
		return err
	}
	err = l.redeem(ctx, answer, callback.uri, verifier)
	callback.finish(err)
	return err
}

// checkPKCE stops at a provider that would not bind the code to this process. Some, such as Entra ID, do but do not
// say so, and there the person vouches for them by naming the issuer.
func (l *login) checkPKCE() error {
	methods := l.provider.CodeChallengeMethodsSupported
	if slices.Contains(methods, "S256") || len(methods) == 0 && l.agent.settings.Issuer != "" {
		return nil
	}
	failure := diag.Errorf(diag.LoginFailed, "the provider does not say that it supports PKCE with S256")
	if len(methods) == 0 {
		return failure.Next("if you know that it does, set issuer = %s in the oauth block", quote(l.provider.Issuer))
	}
	return failure.Next("try --device, or tell whoever runs the provider")
}

func (l *login) authorizationURL(redirectURI, state, verifier string) string {
	address, _ := url.Parse(l.provider.AuthorizationEndpoint) // Discovery has checked it.
	query := address.Query()
	if slices.Contains(l.after.Scopes, offlineScope) {
		// OpenID providers drop that scope without this.
		query.Set("prompt", "consent")
	}
	l.describeRequest(query)
	query.Set("response_type", "code")
	query.Set("client_id", l.after.Client.ID)
	query.Set("redirect_uri", redirectURI)
	query.Set("state", state)
	query.Set("code_challenge", oauth2.S256ChallengeFromVerifier(verifier))
	query.Set("code_challenge_method", "S256")
	address.RawQuery = query.Encode()
	return address.String()
}

// describeRequest adds what both flows ask for.
func (l *login) describeRequest(query url.Values) {
	for _, param := range l.agent.settings.Params {
		query.Set(param.Name, param.Value)
	}
	if len(l.after.Scopes) > 0 {
		query.Set("scope", strings.Join(l.after.Scopes, " "))
	}
	if l.after.Resource != "" {
		query.Set("resource", l.after.Resource)
	}
}

// redeem turns the provider's answer into tokens.
func (l *login) redeem(ctx context.Context, answer url.Values, redirectURI, verifier string) error {
	// This comes first: an answer from someone else has nothing to tell the person.
	issuerIsDue := answer.Has("iss") || l.provider.AuthorizationResponseIssParameterSupported
	if issuerIsDue && answer.Get("iss") != l.provider.Issuer {
		return diag.Errorf(diag.LoginFailed, "the answer does not come from the issuer %s", quote(l.provider.Issuer)).
			Next("try again; if it happens again, tell whoever runs the server")
	}
	if answer.Has("error") {
		refused := l.agent.errorOf(0, answer.Get("error"), answer.Get("error_description"))
		return l.agent.explain(refused, "the sign-in")
	}
	form := url.Values{"code": {answer.Get("code")}, "redirect_uri": {redirectURI}, "code_verifier": {verifier}}
	granted, err := l.agent.requestTokens(ctx, l.after, codeGrant, form)
	if err != nil {
		return l.agent.explain(err, "the code")
	}
	return l.save(ctx, granted)
}

func (l *login) save(ctx context.Context, granted record) error {
	unlock, err := l.file.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return l.file.write(granted)
}
