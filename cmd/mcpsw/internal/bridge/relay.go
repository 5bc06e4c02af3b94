package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

// relay is the client's side. It sees to it that each call gets exactly one reply.
type relay struct {
	options     Options
	credentials *credentials
	server      upstream
	// changed wakes run when a call was answered or either side is gone.
	changed chan struct{}

	writing sync.Mutex
	out     *bufio.Writer

	mu sync.Mutex
	// pending holds the client's calls that await a reply, by ID.
	pending map[string]pendingCall
	// lost is why the server is gone.
	lost error
	// answered is set once the client has had a reply that it will act on.
	answered bool
	// inTransit counts the frames that were read and are not yet passed on.
	inTransit    int
	inputEnded   bool
	outputClosed bool
}

type pendingCall struct {
	id     json.RawMessage
	method string
}

func newRelay(out io.Writer, o Options) *relay {
	return &relay{
		options:     o,
		credentials: newCredentials(o),
		changed:     make(chan struct{}, 1),
		out:         bufio.NewWriter(out),
		pending:     map[string]pendingCall{},
	}
}

// update changes the relay's state under its lock.
func (r *relay) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

func (r *relay) run(ctx context.Context, in io.Reader) error {
	go r.read(in)
	var deadline <-chan time.Time
	for {
		ending, finished, err := r.progress()
		if finished {
			return err
		}
		if ending && deadline == nil {
			deadline = time.After(grace)
		}
		select {
		case <-r.changed:
		case <-deadline:
			return err
		case <-ctx.Done():
			return err
		}
	}
}

// progress reports whether either side is gone and, if so, whether the other has had all that it is owed.
func (r *relay) progress() (ending, finished bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.outputClosed {
		return true, true, r.lost
	}
	if !r.inputEnded && r.lost == nil {
		return false, false, nil
	}
	// A client that has had no reply yet is still to learn why the server is gone.
	owed := r.inTransit > 0 || !r.inputEnded && !r.answered
	for _, call := range r.pending {
		owed = owed || call.method != wire.Listen
	}
	return true, !owed, r.lost
}

// read queues the client's lines, so that its end is noticed even while the server is not reading.
func (r *relay) read(in io.Reader) {
	queue := make(chan []byte, 1024)
	defer close(queue)
	go func() {
		for line := range queue {
			r.fromClient(line)
			r.update(func() { r.inTransit-- })
		}
	}()
	lines := wire.NewScanner(in)
	for lines.Scan() {
		if line := lines.Line(); len(bytes.TrimSpace(line)) > 0 {
			r.update(func() { r.inTransit++ })
			queue <- line
		}
	}
	if errors.Is(lines.Err(), wire.ErrTooLarge) {
		r.loseServer(errTooLarge)
	}
	r.update(func() { r.inputEnded = true })
}

func (r *relay) fromClient(line []byte) {
	f, ok := wire.Parse(line)
	if !ok {
		code := jsonrpc.CodeParseError
		if json.Valid(line) {
			code = jsonrpc.CodeInvalidRequest
		}
		r.write(wire.NewFrame(errorReply(nil, code, "the line is not a JSON-RPC message")))
		return
	}
	f, ok = r.refuseHidden(f)
	if !ok {
		return
	}
	var lost error
	r.update(func() {
		lost = r.lost
		for _, m := range f.Messages {
			if m.IsCall() {
				r.pending[m.ID] = pendingCall{id: m.Members["id"], method: m.Method}
			} else if m.Method == wire.Cancelled {
				delete(r.pending, m.CancelledID())
			}
		}
	})
	if lost != nil {
		r.answer(f.Calls(), lost)
		return
	}
	r.server.send(f)
}

