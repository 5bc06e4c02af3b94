package bridge

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
)

const versionHeader = "Mcp-Protocol-Version"

// streamable is a session in the streamable HTTP transport, or from revision 2026-07-28 on, the lack of one.
type streamable struct {
	link  link
	ctx   context.Context
	end   context.CancelFunc
	tools toolSchemas

	mu          sync.Mutex
	id, version string
	// stopListening ends the server's own stream.
	stopListening context.CancelFunc
}

func newStreamable(ctx context.Context, l link) *streamable {
	s := &streamable{link: l, stopListening: func() {}}
	s.ctx, s.end = context.WithCancel(ctx)
	return s
}

func (s *streamable) exchange(ctx context.Context, f wire.Frame, deliver func(wire.Frame)) error {
	m := f.First()
	switch {
	case m.Method == wire.Initialize:
		return s.initialize(ctx, f, deliver)
	case m.IsCall() && m.Revision() != "":
		s.update(func() { s.version = m.Revision() })
		return s.stateless(ctx, f, deliver)
	}
	return s.post(ctx, f, s.header(), deliver)
}

func (s *streamable) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *streamable) header() http.Header {
	s.mu.Lock()
	defer s.mu.Unlock()
	header := http.Header{}
	if s.id != "" {
		header.Set(wire.SessionHeader, s.id)
	}
	if s.version != "" {
		header.Set(versionHeader, s.version)
	}
	return header
}

func (s *streamable) initialize(ctx context.Context, f wire.Frame, deliver func(wire.Frame)) error {
	listening, stopListening := context.WithCancel(s.ctx)
	s.update(func() {
		s.stopListening()
		s.id, s.version, s.stopListening = "", "", stopListening
	})
	err := s.post(ctx, f, http.Header{}, func(reply wire.Frame) {
		if reply.Answers(f.First().ID) {
			s.update(func() { s.version = reply.First().Result().Text("protocolVersion") })
		}
		deliver(reply)
	})
	if err == nil && s.header().Get(versionHeader) != "" {
		// The server may speak as soon as it hears notifications/initialized, and needs its stream by then.
		tried, release := gate()
		go s.listen(listening, release)
		waitAtMost(orderWait, tried)
	}
	return err
}

func (s *streamable) post(ctx context.Context, f wire.Frame, header http.Header, deliver func(wire.Frame)) error {
	// The request outlives this call for a moment: a stream that is read to its end leaves its connection for the next.
	streamCtx, abort := context.WithCancel(context.WithoutCancel(ctx))
	detach := context.AfterFunc(ctx, abort)
	defer func() {
		detach()
		time.AfterFunc(grace, abort)
	}()
	resp, err := s.link.origin.do(streamCtx, request{method: http.MethodPost, header: header, body: f.Line})
	if err != nil {
		return err
	}
	if f.First().Method == wire.Initialize && succeeded(resp) {
		s.update(func() { s.id = resp.Header.Get(wire.SessionHeader) })
	}
	calls := f.Calls()
	if isStream(resp) && len(calls) > 0 {
		replies := &replyStream{session: s, calls: calls, deliver: deliver, done: make(chan error, 1)}
		replies.resumable = header.Get(methodHeader) == ""
		go replies.follow(streamCtx, resp)
		return <-replies.done
	}
	defer resp.Body.Close()
	if !succeeded(resp) {
		return s.refused(ctx, resp, f, deliver)
	}
	if len(calls) == 0 {
		return nil
	}
	body, err := readBody(resp)
	if err != nil {
		return err
	}
	if reply, ok := wire.Parse(body); ok {
		reply = withCallID(reply, f)
		deliver(reply)
		calls = slices.DeleteFunc(calls, reply.Answers)
	}
	if len(calls) > 0 {
		const format = "the server's answer (HTTP %d, %q) holds no JSON-RPC reply"
		return launch.Failf(launch.Protocol, format, resp.StatusCode, mediaType(resp)).Next("check the url")
	}
	return nil
}

// refused passes on the server's own JSON-RPC error where the client can act on it.
func (s *streamable) refused(ctx context.Context, resp *http.Response, f wire.Frame, deliver func(wire.Frame)) error {
	body := errorBody(resp)
	reply, isRPC := wire.Parse(body)
	if s.refusedForItsSession(ctx, resp, f, reply) {
		s.end()
		return errExpired
	}
	if isRPC && f.First().IsCall() && !f.Batch {
		reply = withCallID(reply, f)
		if reply.Answers(f.First().ID) {
			deliver(reply)
			return nil
		}
	}
	return s.link.origin.refusal(resp, body)
}

// refusedForItsSession reports whether a frame was refused only because the server does not know its session, so that
// sending it again cannot run a call twice. The reply is empty if the response held none.
//
// The specification has 404 for this. Many servers say 400, and some say 403 once another account has signed in. Those
// also have other meanings, so a ping in the same session must be refused too. If the server has answered the call
// itself, the call may have run, unless the ping is refused in the very same words.
func (s *streamable) refusedForItsSession(ctx context.Context, resp *http.Response, sent, reply wire.Frame) bool {
	if resp.Request.Header.Get(wire.SessionHeader) == "" || !mayMeanExpired(resp.StatusCode) {
		return false
	}
	var words string
	if len(reply.Messages) > 0 {
		if reply.First().FailsWith(jsonrpc.CodeMethodNotFound) {
			return false
		}
		words = reply.First().ErrorText()
	}
	answered := slices.ContainsFunc(sent.Calls(), reply.Answers)
	if resp.StatusCode == http.StatusNotFound && !answered {
		return true
	}
	pingWords, forgotten := s.isForgotten(ctx)
	return forgotten && (!answered || pingWords == words)
}

func mayMeanExpired(status int) bool {
	expired := []int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusGone}
	return slices.Contains(expired, status)
}

// isForgotten reports whether the server refuses even a ping in this session, and in which words.
func (s *streamable) isForgotten(ctx context.Context) (words string, forgotten bool) {
	header := s.header()
	if header.Get(wire.SessionHeader) == "" {
		return "", false
	}
	ctx, cancel := withHandshakeWait(ctx)
	defer cancel()
	ping := wire.NewFrame(ownID(wire.NewCall(wire.Encode(time.Now().UnixNano()), wire.Ping, nil)))
	post := request{method: http.MethodPost, header: header, body: ping.Line, optional: true}
	resp, err := s.link.origin.do(ctx, post)
	if err != nil {
		return "", false
	}
	defer resp.Body.Close()
	if !mayMeanExpired(resp.StatusCode) {
		return "", false
	}
	reply, isRPC := wire.Parse(errorBody(resp))
	if !isRPC {
		return "", true
	}
	return reply.First().ErrorText(), !reply.First().FailsWith(jsonrpc.CodeMethodNotFound)
}

// withCallID gives the call's ID to an error that came without one, for which the client would wait in vain.
func withCallID(reply, call wire.Frame) wire.Frame {
	m := reply.First()
	if reply.Batch || call.Batch || m.Members["error"] == nil || m.ID == call.First().ID {
		return reply
	}
	return wire.NewFrame(m.With("id", call.First().Members["id"]))
}

// close tells the server that the session is over. That is not worth renewing a token for.
func (s *streamable) close() {
	s.end()
	header := s.header()
	if header.Get(wire.SessionHeader) == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), orderWait)
	defer cancel()
	o := s.link.origin
	resp, err := o.send(ctx, request{method: http.MethodDelete, header: header}, o.credentials.asStored())
	if err == nil {
		resp.Body.Close()
	}
}
