// Package oauth keeps a person signed in to remote servers.
//
// A SignIn is one file of tokens. Login fills it, with a person's help. A Keeper hands its token to a bridge, and
// has a detached process renew it under the file's lock, so that any number of bridges cause one refresh.
package oauth

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// SignIn is the sign-in that a server's settings select, whether or not it has tokens yet.
type SignIn struct {
	server   server
	settings spec.OAuth
	// declared is set if the server has an oauth block.
	declared bool
	file     file
	// address is the server's URL if that alone selects the sign-in, and holds no reference.
	address string
	machine host.Machine
}

// server is how to reach the MCP server.
type server struct {
	URL       string
	Transport spec.Transport
	Headers   map[string]string
}

// parsedURL cannot fail, since For has parsed the URL.
func (s server) parsedURL() *url.URL {
	address, _ := spec.ParseWebAddress(s.URL)
	return address
}

// Applies reports whether a server uses a sign-in when mcpsw connects to it. One without an oauth block does, unless it
// carries a credential of its own.
func Applies(s spec.Server) bool {
	if s.Transport == spec.Stdio || s.OAuth != nil {
		return s.OAuth != nil
	}
	for _, header := range s.Headers {
		if _, literal := header.Value.Plain(); !literal || strings.EqualFold(header.Name, "Authorization") {
			return false
		}
	}
	for site, text := range s.Texts() {
		if len(credential.Find(site, text, credential.Clear)) > 0 {
			return false
		}
	}
	return true
}

// For returns the sign-in of a server whose connection is resolved, or nil if none applies. It touches no file.
func For(s spec.Server, conn launch.Connection, m host.Machine) *SignIn {
	address, valid := spec.ParseWebAddress(conn.URL)
	if !valid || !Applies(s) || s.OAuth == nil && address.User != nil {
		return nil
	}
	signIn := &SignIn{server: server{URL: conn.URL, Transport: conn.Transport, Headers: conn.Headers}, machine: m}
	if s.OAuth != nil {
		signIn.settings, signIn.declared = *s.OAuth, true
	}
	if text, literal := s.URL.Plain(); literal && !signIn.declared {
		signIn.address = text
	}
	signIn.file = file(filepath.Join(directory(m), key(address, signIn.settings)+".json"))
	return signIn
}

func directory(m host.Machine) string { return filepath.Join(m.DataDir(), "sign-ins") }

// canBeTyped reports whether every shell takes an address as it is, and nothing in it could be a key.
func canBeTyped(address string) bool {
	odd := strings.Trim(strings.ToLower(address), "abcdefghijklmnopqrstuvwxyz0123456789:/._-")
	keys := credential.Find(spec.Site{Attribute: spec.URL}, spec.Literal(address), credential.Possible)
	return address != "" && odd == "" && len(keys) == 0
}

// key names a sign-in by all that says whose tokens it holds and what they are for. It is a stored format.
func key(address *url.URL, o spec.OAuth) string {
	resource := o.Resource
	if o.OmitResource {
		resource = "false"
	}
	parts := []string{spec.Origin(address) + address.RequestURI(), o.Account, o.ClientID, o.Issuer, resource}
	if o.Grant == spec.ClientCredentials {
		// No person can be asked for more scopes here, so other scopes make another sign-in.
		parts = append(parts, string(o.Grant), strings.Join(o.Scopes, " "))
	}
	text, _ := json.Marshal(parts) // Strings cannot fail.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// Key is equal for two sign-ins exactly if they share their tokens.
func (s *SignIn) Key() string { return string(s.file) }

// isForMachines reports whether the sign-in needs no person.
func (s *SignIn) isForMachines() bool { return s.settings.Grant == spec.ClientCredentials }

// Origin is that of the server.
func (s *SignIn) Origin() string { return spec.Origin(s.server.parsedURL()) }

// ForeignResource returns a server's resource setting, unless that is plainly on the server's own origin. Otherwise
// the server gets a token that is good for something else.
func ForeignResource(s spec.Server) string {
	if s.OAuth == nil {
		return ""
	}
	resource, isAddress := spec.ParseWebAddress(s.OAuth.Resource)
	own, isKnown := spec.ParseWebAddress(s.URL.String())
	if isAddress && isKnown && spec.Origin(resource) == spec.Origin(own) {
		return ""
	}
	return s.OAuth.Resource
}

// loginCommand is a command that renews this sign-in. A bridge knows no server ID, but login without one takes
// every server of the manifest that needs it.
func (s *SignIn) loginCommand() string {
	if canBeTyped(s.address) {
		return "`mcpsw login " + s.address + "`"
	}
	if !s.declared {
		return "`mcpsw login` with the server's ID or URL"
	}
	return "`mcpsw login`"
}
