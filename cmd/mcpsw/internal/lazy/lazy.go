// Package lazy stands in for a server until a request needs it.
//
// While the server sleeps, the handshake and the lists are answered from what it said to the same client before. Once
// it has started, it is told all that it missed, and from then on messages pass through.
package lazy

import (
	"bufio"
	"context"
	"io"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
)

// Options say how to start the server, and where its answers are kept.
type Options struct {
	// Dir holds the records.
	Dir string
	// Key is all that decides the server's answers, but for the client.
	Key []string
	// Run is the server. It returns when its input or ctx has ended, or when it has itself.
	Run func(ctx context.Context, in io.Reader, out io.Writer) error
	// IsPrivate reports whether an answer holds a secret, and so must not be kept. It is called once Run has written.
	IsPrivate func(answer string) bool
}

// grace is how long the server may go on after its client has gone.
const grace = 5 * time.Second

// session is one client's connection. Only Serve's goroutine touches it.
type session struct {
	options Options
	ctx     context.Context
	cancel  func()

	// fromClient is nil once the client's input has ended.
	fromClient <-chan []byte
	toClient   *bufio.Writer
	// server is nil while it sleeps.
	server *server

	records *records
	// handshake is the client's initialize request, which in the older revisions says who asks all that follows.
	handshake wire.Message
	// missed is what the client said while the server slept.
	missed []exchange
	// held are the client's lines that wait while the server catches up.
	held       [][]byte
	catchingUp bool
	// awaited are the calls that the server has not answered, by ID.
	awaited map[string]*exchange
	// asked are the IDs of the server's own calls that the client has not answered, and everAsked is set by the first.
	asked     map[string]bool
	everAsked bool
	// used is set by the first call of a tool. The lists after that are not those of a new session.
	used bool
	// announced are the lists whose change the client was told of.
	announced map[list]bool
	// untold are the changed lists that no subscription has asked about yet.
	untold []list
	// ownCalls numbers the calls that are not the client's, and refusal is the last error that one of them got.
	ownCalls int
	refusal  wire.Message
}

// exchange is a message of the client's and, if it came from a record, the answer that the client got.
type exchange struct {
	message  wire.Message
	question question
	answer   wire.Object
	// isOwn is set when the client must not see the server's reply.
	isOwn bool
}

// Serve speaks to the client until its input or ctx ends, or until the server does. It returns Run's error.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &session{
		options:    options,
		ctx:        ctx,
		cancel:     cancel,
		fromClient: readLines(in),
		toClient:   bufio.NewWriter(out),
		records:    newRecords(options.Dir, options.Key),
		awaited:    map[string]*exchange{},
		asked:      map[string]bool{},
		announced:  map[list]bool{},
	}
	request := s.sleep()
	if request == nil {
		return nil
	}
	s.held = [][]byte{request}
	s.server = start(ctx, options.Run)
	if s.catchUp() {
		s.release()
	}
	if s.fromClient == nil || len(s.held) > 0 {
		s.server.closeInput()
	}
	s.relayUntil(func() bool { return false }, nil)
	s.failUnanswered()
	return s.server.err
}

// readLines reads ahead, since a client may not read its answers before it has written all its requests.
func readLines(in io.Reader) <-chan []byte {
	lines := make(chan []byte, 1024)
	go func() {
		defer close(lines)
		for scanner := wire.NewScanner(in); scanner.Scan(); {
			if line := scanner.Line(); len(line) > 0 {
				lines <- line
			}
		}
	}()
	return lines
}

func (s *session) write(frame wire.Frame) {
	if wire.WriteLine(s.toClient, frame) != nil {
		s.cancel()
	}
}

// reply answers a call with the members of an answer: its result or its error.
func (s *session) reply(call wire.Message, answer wire.Object) {
	s.write(wire.NewFrame(wire.NewReply(call.Members["id"], answer)))
}

func (s *session) notify(method string, params wire.Object) {
	s.write(wire.NewFrame(wire.NewNotification(method, params)))
}