// refuseHidden answers the calls of hidden tools, and returns the rest of the frame if there is any.
func (r *relay) refuseHidden(f wire.Frame) (wire.Frame, bool) {
	var passed, refusals []wire.Message
	for _, m := range f.Messages {
		if !forbids(r.options.Filter, m) {
			passed = append(passed, m)
		} else if m.IsCall() {
			text := fmt.Sprintf("the tool %q is hidden by allow_tools or deny_tools", m.Params().Text("name"))
			refusals = append(refusals, errorReply(m.Members["id"], jsonrpc.CodeInvalidParams, text))
		}
	}
	if len(refusals) > 0 {
		r.write(f.Holding(refusals))
	}
	if len(passed) > 0 && len(passed) < len(f.Messages) {
		f = f.Holding(passed)
	}
	return f, len(passed) > 0
}

// toClient passes on one of the server's frames.
func (r *relay) toClient(f wire.Frame) {
	r.writing.Lock()
	defer r.writing.Unlock()
	edited := false
	for i, m := range f.Messages {
		call, awaited := r.lookUp(m.ID)
		switch {
		case !m.IsReply():
		case !awaited || call.method == wire.ListTools:
			// A reply that nothing awaits may list tools too: its call was cancelled.
			edited = hide(r.options.Filter, m) || edited
		case call.method == wire.Discover && needsInitialize(m):
			// Given such a list, Goose picks a revision from it and skips initialize.
			f.Messages[i] = errorReply(call.id, jsonrpc.CodeMethodNotFound, "the server must be opened with initialize")
			edited = true
		}
	}
	if edited {
		f = f.Holding(f.Messages)
	}
	r.deliver(f)
}

// report tells of a failure, and returns it as it may be shown.
func (r *relay) report(err error) error {
	err = r.credentials.redactError(err)
	r.options.Report(err)
	return err
}

// fail reports a failure, and makes it the answer to those of the calls that still await one.
func (r *relay) fail(ids []string, err error) {
	r.answer(ids, r.report(err))
}

// loseServer fails every call, now and to come.
func (r *relay) loseServer(err error) {
	err = r.report(err)
	var ids []string
	r.update(func() {
		r.lost = err
		ids = slices.Sorted(maps.Keys(r.pending))
	})
	r.answer(ids, err)
}

func (r *relay) answer(ids []string, err error) {
	text := err.Error()
	if failure, _ := errors.AsType[launch.Failure](err); failure.Cause == launch.NeedsSignIn {
		text += " (" + string(diag.NeedsLogin) + ")"
	}
	r.writing.Lock()
	defer r.writing.Unlock()
	for _, id := range ids {
		if call, ok := r.lookUp(id); ok {
			r.deliver(wire.NewFrame(errorReply(call.id, jsonrpc.CodeInternalError, text)))
		}
	}
}

func errorReply(id json.RawMessage, code int, text string) wire.Message {
	return wire.NewError(id, code, "mcpsw bridge: "+text)
}

func (r *relay) lookUp(id string) (pendingCall, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	call, ok := r.pending[id]
	return call, ok
}

// deliver writes a frame and strikes off the calls that it answers. The caller holds r.writing, so each call gets one
// reply.
func (r *relay) deliver(f wire.Frame) {
	// The calls are struck off first, since the client may use an ID again as soon as it has the reply.
	r.update(func() {
		r.inTransit++
		for _, m := range f.Messages {
			if call, ok := r.pending[m.ID]; ok && m.IsReply() {
				delete(r.pending, m.ID)
				// A client takes an error for server/discover as its cue to try initialize.
				r.answered = r.answered || call.method != wire.Discover
			}
		}
	})
	r.flush(f)
	r.update(func() { r.inTransit-- })
}

// write sends a frame that answers nothing pending.
func (r *relay) write(f wire.Frame) {
	r.writing.Lock()
	defer r.writing.Unlock()
	r.flush(f)
}

func (r *relay) flush(f wire.Frame) {
	if wire.WriteLine(r.out, f) != nil {
		r.update(func() { r.outputClosed = true })
	}
}

var errTooLarge = launch.Failf(launch.Protocol, "%v", wire.ErrTooLarge)
