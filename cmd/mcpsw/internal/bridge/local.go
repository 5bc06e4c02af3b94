package bridge

import (
	"bufio"
	"bytes"
	"errors"
	"sync/atomic"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
)

// local is a server on stdio.
type local struct {
	relay   *relay
	process *launch.Process
	stdin   *bufio.Writer
	closing atomic.Bool
	// drained is closed when the server's output has been passed on. A process that left the server's group may hold
	// that open, so no one waits for it for ever.
	drained chan struct{}
}

func startLocal(r *relay) (upstream, error) {
	process, err := r.options.Server.Start(r.options.Stderr)
	if err != nil {
		return nil, err
	}
	l := &local{relay: r, process: process, stdin: bufio.NewWriter(process.Stdin), drained: make(chan struct{})}
	go l.read()
	go l.watch()
	return l, nil
}

func (l *local) send(f wire.Frame) {
	if wire.WriteLine(l.stdin, f) != nil {
		// A server that takes no input is of no more use; watch reports its end.
		l.process.Stop()
	}
}

func (l *local) read() {
	defer close(l.drained)
	lines := wire.NewScanner(l.process.Stdout)
	for lines.Scan() {
		line := lines.Line()
		if f, ok := wire.Parse(line); ok {
			l.relay.toClient(f)
		} else if len(bytes.TrimSpace(line)) > 0 {
			l.reportJunk(line)
		}
	}
	if errors.Is(lines.Err(), wire.ErrTooLarge) {
		l.closing.Store(true)
		l.relay.loseServer(errTooLarge)
	}
}

func (l *local) reportJunk(line []byte) {
	junk := launch.Failf(launch.JunkOnStdout, "the server wrote something other than JSON-RPC to stdout: %q",
		l.relay.credentials.excerpt(line))
	l.relay.fail(nil, junk.Next("have it log to stderr"))
}

func (l *local) watch() {
	select {
	case <-l.drained:
	case <-l.process.Ended:
	}
	state := l.process.Stop()
	waitAtMost(grace, l.drained)
	if !l.closing.Load() {
		failure := launch.Failf(launch.Exited, "the server ended (%v)", state)
		failure.Status = state.ExitCode()
		l.relay.loseServer(failure)
	}
}

func (l *local) close() {
	l.closing.Store(true)
	l.process.Stop()
	waitAtMost(grace, l.drained)
	l.process.Stdout.Close()
}
