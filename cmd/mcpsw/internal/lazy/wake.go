package lazy

import (
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
)

const (
	// rootsWait limits each wait for something that may never come.
	rootsWait = 2 * time.Second
	// settleWait is the time that a server gets to act on the client's answer, since it does not say when it has.
	settleWait = 50 * time.Millisecond
)

// catchUp tells the server what it missed, and reports whether it took the handshake.
func (s *session) catchUp() bool {
	s.catchingUp = true
	initialized := false
	for _, e := range s.missed {
		switch m := e.message; {
		case !m.IsCall():
			initialized = initialized || m.Method == wire.Initialized
			s.server.send(wire.NewFrame(m).Line)
		case m.Method == wire.Discover && e.answer["error"] != nil:
			// A server that does not know the method has missed nothing.
		case e.answer[granted] != nil:
			// A subscription is known by the ID of its request.
			s.awaited[m.ID] = &e
			s.server.send(wire.NewFrame(m).Line)
		case m.Method == wire.Initialize || m.Method == wire.Discover:
			if !s.await(s.call(e), nil) || s.refusal.Members != nil {
				return false
			}
		default:
			s.call(e)
		}
	}
	if initialized && s.handshake.Params().Object("capabilities")["roots"] != nil {
		s.awaitRoots()
	}
	return true
}

// call repeats a request under an ID that is not the client's, which may have used its own again.
func (s *session) call(e exchange) (id string) {
	s.ownCalls++
	e.message = e.message.With("id", wire.Encode(fmt.Sprintf("mcpsw-lazy-%d", s.ownCalls)))
	e.isOwn = true
	s.awaited[e.message.ID] = &e
	s.server.send(wire.NewFrame(e.message).Line)
	return e.message.ID
}

// await reports whether the reply to a call has come.
func (s *session) await(id string, deadline <-chan time.Time) bool {
	return s.relayUntil(func() bool { return s.awaited[id] == nil }, deadline)
}

// awaitRoots lets a server that asks for the client's roots after the handshake have them before the first call, as
// it would have had if it had started with the client.
func (s *session) awaitRoots() {
	ping := exchange{message: wire.NewNotification(wire.Ping, nil)}
	s.await(s.call(ping), time.After(rootsWait))
	if s.everAsked {
		s.relayUntil(func() bool { return len(s.asked) == 0 }, time.After(rootsWait))
		s.await(s.call(ping), time.After(rootsWait))
		s.relayUntil(func() bool { return false }, time.After(settleWait))
	}
}

// release passes on what the client said while the server caught up.
func (s *session) release() {
	held := s.held
	s.held, s.catchingUp = nil, false
	for _, line := range held {
		s.forward(line)
	}
}

// failUnanswered answers the client's calls that the server, which has ended, never will.
func (s *session) failUnanswered() {
	refusal := s.refusal
	if refusal.Members == nil {
		refusal = wire.NewError(nil, jsonrpc.CodeInternalError, "mcpsw bridge: the server has ended")
	}
	for _, e := range s.awaited {
		if !e.isOwn && e.message.Method != wire.Listen {
			s.reply(e.message, answerIn(refusal))
		}
	}
	for _, line := range s.held {
		frame, _ := wire.Parse(line)
		for _, m := range frame.Messages {
			if m.IsCall() {
				s.reply(m, answerIn(refusal))
			}
		}
	}
}
