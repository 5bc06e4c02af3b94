package bridge

import (
	"context"
	"errors"
	"net/http/httptrace"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// remote is a server on HTTP. Calls run side by side, but none overtakes the handshake or a notification.
type remote struct {
	relay    *relay
	sessions *sessions
	ctx      context.Context
	stop     context.CancelFunc

	mu      sync.Mutex
	flights map[string]*flight
	// requestsMayGo is closed once the last handshake or notification has been sent.
	requestsMayGo <-chan struct{}
	// repliesMayGo is the same without the handshake, which may itself be waiting for one of the client's replies.
	repliesMayGo <-chan struct{}
	// stateless is set while the client speaks revision 2026-07-28 or later over streamable HTTP.
	stateless bool
}

// flight is a call on its way.
type flight struct {
	written <-chan struct{}
	abort   context.CancelFunc
}

func dialRemote(r *relay) (upstream, error) {
	o, err := newOrigin(r.credentials)
	if err != nil {
		return nil, err
	}
	now, open := gate()
	open()
	u := &remote{relay: r, flights: map[string]*flight{}, requestsMayGo: now, repliesMayGo: now}
	u.ctx, u.stop = context.WithCancel(context.Background())
	u.sessions = newSessions(u.ctx, r, o)
	return u, nil
}

func (u *remote) send(f wire.Frame) {
	u.mu.Lock()
	defer u.mu.Unlock()
	m := f.First()
	if m.IsCall() {
		u.stateless = u.relay.options.Server.Transport == spec.HTTP && m.Revision() != ""
	}
	switch {
	case m.Method == wire.Initialize:
		u.initialize(f)
	case len(f.Calls()) > 0:
		u.call(f)
	case m.Method == wire.Cancelled:
		u.cancel(f)
	default:
		u.notify(f, nil)
	}
}

func (u *remote) initialize(f wire.Frame) {
	mayGo := u.requestsMayGo
	answered, release := gate()
	u.requestsMayGo = answered
	go func() {
		defer release()
		<-mayGo
		ctx, cancel := withHandshakeWait(u.ctx)
		defer cancel()
		u.carry(ctx, f)
	}()
}

func (u *remote) call(f wire.Frame) {
	mayGo := u.requestsMayGo
	written, wrote := gate()
	ctx, abort := context.WithCancel(u.ctx)
	trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { wrote() }}
	id, this := f.First().ID, &flight{written: written, abort: abort}
	if !f.Batch {
		u.flights[id] = this
	}
	go func() {
		defer abort()
		defer wrote()
		<-mayGo
		u.carry(httptrace.WithClientTrace(ctx, trace), f)
		u.mu.Lock()
		defer u.mu.Unlock()
		if u.flights[id] == this {
			delete(u.flights, id)
		}
	}()
}

// notify sends a notification or a reply. If it is about a call, it waits a while for that to go first.
func (u *remote) notify(f wire.Frame, about *flight) (sent <-chan struct{}) {
	sent, release := gate()
	mayGo := u.repliesMayGo
	if !f.First().IsReply() {
		mayGo = u.requestsMayGo
		u.requestsMayGo = sent
	}
	u.repliesMayGo = sent
	go func() {
		defer release()
		<-mayGo
		if about != nil {
			waitAtMost(orderWait, about.written)
		}
		tooSlow := time.AfterFunc(orderWait, release)
		defer tooSlow.Stop()
		u.carry(u.ctx, f)
	}()
	return sent
}

func (u *remote) cancel(f wire.Frame) {
	call := u.flights[f.First().CancelledID()]
	if u.stateless {
		// Without a session, closing a call's request is what cancels it.
		if call != nil {
			call.abort()
		}
		return
	}
	sent := u.notify(f, call)
	if call == nil {
		return
	}
	// The server need never answer a cancelled call, nor close its stream.
	go func() {
		<-sent
		time.AfterFunc(grace, call.abort)
	}()
}

// carry sees a frame through, or fails its calls.
func (u *remote) carry(ctx context.Context, f wire.Frame) {
	err := u.sessions.exchange(ctx, f)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		u.relay.fail(f.Calls(), err)
	}
}

func (u *remote) close() {
	u.mu.Lock()
	sent := u.repliesMayGo
	u.mu.Unlock()
	waitAtMost(orderWait, sent)
	u.stop()
	u.sessions.current().close()
}
