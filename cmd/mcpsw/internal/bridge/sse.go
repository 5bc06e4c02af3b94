package bridge

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
)

var errNotSSE = launch.Failf(launch.WrongTransport, "the server does not open an SSE session at this url").
	Next(`check the url, or try type = "http"`)

// sse is a session in the transport of revision 2024-11-05: one stream carries all that the server
// says, and its first event names the endpoint that takes the client's messages.
type sse struct {
	link link
	// ctx ends with the stream, and its cause says why.
	ctx context.Context
	end context.CancelCauseFunc
	// start opens the stream. That waits for the first message, so that a refusal is as fresh as the call that gets it.
	start func()
	// ready is closed once endpoint is set.
	ready    chan struct{}
	endpoint *url.URL

	mu      sync.Mutex
	waiting map[string]*waiter
	// told is set once an exchange has returned why the stream never opened.
	told bool
}

// waiter is an exchange whose replies are still to come on the stream.
type waiter struct {
	deliver  func(wire.Frame)
	calls    []string
	answered chan struct{}
	// delivering is held from before the client can see a reply until that is noted in answered.
	delivering sync.Mutex
}

// take passes on a reply to one of the calls.
func (w *waiter) take(reply wire.Frame) {
	w.delivering.Lock()
	defer w.delivering.Unlock()
	w.deliver(reply)
	w.calls = slices.DeleteFunc(w.calls, reply.Answers)
	if len(w.calls) == 0 {
		close(w.answered)
	}
}

func (w *waiter) isAnswered() bool {
	w.delivering.Lock()
	defer w.delivering.Unlock()
	return isClosed(w.answered)
}

func newSSE(ctx context.Context, l link) *sse {
	s := &sse{link: l, ready: make(chan struct{}), waiting: map[string]*waiter{}}
	s.ctx, s.end = context.WithCancelCause(ctx)
	s.start = sync.OnceFunc(func() { go s.run() })
	return s
}

func (s *sse) run() {
	err := s.listen()
	lost := isClosed(s.ready) && s.ctx.Err() == nil
	s.end(err)
	if lost {
		s.link.expired(s)
	}
}

func (s *sse) listen() error {
	resp, err := s.link.origin.do(s.ctx, request{method: http.MethodGet})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if !succeeded(resp) {
		return s.link.origin.refusal(resp, errorBody(resp))
	}
	if !isStream(resp) {
		return errNotSSE
	}
	events := wire.NewEvents(resp.Body, &wire.Position{})
	for event := range events.All() {
		if f, ok := event.Frame(); ok {
			s.dispatch(f)
		} else if event.Name == "endpoint" && s.endpoint == nil {
			if err := s.setEndpoint(resp.Request.URL, string(event.Data)); err != nil {
				return err
			}
		}
	}
	switch {
	case errors.Is(events.Err(), wire.ErrTooLarge):
		return errTooLarge
	case s.endpoint == nil:
		return errNotSSE
	}
	return launch.Failf(launch.Unreachable, "the server closed its event stream")
}

func (s *sse) setEndpoint(stream *url.URL, reference string) error {
	endpoint, err := stream.Parse(reference)
	if err != nil {
		return errNotSSE
	}
	if err := s.link.origin.admit(endpoint); err != nil {
		return err
	}
	endpoint.User = s.link.origin.url.User
	s.endpoint = endpoint
	close(s.ready)
	return nil
}

func (s *sse) dispatch(f wire.Frame) {
	s.mu.Lock()
	w := s.waiting[f.First().ID]
	s.mu.Unlock()
	if w == nil || !f.First().IsReply() || len(w.calls) == 0 {
		s.link.relay.toClient(f)
		return
	}
	w.take(f)
}

func (s *sse) exchange(ctx context.Context, f wire.Frame, deliver func(wire.Frame)) error {
	if err := s.open(ctx); err != nil {
		return err
	}
	calls := f.Calls()
	w := &waiter{deliver: deliver, calls: slices.Clone(calls), answered: make(chan struct{})}
	stopWaiting := s.await(calls, w)
	defer stopWaiting()
	resp, err := s.link.origin.do(ctx, request{method: http.MethodPost, url: s.endpoint, body: f.Line})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body := errorBody(resp)
	switch {
	case resp.StatusCode == http.StatusNotFound:
		s.close()
		return errExpired
	case !succeeded(resp):
		return s.link.origin.refusal(resp, body)
	case len(calls) == 0:
		return nil
	}
	select {
	case <-w.answered:
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-s.ctx.Done():
	}
	// The stream may have ended right after the reply.
	if w.isAnswered() {
		return nil
	}
	return context.Cause(s.ctx)
}

// open waits for the endpoint. A stream that has ended counts as expired, so that the next call tries a new one.
func (s *sse) open(ctx context.Context) error {
	s.start()
	ctx, cancel := withHandshakeWait(ctx)
	defer cancel()
	select {
	case <-s.ready:
	case <-s.ctx.Done():
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if s.ctx.Err() == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if isClosed(s.ready) || s.told {
		return errExpired
	}
	s.told = true
	return context.Cause(s.ctx)
}

// await routes the calls' replies to w until the function that it returns is called.
func (s *sse) await(calls []string, w *waiter) func() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range calls {
		s.waiting[id] = w
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, id := range calls {
			if s.waiting[id] == w {
				delete(s.waiting, id)
			}
		}
	}
}

func (s *sse) close() { s.end(launch.Failf(launch.Protocol, "the session ended before the reply")) }
