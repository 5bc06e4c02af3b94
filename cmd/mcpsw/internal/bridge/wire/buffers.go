package wire

import (
	"bytes"
	"io"
	"sync"
)

// largestSpare keeps one huge message from holding its memory for long.
const largestSpare = 16 << 20

// spares holds the buffers of readers that have ended. Each reply has a reader of its own, and growing a new buffer
// to a megabyte takes longer than checking the JSON in it.
var spares sync.Pool

// spareBuffer returns an empty buffer, which may have no room.
func spareBuffer() []byte {
	if buffer, ok := spares.Get().(*[]byte); ok {
		return (*buffer)[:0]
	}
	return nil
}

func keepSpare(buffer []byte) {
	if cap(buffer) > 0 && cap(buffer) <= largestSpare {
		spares.Put(&buffer)
	}
}

// ReadAll reads a body that holds one frame. It fails with ErrTooLarge or the reader's error.
func ReadAll(r io.Reader) ([]byte, error) {
	body := bytes.NewBuffer(spareBuffer())
	defer func() { keepSpare(body.Bytes()) }()
	if _, err := body.ReadFrom(io.LimitReader(r, maxFrame+1)); err != nil {
		return nil, err
	}
	if body.Len() > maxFrame {
		return nil, ErrTooLarge
	}
	return bytes.Clone(body.Bytes()), nil
}
