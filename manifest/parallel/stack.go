package parallel

// roomyStack is enough for HCL's and YAML's parsers on a usual file.
const roomyStack = 48 << 10

// MakeRoom grows the calling goroutine's stack while that is still shallow. Growing a deep one, step by step, reads the
// program's tables for every function on it, which takes a twentieth of a small run.
func MakeRoom() { useStack(0) }

// useStack has a large frame, which it touches only for an index that it is never given.
//
//go:noinline
func useStack(index int) byte {
	if index == 0 {
		return 0
	}
	var frame [roomyStack]byte
	return frame[index]
}
