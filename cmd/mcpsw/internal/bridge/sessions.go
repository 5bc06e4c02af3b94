package bridge

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// session is one conversation with a server over HTTP.
type session interface {
	// exchange sends a frame, gives deliver what comes back for it, and returns once its calls are answered.
	exchange(ctx context.Context, f wire.Frame, deliver func(wire.Frame)) error
	close()
}

// errExpired is returned by exchange when the server no longer knows the session, and so did not act on the frame.
var errExpired = launch.Failf(launch.Protocol, "the server has ended the session")

// link is what a session needs of its surroundings.
type link struct {
	origin *origin
	relay  *relay
	// expired is told when the server is found to have forgotten the session while no call is waiting.
	expired func(session)
}

// sessions makes one session after another look like one. A client on stdio knows nothing of them, so it would never
// repeat its handshake or its subscriptions for a server that has restarted.
type sessions struct {
	ctx   context.Context
	relay *relay
	open  func() session

	// renewing is held while a session is replaced. The client's requests wait for it.
	renewing sync.Mutex

	mu      sync.Mutex
	session session
	opened  time.Time
	// shortLived counts the sessions in a row that the server forgot at once.
	shortLived int
	setup      setup
}

// setup is what the client has told the server that lasts as long as a session.
type setup struct {
	// handshake is initialize, and then notifications/initialized.
	handshake []wire.Message
	// offered are the server's capabilities, as the client knows them.
	offered       wire.Object
	logLevel      *wire.Message
	subscriptions map[string]wire.Message
}

func newSessions(ctx context.Context, r *relay, o *origin) *sessions {
	s := &sessions{ctx: ctx, relay: r, opened: time.Now()}
	surroundings := link{origin: o, relay: r, expired: s.renewUnasked}
	s.open = func() session { return newStreamable(ctx, surroundings) }
	if r.options.Server.Transport == spec.SSE {
		s.open = func() session { return newSSE(ctx, surroundings) }
	}
	s.use(s.open())
	return s
}

func (s *sessions) current() session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session
}

func (s *sessions) use(next session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session = next
}

// afterRenewal returns the session once no renewal is under way.
func (s *sessions) afterRenewal() session {
	s.renewing.Lock()
	defer s.renewing.Unlock()
	return s.current()
}

// exchange sends one of the client's frames, in a new session if the server has forgotten the current one.
func (s *sessions) exchange(ctx context.Context, f wire.Frame) error {
	m := f.First()
	deliver := func(reply wire.Frame) {
		s.noteReplies(f, reply)
		s.relay.toClient(reply)
	}
	// A reply or a cancellation would mean nothing in another session, and a renewal may be waiting for that reply.
	if m.IsReply() || m.Method == wire.Cancelled {
		return s.current().exchange(ctx, f, deliver)
	}
	used := s.afterRenewal()
	if m.Method == wire.Initialize {
		s.changeSetup(func(kept *setup) { *kept = setup{} })
	}
	err := used.exchange(ctx, f, deliver)
	if errors.Is(err, errExpired) {
		err = s.renew(used)
		if err == nil {
			err = s.current().exchange(ctx, f, deliver)
		}
	}
	if m.Method == wire.Initialized {
		s.changeSetup(func(kept *setup) { kept.handshake = append(kept.handshake[:min(1, len(kept.handshake))], m) })
	}
	return err
}

func (s *sessions) changeSetup(change func(*setup)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.setup)
}

// noteReplies keeps those of the client's calls that have set something up.
func (s *sessions) noteReplies(calls, replies wire.Frame) {
	for _, reply := range replies.Messages {
		isItsCall := func(call wire.Message) bool { return call.IsCall() && call.ID == reply.ID }
		i := slices.IndexFunc(calls.Messages, isItsCall)
		if i >= 0 && reply.Members["result"] != nil {
			s.changeSetup(func(kept *setup) { kept.note(calls.Messages[i], reply) })
		}
	}
}

