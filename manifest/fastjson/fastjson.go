// Package fastjson decodes the JSON for which the standard decoder is too slow.
package fastjson

import (
	"bytes"
	"encoding/json"

	segment "github.com/segmentio/encoding/json"
)

// safeDepth is a nesting that the stack easily holds.
const safeDepth = 100_000

// Decode reports whether data is one JSON value that fits into. Names must match exactly.
// Strings and raw messages share their bytes with data, which the caller must not change afterwards.
func Decode(data []byte, into any) bool {
	// The fast decoder has no limit on nesting, so the standard one vets what could be nested too deeply.
	openings := bytes.Count(data, []byte("{")) + bytes.Count(data, []byte("["))
	if openings > safeDepth && !json.Valid(data) {
		return false
	}
	rest, err := segment.Parse(data, into, segment.DontMatchCaseInsensitiveStructFields|segment.ZeroCopy)
	return err == nil && len(rest) == 0
}
