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

// pass is the credentials of one request.
type pass struct {
	connection launch.Connection
	// reading is how often the secrets had been read again by then.
	reading int
	token   oauth.Token
}

func newCredentials(o Options) *credentials {
	return &credentials{keeper: o.Keeper, reread: o.Reread, connections: []launch.Connection{o.Server}}
}

// withoutToken returns the connection as it is now.
func (c *credentials) withoutToken() pass {
	c.mu.Lock()
	defer c.mu.Unlock()
	return pass{connection: c.connections[len(c.connections)-1], reading: c.readings}
}

// asStored starts no renewal.
func (c *credentials) asStored() pass {
	p := c.withoutToken()
	if c.keeper != nil {
		p.token = c.keeper.Stored()
	}
	return p
}

// current renews a token that is about to expire.
func (c *credentials) current(ctx context.Context) pass {
	p := c.withoutToken()
	if c.keeper != nil {
		p.token = c.keeper.Token(ctx)
	}
	return p
}

// replace reports whether there are other credentials to try, after the server has refused these.
func (c *credentials) replace(ctx context.Context, refused pass, challenge oauth.Challenge) (pass, bool) {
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
func (c *credentials) readAgain(ctx context.Context, refused pass) pass {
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

func (p pass) addTo(header http.Header) {
	for name, value := range p.connection.Headers {
		header.Set(name, value)
	}
	if p.token.Value != "" {
		header.Set("Authorization", "Bearer "+p.token.Value)
	}
}

// explain words a refusal that no other credentials have mended.
func (c *credentials) explain(refused pass, challenge oauth.Challenge, status string) launch.Failure {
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
