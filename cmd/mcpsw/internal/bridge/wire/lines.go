package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// maxFrame is the size of the largest frame, in bytes.
const maxFrame = 256 << 20

// ErrTooLarge ends a stream that holds a frame over maxFrame.
var ErrTooLarge = fmt.Errorf("a message is over the limit of %d MiB", maxFrame>>20)

// Scanner reads lines of up to maxFrame bytes.
type Scanner struct {
	lines *bufio.Scanner
	// endsAtCR is set for server-sent events, whose lines end in LF, CR or CRLF.
	endsAtCR bool
	afterCR  bool
	// searched is how much of an unfinished line holds no line end. It keeps a long line from being searched again
	// after every read.
	searched int
	// buffer is as much of the underlying scanner's buffer as split has seen.
	buffer []byte
}

// NewScanner reads the lines of the stdio transport.
func NewScanner(r io.Reader) *Scanner {
	s := &Scanner{lines: bufio.NewScanner(r), buffer: spareBuffer()}
	s.lines.Buffer(s.buffer, maxFrame)
	s.lines.Split(s.split)
	return s
}

// Scan reads the next line, and reports whether there was one. Once there was none, it must not be called again.
func (s *Scanner) Scan() bool {
	if s.lines.Scan() {
		return true
	}
	keepSpare(s.buffer)
	s.buffer = nil
	return false
}

// Line returns the line without its end. The caller may keep it.
func (s *Scanner) Line() []byte { return bytes.Clone(s.lines.Bytes()) }

// Err returns ErrTooLarge or the reader's error, and nil at the end of the input.
func (s *Scanner) Err() error {
	if errors.Is(s.lines.Err(), bufio.ErrTooLong) {
		return ErrTooLarge
	}
	return s.lines.Err()
}

func (s *Scanner) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if cap(data) > cap(s.buffer) {
		s.buffer = data
	}
	start := 0
	if s.afterCR && bytes.HasPrefix(data, []byte("\n")) {
		start = 1
	}
	from := max(start, s.searched)
	length := s.indexOfEnd(data[from:])
	switch {
	case length >= 0:
		end := from + length
		s.searched, s.afterCR = 0, data[end] == '\r'
		return end + 1, data[start:end], nil
	case atEOF && len(data) > start:
		s.searched = 0
		return len(data), data[start:], nil
	}
	s.searched = len(data)
	return 0, nil, nil
}

func (s *Scanner) indexOfEnd(data []byte) int {
	lf := bytes.IndexByte(data, '\n')
	if !s.endsAtCR {
		return lf
	}
	if lf >= 0 {
		data = data[:lf]
	}
	if cr := bytes.IndexByte(data, '\r'); cr >= 0 {
		return cr
	}
	return lf
}

// WriteLine sends a frame on the stdio transport.
func WriteLine(w *bufio.Writer, f Frame) error {
	_, _ = w.Write(f.Line) // Flush repeats any error.
	_ = w.WriteByte('\n')
	return w.Flush()
}
