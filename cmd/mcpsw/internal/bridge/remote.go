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

func dialRemote(relay *relay) (upstream, error) {
	o, err := newOrigin(relay.credentials)
	if err != nil {
		return nil, err
	}
	now, open := gate()
	open()
	r := &remote{relay: relay, flights: map[string]*flight{}, requestsMayGo: now, repliesMayGo: now}
	r.ctx, r.stop = context.WithCancel(context.Background())
	r.sessions = newSessions(r.ctx, relay, o)
	return r, nil
}

func (r *remote) send(f wire.Frame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := f.First()
	if m.IsCall() {
		r.stateless = r.relay.options.Server.Transport == spec.HTTP && m.Revision() != ""
	}
	switch {
	case m.Method == wire.Initialize:
		r.initialize(f)
	case len(f.Calls()) > 0:
		r.call(f)
	case m.Method == wire.Cancelled:
		r.cancel(f)
	default:
		r.notify(f, nil)
	}
}

func (r *remote) initialize(f wire.Frame) {
	mayGo := r.requestsMayGo
	answered, release := gate()
	r.requestsMayGo = answered
	go func() {
		defer release()
		<-mayGo
		ctx, cancel := withHandshakeWait(r.ctx)
		defer cancel()
		r.carry(ctx, f)
	}()
}

func (r *remote) call(f wire.Frame) {
	mayGo := r.requestsMayGo
	written, wrote := gate()
	ctx, abort := context.WithCancel(r.ctx)
	trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { wrote() }}
	id, this := f.First().ID, &flight{written: written, abort: abort}
	if !f.Batch {
		r.flights[id] = this
	}
	go func() {
		defer abort()
		defer wrote()
		<-mayGo
		r.carry(httptrace.WithClientTrace(ctx, trace), f)
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.flights[id] == this {
			delete(r.flights, id)
		}
	}()
}

// notify sends a notification or a reply. If it is about a call, it waits a while for that to go first.
func (r *remote) notify(f wire.Frame, about *flight) (sent <-chan struct{}) {
	sent, release := gate()
	mayGo := r.repliesMayGo
	if !f.First().IsReply() {
		mayGo = r.requestsMayGo
		r.requestsMayGo = sent
	}
	r.repliesMayGo = sent
	go func() {
		defer release()
		<-mayGo
		if about != nil {
			waitAtMost(orderWait, about.written)
		}
		tooSlow := time.AfterFunc(orderWait, release)
		defer tooSlow.Stop()
		r.carry(r.ctx, f)
	}()
	return sent
}

func (r *remote) cancel(f wire.Frame) {
	call := r.flights[f.First().CancelledID()]
	if r.stateless {
		// Without a session, closing a call's request is what cancels it.
		if call != nil {
			call.abort()
		}
		return
	}
	sent := r.notify(f, call)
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
func (r *remote) carry(ctx context.Context, f wire.Frame) {
	err := r.sessions.exchange(ctx, f)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		r.relay.fail(f.Calls(), err)
	}
}

func (r *remote) close() {
	r.mu.Lock()
	sent := r.repliesMayGo
	r.mu.Unlock()
	waitAtMost(orderWait, sent)
	r.stop()
	r.sessions.current().close()
}