func (s *setup) note(call, reply wire.Message) {
	switch call.Method {
	case wire.Initialize:
		s.handshake, s.offered = []wire.Message{call}, reply.Result().Object("capabilities")
	case wire.SetLogLevel:
		s.logLevel = &call
	case wire.Subscribe:
		if s.subscriptions == nil {
			s.subscriptions = map[string]wire.Message{}
		}
		s.subscriptions[call.Params().Text("uri")] = call
	case wire.Unsubscribe:
		delete(s.subscriptions, call.Params().Text("uri"))
	}
}

// snapshot returns the messages that open a session, those that restore the rest, and the server's capabilities.
func (s *sessions) snapshot() (handshake, settings []wire.Message, offered wire.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.setup.logLevel != nil {
		settings = append(settings, *s.setup.logLevel)
	}
	for _, uri := range slices.Sorted(maps.Keys(s.setup.subscriptions)) {
		settings = append(settings, s.setup.subscriptions[uri])
	}
	return slices.Clone(s.setup.handshake), settings, s.setup.offered
}

// renew replaces an expired session, unless that has been done.
func (s *sessions) renew(expired session) error {
	s.renewing.Lock()
	defer s.renewing.Unlock()
	if s.current() != expired {
		return nil
	}
	ctx, cancel := withHandshakeWait(s.ctx)
	defer cancel()
	handshake, settings, offered := s.snapshot()
	next := s.open()
	// The server may ask the client something during the handshake, and the reply must go to the new session.
	s.use(next)
	for _, m := range handshake {
		if _, err := ask(ctx, next, m, s.relay.toClient); err != nil {
			s.use(expired)
			next.close()
			return err
		}
	}
	for _, m := range settings {
		if _, err := ask(ctx, next, m, s.relay.toClient); err != nil {
			s.relay.fail(nil, err)
		}
	}
	for _, list := range []string{"tools", "prompts", "resources"} {
		if offered[list] != nil && len(handshake) > 1 {
			s.relay.toClient(wire.NewFrame(wire.NewNotification(wire.ListChanged(list), nil)))
		}
	}
	return nil
}

// renewUnasked renews a session until that works, since an idle client would otherwise hear nothing ever again.
func (s *sessions) renewUnasked(expired session) {
	if handshake, _, _ := s.snapshot(); len(handshake) < 2 {
		return
	}
	for failures := s.countShortLived(); sleep(s.ctx, backoff(failures)); failures++ {
		if s.renew(expired) == nil {
			return
		}
	}
}

// countShortLived keeps a server that forgets every session from being asked for new ones without pause.
func (s *sessions) countShortLived() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.opened) > 2*lastRetry {
		s.shortLived = 0
	}
	s.opened = time.Now()
	s.shortLived++
	return s.shortLived - 1
}

// ownID keeps a call that the relay makes apart from the client's.
func ownID(m wire.Message) wire.Message { return m.With("id", wire.Encode("mcpsw-bridge/"+m.ID)) }

// ask sends a message on the relay's own behalf, and returns the result of a call. Whatever else comes back goes to
// others.
func ask(ctx context.Context, s session, m wire.Message, others func(wire.Frame)) (wire.Object, error) {
	if !m.IsCall() {
		return nil, s.exchange(ctx, wire.NewFrame(m), others)
	}
	m = ownID(m)
	replies := make(chan wire.Message, 1)
	err := s.exchange(ctx, wire.NewFrame(m), func(f wire.Frame) {
		if !f.Answers(m.ID) {
			others(f)
		} else if len(replies) == 0 {
			replies <- f.First()
		}
	})
	if err != nil {
		return nil, err
	}
	reply := <-replies
	if reply.Members["result"] == nil {
		return nil, launch.Failf(launch.Protocol, "the server refused %s: %q", m.Method, reply.ErrorText())
	}
	return reply.Result(), nil
}
