package lazy

import (
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
)

// relayUntil passes messages both ways until done holds, the deadline comes or the server ends. It returns done.
func (s *session) relayUntil(done func() bool, deadline <-chan time.Time) bool {
	for !done() {
		select {
		case <-deadline:
			return false
		case line, open := <-s.fromClient:
			if open {
				s.forward(line)
			} else {
				s.clientEnded()
			}
		case line, open := <-s.server.lines:
			if !open {
				return false
			}
			s.deliver(line)
		}
	}
	return true
}

func (s *session) clientEnded() {
	s.fromClient = nil
	time.AfterFunc(grace, s.cancel)
	if !s.catchingUp {
		s.server.closeInput()
	}
}

// forward takes a line of the client's.
func (s *session) forward(line []byte) {
	frame, ok := wire.Parse(line)
	isReply := ok && frame.First().IsReply()
	if s.catchingUp && !isReply {
		if !ok || frame.Batch || !s.answerPing(frame.First()) {
			s.held = append(s.held, line)
		}
		return
	}
	for _, m := range frame.Messages {
		switch {
		case m.IsReply():
			delete(s.asked, m.ID)
		case m.IsCall():
			s.awaited[m.ID] = new(s.exchangeOf(m))
			s.used = s.used || m.Method == wire.CallTool
		case m.Method == wire.Cancelled:
			delete(s.awaited, m.CancelledID())
		}
	}
	s.server.send(line)
}

// deliver takes a line of the server's.
func (s *session) deliver(line []byte) {
	frame, _ := wire.Parse(line)
	hidden := false
	for _, m := range frame.Messages {
		switch {
		case m.IsReply():
			hidden = s.takeReply(m)
		case m.IsCall():
			s.asked[m.ID], s.everAsked = true, true
		case m.Method == acknowledged:
			hidden = s.takeAcknowledgement(m)
		}
	}
	if !hidden {
		s.write(wire.Frame{Line: line})
	}
	if len(s.untold) > 0 && len(frame.Messages) > 0 && frame.First().Method == acknowledged {
		s.untold = slices.DeleteFunc(s.untold, s.tellSubscribers)
	}
}

// takeReply reports whether the reply is to a call that the client did not make.
func (s *session) takeReply(reply wire.Message) (isOwn bool) {
	e := s.awaited[reply.ID]
	if e == nil {
		return false
	}
	delete(s.awaited, reply.ID)
	answer := answerIn(reply)
	failed := answer["error"] != nil
	// That a method is unknown holds next time too. Any other failure may not.
	lasting := !failed || reply.FailsWith(jsonrpc.CodeMethodNotFound) ||
		e.message.Method == wire.Discover && !reply.FailsWith(jsonrpc.CodeInternalError)
	// A subscription's result only says that it has ended.
	if lasting && (e.isOwn || !s.used) && (failed || e.message.Method != wire.Listen) {
		s.record(e.question, answer)
	}
	if !e.isOwn {
		return false
	}
	list, isList := lists[e.message.Method]
	if isList && !sameAnswer(e.answer, answer) {
		s.announce(list, isStateless(e.message))
	}
	if failed && (e.message.Method == wire.Initialize || e.message.Method == wire.Discover) {
		s.refusal = reply
	}
	return true
}

// takeAcknowledgement reports whether the client has had it already.
func (s *session) takeAcknowledgement(m wire.Message) (isRepeated bool) {
	e := s.awaited[m.Meta().ID(wire.MetaSubscription)]
	if e == nil {
		return false
	}
	s.record(e.question, wire.Object{granted: m.Params()["notifications"]})
	return e.answer != nil
}

func (s *session) record(q question, answer wire.Object) {
	if q.method != "" && s.options.IsPrivate(string(wire.Encode(answer))) {
		answer = nil
	}
	s.records.keep(q, answer)
}

// announce tells the client, once, that a list is not the one that it was given.
func (s *session) announce(l list, stateless bool) {
	if s.announced[l] {
		return
	}
	s.announced[l] = true
	if !stateless {
		s.notify(l.changed(), nil)
		return
	}
	if !s.tellSubscribers(l) {
		s.untold = append(s.untold, l)
	}
}

// tellSubscribers notifies the subscriptions to a list's changes, and reports whether there was any.
func (s *session) tellSubscribers(l list) (told bool) {
	for _, e := range s.awaited {
		asked := e.message.Params().Object("notifications")
		if e.message.Method == wire.Listen && string(asked[l.subscription()]) == "true" {
			s.notify(l.changed(), wire.Object{"_meta": subscriptionMeta(e.message)})
			told = true
		}
	}
	return told
}
