package bridge

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

// credentials are all that tells a server who is calling: the secrets of its connection, and a sign-in's token.
type credentials struct {
	keeper *oauth.Keeper
	reread func(context.Context) (launch.Connection, error)

	// rereading lets the requests that were refused together share one reading.
	rereading sync.Mutex

	mu sync.Mutex
	// connections are the server's as its secrets have changed, the current one last.
	connections []launch.Connection
	readings    int
}

// identity is the credentials with which one request is sent.
type identity struct {
	connection launch.Connection
	// reading is how often the secrets had been read again by then.
	reading int
	token   oauth.Token
}

func newCredentials(o Options) *credentials {
	return &credentials{keeper: o.Keeper, reread: o.Reread, connections: []launch.Connection{o.Server}}
}

// withoutToken returns the connection as it is now.
func (c *credentials) withoutToken() identity {
	c.mu.Lock()
	defer c.mu.Unlock()
	return identity{connection: c.connections[len(c.connections)-1], reading: c.readings}
}

// asStored starts no renewal.
func (c *credentials) asStored() identity {
	id := c.withoutToken()
	if c.keeper != nil {
		id.token = c.keeper.Stored()
	}
	return id
}

// current renews a token that is about to expire.
func (c *credentials) current(ctx context.Context) identity {
	id := c.withoutToken()
	if c.keeper != nil {
		id.token = c.keeper.Token(ctx)
	}
	return id
}

// replace reports whether there are other credentials to try, after the server has refused these.
func (c *credentials) replace(ctx context.Context, refused identity, challenge oauth.Challenge) (identity, bool) {
	next := refused
	if !challenge.StepUp {
		next = c.readAgain(ctx, refused)
		next.token = refused.token
	}
	replaced := !sameSecrets(next.connection, refused.connection)
	if c.keeper != nil {
		token, hasAnother := c.keeper.Replace(ctx, refused.token, challenge)
		next.token, replaced = token, replaced || hasAnother
	}
	return next, replaced
}

// readAgain resolves the secrets, unless another request has done so since these were sent. If that fails, they stay.
func (c *credentials) readAgain(ctx context.Context, refused identity) identity {
	c.rereading.Lock()
	defer c.rereading.Unlock()
	if now := c.withoutToken(); c.reread == nil || now.reading != refused.reading {
		return now
	}
	connection, err := c.reread(ctx)
	c.mu.Lock()
	c.readings++
	if err == nil && !sameSecrets(connection, refused.connection) {
		c.connections = append(c.connections, connection)
	}
	c.mu.Unlock()
	return c.withoutToken()
}

func sameSecrets(a, b launch.Connection) bool {
	return a.URL == b.URL && maps.Equal(a.Headers, b.Headers)
}

func (id identity) addTo(header http.Header) {
	for name, value := range id.connection.Headers {
		header.Set(name, value)
	}
	if id.token.Value != "" {
		header.Set("Authorization", "Bearer "+id.token.Value)
	}
}

// explain words a refusal that no other credentials have mended.
func (c *credentials) explain(refused identity, challenge oauth.Challenge, status string) launch.Failure {
	if c.keeper == nil {
		return launch.Failf(launch.Unauthorized, "the server refused the credential (%s)", status).
			Next("check the secret; if the server wants OAuth instead, run `mcpsw login --share` with the server's ID")
	}
	problem := c.keeper.Explain(refused.token, challenge)
	failure := launch.Failure{Diagnostic: problem, Cause: launch.Unauthorized}
	failure.Message, failure.Place = problem.Error()+" ("+status+")", diag.Place{}
	switch problem.Code {
	case diag.NeedsLogin:
		failure.Cause = launch.NeedsSignIn
	case diag.SecretMissing:
		failure.Cause = launch.SecretMissing
	}
	return failure
}

// redact hides every secret and token that the server has been sent.
func (c *credentials) redact(text string) string {
	if c.keeper != nil {
		text = c.keeper.Redact(text)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, connection := range c.connections {
		text = connection.Redact(text)
	}
	return text
}

func (c *credentials) redactError(err error) error {
	failure, ok := errors.AsType[launch.Failure](err)
	if !ok {
		return errors.New(c.redact(err.Error()))
	}
	failure.Message, failure.Hint = c.redact(failure.Message), c.redact(failure.Hint)
	return failure
}

// excerpt is the start of what a server said, without its secrets.
func (c *credentials) excerpt(said []byte) string {
	const most = 200
	words := strings.Fields(c.redact(string(said)))
	return diag.Clip(credential.MaskLine(strings.Join(words, " ")), most)
}
