package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"
)

// decodeYAML returns the top-level node, or nil if there is no document.
func decodeYAML(src text) (*yaml.Node, error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(src))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); err == nil {
		return nil, fmt.Errorf("yaml: line %d: a second document, where the file may hold only one", second.Line)
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return first.Content[0], nil
}

// maxSearched is the size up to which yamlFault parses a text again and again.
const maxSearched = 256 << 10

// yamlFault places and rewords an error. yaml.v3 names no line, or the one where the enclosing map starts,
// so the line is taken to be the first at which a part of the text fails in the same way.
func yamlFault(src text, err error) *Error {
	line, reason := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if n, _ := fmt.Sscanf(reason, "line %d:", &line); n == 1 {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	at := 0
	if len(src) <= maxSearched {
		at = sort.Search(len(src), func(i int) bool {
			_, partial := decodeYAML(src[:min(src.lineEnd(i)+1, len(src))])
			return partial != nil && partial.Error() == err.Error()
		})
	} else {
		for ; line > 1; line-- {
			at += bytes.IndexByte(src[at:], '\n') + 1
		}
	}
	at = src.lineStart(at)
	if lookalike, ok := src.lookalike(src.skipBlanks(at)); ok {
		return src.fault(src.skipBlanks(at), lookalike)
	}
	switch has := func(s string) bool { return strings.Contains(reason, s) }; {
	case has("unknown anchor"):
		reason = "an alias with no anchor before it (text that starts with * needs quotes)"
	case has("exceeded max depth"):
		reason = tooDeep
	case has("escape"), has("hexdecimal"):
		reason = badEscape
	case has("UTF-8"), has("invalid Unicode"):
		reason = "the text is not valid UTF-8"
	case has("end of stream"):
		reason = "a string that is never closed"
	case has("tab character"), has("cannot start any token") && strings.Contains(src.indent(at), "\t"):
		reason = "a tab in the indentation, where YAML needs spaces"
	case has("expected key"), has("expected '-'"), has("not allowed in this context"):
		if space, ok := noBreakIndentAbove(src, at); ok {
			return src.fault(space, noBreakSpace)
		}
		reason += " (check the indentation and the quotes)"
	}
	return src.fault(src.skipBlanks(at), reason)
}

// noBreakIndentAbove finds the last no-break space that indents a line above the one at line. YAML reads it as the
// start of a key, and so fails only further down. Lines with a deeper indentation may be the text of a block scalar.
func noBreakIndentAbove(src text, line int) (at int, ok bool) {
	depth := src.column(src.skipBlanks(line))
	for line > 0 {
		line = src.lineStart(line - 1)
		at = src.skipBlanks(line)
		if src.has(at, "\u00A0") && at-line <= depth {
			return at, true
		}
	}
	return 0, false
}
