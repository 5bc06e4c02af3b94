package lazy

import (
	"maps"
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
)

// sleep answers the client from the records. It returns the first line that needs the server, or nil at the end.
func (s *session) sleep() []byte {
	for {
		select {
		case <-s.ctx.Done():
			return nil
		case line := <-s.fromClient:
			frame, ok := wire.Parse(line)
			if !ok || frame.Batch || !s.standIn(frame.First()) {
				return line
			}
		}
	}
}

// standIn deals with a message in the server's place, and reports whether it could.
func (s *session) standIn(m wire.Message) bool {
	switch {
	case m.IsReply():
		return false
	case m.Method == wire.Cancelled:
		// Only a subscription can still be open.
		cancelled := m.CancelledID()
		s.missed = slices.DeleteFunc(s.missed, func(e exchange) bool {
			return e.message.Method == wire.Listen && e.message.ID == cancelled
		})
		return true
	case !m.IsCall():
		s.miss(exchange{message: m})
		return true
	case s.answerPing(m):
		return true
	}
	e := s.exchangeOf(m)
	answer := s.records.answer(e.question)
	if answer == nil {
		return false
	}
	e.answer = answer
	s.miss(e)
	switch {
	case answer[granted] != nil:
		s.notify(acknowledged, wire.Object{"_meta": subscriptionMeta(m), "notifications": answer[granted]})
	case m.Method == wire.Initialize:
		s.reply(m, promisingChanges(answer))
	default:
		s.reply(m, answer)
	}
	return true
}

// miss notes a message for the server. Of a question that a client repeats, the last asking is enough.
func (s *session) miss(e exchange) {
	m := e.message
	s.missed = slices.DeleteFunc(s.missed, func(earlier exchange) bool {
		isSame := earlier.message.Method == m.Method && subjectOf(earlier.message) == subjectOf(m)
		return isSame && m.Method != wire.Listen
	})
	s.missed = append(s.missed, e)
}

// answerPing answers a ping of the older revisions, and reports whether the message was one.
func (s *session) answerPing(m wire.Message) bool {
	if m.Method != wire.Ping || !m.IsCall() || isStateless(m) {
		return false
	}
	s.reply(m, wire.Object{"result": []byte("{}")})
	return true
}

// exchangeOf begins the exchange for a call of the client's.
func (s *session) exchangeOf(call wire.Message) exchange {
	if call.Method == wire.Initialize {
		s.handshake = call
	}
	return exchange{message: call, question: s.questionOf(call)}
}

// promisingChanges says of each list that it may change. A client does not listen for that otherwise, and a recorded
// list can turn out to be old whatever the server's own habits.
func promisingChanges(answer wire.Object) wire.Object {
	result := answer.Object("result")
	capabilities := result.Object("capabilities")
	if capabilities == nil {
		return answer
	}
	for _, list := range lists {
		if capability := capabilities.Object(string(list)); capability != nil {
			capability["listChanged"] = wire.Encode(true)
			capabilities[string(list)] = wire.Encode(capability)
		}
	}
	result["capabilities"] = wire.Encode(capabilities)
	promising := maps.Clone(answer)
	promising["result"] = wire.Encode(result)
	return promising
}
