package bridge

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"net/http"
	"slices"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
)

const (
	// resumeWait is how long a call's stream may fail to reopen, beyond any delay that the server asks for.
	resumeWait = time.Minute
	// lastResumeRetry is shorter than lastRetry, since someone is waiting for the reply.
	lastResumeRetry = 3 * time.Second
	// quietFailures is how often in a row the server's own stream may fail to reopen before that is reported.
	quietFailures = 3
)

// reopening is the outcome of asking for a stream.
type reopening struct {
	// stream is nil if there is none. Then failure says why, and status is zero unless the server has answered.
	stream     *http.Response
	failure    error
	status     int
	retryAfter time.Duration
}

// mayRecover reports whether the same request may succeed later.
func (r reopening) mayRecover() bool {
	switch r.status {
	// 409 says that the server has not yet noticed the end of the last stream.
	case 0, http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return r.status >= 500 && r.status != http.StatusNotImplemented
}

// isTurnToRenew spaces out new credentials, which cost a refresh or a secret's command, for a stream that keeps
// failing: it gets them at its attempts 0, 1, 2, 4, 8 and so on.
func isTurnToRenew(failures int) bool { return bits.OnesCount(uint(failures)) <= 1 }

// reopen asks for the events after a position. With mayRenew, refused credentials are replaced.
func (s *streamable) reopen(ctx context.Context, at wire.Position, mayRenew bool) reopening {
	o := s.link.origin
	get := request{method: http.MethodGet, header: s.header(), optional: true}
	if at.LastID != "" {
		get.header.Set("Last-Event-ID", at.LastID)
	}
	var resp *http.Response
	var err error
	if mayRenew {
		resp, err = o.do(ctx, get)
	} else {
		resp, err = o.send(ctx, get, o.credentials.current(ctx))
	}
	if err != nil {
		return reopening{failure: err}
	}
	if isStream(resp) {
		return reopening{stream: resp}
	}
	resp.Body.Close()
	return reopening{failure: o.refusal(resp, nil), status: resp.StatusCode, retryAfter: retryAfter(resp)}
}

// delayBefore is how long to wait before the next attempt. The server's own wishes come first.
func delayBefore(at wire.Position, last reopening, failures int, longest time.Duration) time.Duration {
	if failures == 0 && last.failure == nil {
		return cmp.Or(at.Retry, firstRetry)
	}
	return max(at.Retry, last.retryAfter, min(backoff(failures), longest))
}

// replyStream is the stream that answers the calls of one frame.
type replyStream struct {
	session *streamable
	// calls are those that are not answered yet.
	calls   []string
	deliver func(wire.Frame)
	// resumable is not set from revision 2026-07-28 on.
	resumable bool
	at        wire.Position
	// done gets nil once the calls are answered, or why they never will be.
	done chan error
}

// follow reads the stream, and resumes it if the server numbers its events.
func (r *replyStream) follow(ctx context.Context, resp *http.Response) {
	closed := launch.Failf(launch.Unreachable, "the server closed the stream before it replied")
	last := reopening{stream: resp}
	deadline := time.Now().Add(resumeWait)
	for failures := 0; ; failures++ {
		if last.stream != nil {
			alive, err := r.read(last.stream)
			if len(r.calls) == 0 {
				return
			}
			if err != nil {
				r.done <- err
				return
			}
			if alive {
				failures, deadline = 0, time.Now().Add(resumeWait)
			}
		}
		deadline = deadline.Add(last.retryAfter)
		canResume := r.resumable && r.at.LastID != "" && last.mayRecover() && time.Now().Before(deadline)
		if !canResume || !sleep(ctx, delayBefore(r.at, last, failures, lastResumeRetry)) {
			break
		}
		last = r.session.reopen(ctx, r.at, isTurnToRenew(failures))
	}
	if last.failure != nil {
		closed.Message += ", and it cannot be resumed: " + last.failure.Error()
	}
	r.done <- closed.Next("the call may have run, so it is not repeated")
}

// read delivers one response's events. It reports whether the server is still at work on the calls, and fails if
// resuming would not help.
func (r *replyStream) read(resp *http.Response) (alive bool, err error) {
	defer resp.Body.Close()
	from := r.at.LastID
	events := wire.NewEvents(resp.Body, &r.at)
	for event := range events.All() {
		if event.Name == "endpoint" {
			return false, launch.Failf(launch.WrongTransport, "the server speaks SSE at this url").
				Next(`set type = "sse"`)
		}
		f, ok := event.Frame()
		if !ok {
			continue
		}
		r.deliver(f)
		open := len(r.calls)
		r.calls = slices.DeleteFunc(r.calls, f.Answers)
		if open > 0 && len(r.calls) == 0 {
			r.done <- nil
		}
	}
	if errors.Is(events.Err(), wire.ErrTooLarge) {
		return false, errTooLarge
	}
	// A server may close the stream at will and have the client poll.
	polls := events.Err() == nil && r.at.Retry > 0
	return r.at.LastID != from || polls, nil
}

// listen keeps open the stream on which the server speaks of its own accord, if it offers one. It calls tried once it
// has asked for the first time.
func (s *streamable) listen(ctx context.Context, tried func()) {
	var at wire.Position
	offered := false
	for failures := 0; ; failures++ {
		// Some gateways refuse every GET, with credentials that have just served for the handshake.
		last := s.reopen(ctx, at, offered && isTurnToRenew(failures))
		tried()
		switch {
		case last.stream != nil:
			offered = true
			if s.passOn(last.stream, &at) {
				failures = 0
			}
		case ctx.Err() != nil, !offered && !last.mayRecover(), last.status == http.StatusMethodNotAllowed:
			return
		case mayMeanExpired(last.status):
			if _, forgotten := s.isForgotten(ctx); forgotten {
				s.link.expired(s)
				return
			}
			// The session lives, so if this goes on, it may be the position that the server has forgotten.
			if failures > 1 {
				at.LastID = ""
			}
		}
		if offered && last.failure != nil && failures == quietFailures {
			const format = "notifications are held up, and mcpsw keeps trying: %v"
			s.link.relay.fail(nil, launch.Failf(launch.Unreachable, format, last.failure))
		}
		if !sleep(ctx, delayBefore(at, last, failures, lastRetry)) {
			return
		}
	}
}

// passOn gives the client a stream's messages, and reports whether the stream was of use.
func (s *streamable) passOn(resp *http.Response, at *wire.Position) (useful bool) {
	defer resp.Body.Close()
	opened := time.Now()
	events := wire.NewEvents(resp.Body, at)
	for event := range events.All() {
		if f, ok := event.Frame(); ok {
			s.link.relay.toClient(f)
			useful = true
		}
	}
	return useful || time.Since(opened) > time.Second
}
