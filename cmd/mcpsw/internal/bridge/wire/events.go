package wire

import (
	"bytes"
	"io"
	"iter"
	"strconv"
	"time"
)

// Event is a server-sent event.
type Event struct {
	Name string
	Data []byte
}

// Frame returns the JSON-RPC that the event carries, if it carries any.
func (e Event) Frame() (Frame, bool) {
	if e.Name != "" && e.Name != "message" {
		return Frame{}, false
	}
	return Parse(e.Data)
}

// Position is what it takes to resume a stream of events.
type Position struct {
	LastID string
	// Retry is how long the server wants a client to wait before it opens the stream again.
	Retry time.Duration
}

// Events reads a stream of events.
type Events struct {
	scanner *Scanner
	at      *Position
	err     error
}

// NewEvents returns a reader that keeps the position up to date.
func NewEvents(stream io.Reader, at *Position) *Events {
	scanner := NewScanner(stream)
	scanner.endsAtCR = true
	return &Events{scanner: scanner, at: at}
}

// All yields the events that have data.
func (r *Events) All() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for {
			event, found := r.next()
			if !found || !yield(event) {
				return
			}
		}
	}
}

func (r *Events) next() (Event, bool) {
	var event Event
	id := r.at.LastID
	for r.scanner.Scan() {
		line := r.scanner.lines.Bytes()
		if len(line) == 0 {
			// An ID counts only once its event is complete.
			r.at.LastID = id
			event.Data = bytes.TrimSpace(event.Data)
			if len(event.Data) > 0 {
				return event, true
			}
			event = Event{}
			continue
		}
		field, value, _ := bytes.Cut(bytes.TrimPrefix(line, byteOrderMark), []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "event":
			event.Name = string(value)
		case "data":
			event.Data = append(event.Data, '\n')
			event.Data = append(event.Data, value...)
		case "id":
			id = string(value)
		case "retry":
			if ms, err := strconv.ParseUint(string(value), 10, 31); err == nil {
				r.at.Retry = time.Duration(ms) * time.Millisecond
			}
		}
		if len(event.Data) > maxFrame {
			r.err = ErrTooLarge
			return Event{}, false
		}
	}
	r.err = r.scanner.Err()
	return Event{}, false
}

// Err says why the events have ended. It is nil if the stream ended in good order.
func (r *Events) Err() error { return r.err }
