// Package bridge connects a client on stdio to a server on any transport.
//
// Messages pass as the JSON that they came as. The SDK's client transports cannot carry them: those
// drop unknown members, and leave the protocol version and the server's own stream to a session,
// which here belongs to the client.
//
// The relay faces the client. Behind it stands a local process, or a remote server. A remote server is
// spoken to in one session after another (streamable or sse), whose requests all go through an origin.
package bridge

import (
	"context"
	"io"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Options say which server to relay to, and how.
type Options struct {
	Server launch.Connection
	Filter spec.Filter
	// Keeper is nil unless the server uses a sign-in.
	Keeper *oauth.Keeper
	// Reread, unless nil, resolves the server's secrets again after it has refused them.
	Reread func(context.Context) (launch.Connection, error)
	// Stderr takes a stdio server's own log.
	Stderr io.Writer
	// Report is told of each failure before the client is, from any goroutine. What it gets holds no secret.
	Report func(error)
}

// upstream is the server's side of the relay.
type upstream interface {
	// send passes on one of the client's frames.
	send(wire.Frame)
	close()
}

// Run relays until the client's input ends or ctx does, and then returns nil, or until the server is gone for good.
func Run(ctx context.Context, in io.Reader, out io.Writer, o Options) error {
	r := newRelay(out, o)
	connect := dialRemote
	if o.Server.Transport == spec.Stdio {
		connect = startLocal
	}
	server, err := connect(r)
	if err != nil {
		r.loseServer(err)
	} else {
		r.server = server
		defer server.close()
	}
	return r.run(ctx, in)
}

// Refuse reports why there is no server to relay to, and gives the client's first request that answer.
func Refuse(ctx context.Context, in io.Reader, out io.Writer, o Options, reason error) error {
	r := newRelay(out, o)
	r.loseServer(reason)
	return r.run(ctx, in)
}
