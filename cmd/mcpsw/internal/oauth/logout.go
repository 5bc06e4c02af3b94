package oauth

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// LogoutResult is what a logout did.
type LogoutResult struct {
	// HadTokens is false if there was no sign-in.
	HadTokens bool
	Revoked   bool
	// NotRevoked says why a provider that can revoke tokens did not.
	NotRevoked error
}

// Logout has the provider revoke the tokens if it can, and deletes them in any case.
func (s *SignIn) Logout(ctx context.Context) (LogoutResult, error) {
	if _, err := os.Lstat(string(s.file)); errors.Is(err, fs.ErrNotExist) {
		return LogoutResult{}, nil
	}
	// Under the lock, no renewal can bring the tokens back.
	unlock, err := s.file.lock(ctx)
	if err != nil {
		return LogoutResult{}, err
	}
	defer unlock()
	stored, err := s.file.readOrStartAnew()
	if err != nil {
		return LogoutResult{}, err
	}
	logout := LogoutResult{HadTokens: stored.AccessToken != ""}
	if logout.HadTokens && stored.RevocationEndpoint != "" {
		logout.NotRevoked = s.agent().revoke(ctx, stored)
		logout.Revoked = logout.NotRevoked == nil
	}
	if err := os.Remove(string(s.file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return logout, s.file.failure("delete", err)
	}
	return logout, nil
}

// revoke goes by the token that lasts longest. Many providers cannot revoke an access token by itself.
func (a *agent) revoke(ctx context.Context, stored record) error {
	revokeOne := func(kind, token string) error {
		form := url.Values{"token": {token}, "token_type_hint": {kind}}
		_, err := a.post(ctx, stored, stored.RevocationEndpoint, form)
		return err
	}
	if stored.RefreshToken == "" {
		return revokeOne("access_token", stored.AccessToken)
	}
	if err := revokeOne("refresh_token", stored.RefreshToken); err != nil {
		return err
	}
	_ = revokeOne("access_token", stored.AccessToken)
	return nil
}

// All returns every sign-in on the machine, for ending it. Each knows of its server only the origin.
func All(m host.Machine) ([]*SignIn, error) {
	entries, err := os.ReadDir(directory(m))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []*SignIn
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		signIn := &SignIn{file: file(filepath.Join(directory(m), entry.Name())), machine: m}
		stored, _ := signIn.file.read() // Logout reports a file that cannot be read.
		if _, valid := spec.ParseWebAddress(stored.Server); !valid {
			stored.Server = "https://unknown.invalid"
		}
		signIn.server.URL = stored.Server
		all = append(all, signIn)
	}
	return all, nil
}
