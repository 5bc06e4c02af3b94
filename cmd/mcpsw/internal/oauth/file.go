package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
)

const recordVersion = 1

// record is the content of a sign-in's file.
type record struct {
	Version int `json:"version"`
	// Server is the origin of the server, for a person who looks into the file.
	Server string `json:"server"`

	// The tokens and the client belong to this issuer, and go to its endpoints only.
	Issuer             string `json:"issuer,omitempty"`
	TokenEndpoint      string `json:"token_endpoint,omitempty"`
	RevocationEndpoint string `json:"revocation_endpoint,omitempty"`
	// Resource is sent with every token request exactly as it was advertised.
	Resource string `json:"resource,omitempty"`
	Client   app    `json:"client,omitzero"`
	// Scopes are those that were asked for.
	Scopes []string `json:"scopes,omitempty"`

	AccessToken  string    `json:"access_token,omitempty"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	Obtained     time.Time `json:"obtained,omitzero"`
	// Expires is zero if the provider did not say.
	Expires time.Time `json:"expires,omitzero"`
	// RenewalBegun is when the provider was last asked for new ones.
	RenewalBegun time.Time `json:"renewal_begun,omitzero"`

	// Refused is set while the server or the provider refuses the tokens.
	Refused bool `json:"refused,omitempty"`
	// Challenge is the server's last refusal since the login, for the next login to answer.
	Challenge *Challenge `json:"challenge,omitempty"`
}

func (r record) expired() bool { return !r.Expires.IsZero() && !time.Now().Before(r.Expires) }

// expiresSoon allows a minute, but no more than a tenth of the token's life, or a short-lived token would be renewed
// at every use.
func (r record) expiresSoon() bool {
	margin := min(time.Minute, r.Expires.Sub(r.Obtained)/10)
	return !r.Expires.IsZero() && time.Until(r.Expires) <= margin
}

// secrets lists what must not be shown.
func (r record) secrets() []string { return []string{r.AccessToken, r.RefreshToken, r.Client.Secret} }

// file is the path of a sign-in. It is replaced whole, so reading needs no lock.
type file string

// errDamaged marks a file that a login may replace.
var errDamaged = errors.New("the sign-in's file is damaged")

// read returns the zero record if there is no file.
func (f file) read() (record, error) {
	data, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return record{}, nil
	}
	if err != nil {
		return record{}, f.failure("read", err)
	}
	var r record
	err = json.Unmarshal(data, &r)
	switch {
	case r.Version > recordVersion:
		return record{}, diag.Errorf(diag.LoginFailed, "a newer mcpsw wrote this sign-in").In(string(f)).
			Next("upgrade mcpsw")
	case err != nil || r.Version < 1:
		return record{}, errDamaged
	}
	return r, nil
}

// readOrStartAnew is for those who replace or delete the file.
func (f file) readOrStartAnew() (record, error) {
	r, err := f.read()
	if errors.Is(err, errDamaged) {
		return record{}, nil
	}
	return r, err
}

// write needs the lock.
func (f file) write(r record) error {
	r.Version = recordVersion
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(atomicfile.Content{Path: string(f), Data: append(data, '\n'), Private: true})
}

// lock waits for the file's lock, which the kernel frees when its holder dies. The lock's own file is never
// deleted, since two processes could then each hold one.
func (f file) lock(ctx context.Context) (unlock func(), err error) {
	if err := atomicfile.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(strings.TrimSuffix(string(f), ".json") + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, f.failure("lock", err)
	}
	atomicfile.GiveToDirectoryOwner(lock.Path())
	return func() { _ = lock.Unlock() }, nil
}

func (f file) failure(verb string, err error) error {
	return diag.Errorf(diag.LoginFailed, "cannot %s the sign-in: %v", verb, disk.Cause(err)).In(string(f)).
		Next("check the free space and the permissions of %s", filepath.Dir(string(f)))
}
