package bridge

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/adapters/web"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
)

const (
	// grace is how long the relay outlives one side, so that the other gets its answers.
	grace = 2 * time.Second
	// orderWait bounds how long a message is held back to keep its place, so that one slow request stalls no other.
	orderWait = time.Second
	// handshakeWait bounds the opening of a session. A call has no bound: the client sets its own.
	handshakeWait = time.Minute
	// What has failed is tried again after firstRetry, and then ever more slowly, up to lastRetry.
	firstRetry, lastRetry = 100 * time.Millisecond, 30 * time.Second
	// longestRetryAfter keeps a mistaken Retry-After from ending a stream for good.
	longestRetryAfter = time.Hour
)

func withHandshakeWait(ctx context.Context) (context.Context, context.CancelFunc) {
	late := launch.Failf(launch.Timeout, "the server did not answer within %v", handshakeWait)
	return context.WithTimeoutCause(ctx, handshakeWait, late)
}

// gate returns a channel, and a function that closes it and may be called again.
func gate() (<-chan struct{}, func()) {
	c := make(chan struct{})
	return c, sync.OnceFunc(func() { close(c) })
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func waitAtMost(limit time.Duration, c <-chan struct{}) {
	select {
	case <-c:
	case <-time.After(limit):
	}
}

// sleep reports whether ctx is still live.
func sleep(ctx context.Context, delay time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(delay):
		return true
	}
}

// backoff is the delay after that many failures in a row.
func backoff(failures int) time.Duration {
	return min(firstRetry<<min(failures, 10), lastRetry)
}

// retryAfter is the delay that a response asks for, within reason.
func retryAfter(resp *http.Response) time.Duration {
	return min(web.RetryAfter(resp), longestRetryAfter)
}
