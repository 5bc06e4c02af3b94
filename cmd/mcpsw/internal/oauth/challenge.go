package oauth

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Challenge is what a server says when it refuses a request for want of a token.
type Challenge struct {
	MetadataURL string   `json:"resource_metadata,omitempty"`
	Scopes      []string `json:"scopes,omitempty"`
	// StepUp is set when the token is good, but lacks the scopes.
	StepUp bool `json:"step_up,omitempty"`
	// Bearer is set when the server names the scheme that OAuth uses.
	Bearer bool `json:"bearer,omitempty"`
}

// ChallengeOf returns the challenge in a response, or nil if no other token could change the answer.
func ChallengeOf(resp *http.Response) *Challenge {
	if resp.StatusCode != http.StatusUnauthorized && resp.StatusCode != http.StatusForbidden {
		return nil
	}
	var found Challenge
	for _, header := range resp.Header.Values("WWW-Authenticate") {
		found.Bearer = found.Bearer || strings.HasPrefix(strings.ToLower(header), "bearer")
		// A header that cannot be parsed says no more than its status.
		challenges, _ := oauthex.ParseWWWAuthenticate([]string{header})
		for _, challenge := range challenges {
			if challenge.Scheme == "bearer" {
				found = Challenge{
					MetadataURL: challenge.Params["resource_metadata"],
					Scopes:      strings.Fields(challenge.Params["scope"]),
					StepUp:      challenge.Params["error"] == "insufficient_scope",
					Bearer:      true,
				}
			}
		}
	}
	if resp.StatusCode == http.StatusForbidden && !found.StepUp {
		return nil
	}
	return &found
}

// mergedOver returns the challenge laid over an earlier one. Scopes that a step-up asked for stay wanted.
func (c Challenge) mergedOver(earlier *Challenge) Challenge {
	if earlier == nil {
		return c
	}
	if c.MetadataURL == "" {
		c.MetadataURL = earlier.MetadataURL
	}
	if earlier.StepUp || len(c.Scopes) == 0 {
		c.Scopes, c.StepUp = union(earlier.Scopes, c.Scopes), earlier.StepUp || c.StepUp
	}
	return c
}

// The requests that may draw a challenge. The first opens no session, and is refused by more servers.
const (
	listProbe       = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	initializeProbe = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
		`{"protocolVersion":"` + wire.LastWithSessions + `",` +
		`"capabilities":{},"clientInfo":{"name":"mcpsw","version":"1"}}}`
)

// probe asks the server without a token. It returns nil if the server lets that pass, as some do until a tool is
// called.
func (a *agent) probe(ctx context.Context) (*Challenge, error) {
	method, bodies := http.MethodPost, []string{listProbe, initializeProbe}
	if a.server.Transport == spec.SSE {
		method, bodies = http.MethodGet, []string{""}
	}
	for _, body := range bodies {
		header := http.Header{"Accept": {"application/json, text/event-stream"}, "Content-Type": {"application/json"}}
		resp, err := a.send(ctx, method, a.server.URL, header, body)
		if err != nil {
			return nil, err
		}
		resp.Body.Close()
		if challenge := ChallengeOf(resp); challenge != nil {
			challenge.StepUp = false
			return challenge, nil
		}
		a.endSession(ctx, resp.Header.Get(wire.SessionHeader))
	}
	return nil, nil
}

func (a *agent) endSession(ctx context.Context, id string) {
	if id == "" {
		return
	}
	resp, err := a.send(ctx, http.MethodDelete, a.server.URL, http.Header{wire.SessionHeader: {id}}, "")
	if err == nil {
		resp.Body.Close()
	}
}

// union keeps the order in which the scopes first appear.
func union(lists ...[]string) []string {
	var all []string
	seen := map[string]bool{}
	for _, scope := range slices.Concat(lists...) {
		if !seen[scope] {
			seen[scope] = true
			all = append(all, scope)
		}
	}
	return all
}

// includes reports whether every wanted scope is among those given.
func includes(given, wanted []string) bool { return len(union(given, wanted)) == len(union(given)) }
