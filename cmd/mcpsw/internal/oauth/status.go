package oauth

import (
	"context"
	"time"
)

// State says whether a sign-in can be used, as far as its file tells.
type State string

// The states.
const (
	SignedIn State = "signed_in"
	// SignedOut has no tokens.
	SignedOut State = "signed_out"
	// Ended has tokens that have run out, or that the server or the provider refuses.
	Ended State = "ended"
	// NeedsScopes works, but the server or the manifest wants scopes that were not asked for.
	NeedsScopes State = "needs_scopes"
	// Automatic needs no login: a machine gets its tokens by itself.
	Automatic State = "automatic"
)

// NeedsLogin reports whether a login would change the state.
func (s State) NeedsLogin() bool { return s == SignedOut || s == Ended || s == NeedsScopes }

// Status describes a sign-in. It holds no token.
type Status struct {
	State  State    `json:"state"`
	Issuer string   `json:"issuer,omitempty"`
	Scopes []string `json:"scopes,omitempty"`
	// Until is when the sign-in ends. It is zero for one that can be renewed.
	Until time.Time `json:"until,omitzero"`
	// Demanded is set once it is known that the server wants a sign-in.
	Demanded bool `json:"-"`
}

// Status reads the sign-in's file, and asks nobody.
func (s *SignIn) Status() (Status, error) {
	stored, err := s.file.readOrStartAnew()
	status := Status{
		State:    s.state(stored),
		Issuer:   stored.Issuer,
		Scopes:   stored.Scopes,
		Demanded: stored.AccessToken != "" || stored.Challenge != nil,
	}
	if stored.RefreshToken == "" && !s.isForMachines() {
		status.Until = stored.Expires
	}
	return status, err
}

func (s *SignIn) state(stored record) State {
	switch {
	case s.isForMachines():
		return Automatic
	case stored.AccessToken == "":
		return SignedOut
	case stored.Refused || stored.expired() && stored.RefreshToken == "":
		return Ended
	case stored.Challenge != nil && stored.Challenge.StepUp, !includes(stored.Scopes, s.settings.Scopes):
		return NeedsScopes
	}
	return SignedIn
}

// IsDemanded asks the server whether it wants a sign-in, now or at a later call.
func (s *SignIn) IsDemanded(ctx context.Context) bool {
	a := s.agent()
	challenge, err := a.probe(ctx)
	if err != nil || challenge != nil && challenge.Bearer {
		return err == nil
	}
	_, described, _ := a.resourceMetadata(ctx, challenge)
	return described
}

// Confirm renews a token that has expired, so that the status is more than a hope.
func (s *SignIn) Confirm(ctx context.Context) { s.PassiveKeeper().Token(ctx) }
