package document

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// text is a document's source, without its BOM.
type text []byte

// span is a range of offsets in a text.
type span struct{ start, end int }

func (s span) isEmpty() bool { return s.start == s.end }

// top is the offset of an imagined line break before the first line. With it every line follows a break,
// so a line is added or removed together with the break before it, and a file's ending never changes.
const top = -1

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

// at returns the byte at i, or 0 outside the text.
func (t text) at(i int) byte {
	if uint(i) < uint(len(t)) {
		return t[i]
	}
	return 0
}

func (t text) of(s span) []byte { return t[s.start:s.end] }

func (t text) has(i int, prefix string) bool {
	return i+len(prefix) <= len(t) && string(t[i:i+len(prefix)]) == prefix
}

// eol returns the text's first line end.
func (t text) eol() string {
	switch i := bytes.IndexByte(t, '\n'); {
	case t.at(i-1) == '\r':
		return "\r\n"
	case i < 0 && bytes.IndexByte(t, '\r') >= 0:
		return "\r"
	default:
		return "\n"
	}
}

func (t text) skipBlanks(i int) int {
	for isBlank(t.at(i)) {
		i++
	}
	return i
}

func (t text) backOverBlanks(i int) int {
	for isBlank(t.at(i - 1)) {
		i--
	}
	return i
}

func (t text) startsLine(i int) bool {
	i = t.backOverBlanks(i)
	return i == 0 || isBreak(t[i-1])
}

func (t text) endsLine(i int) bool {
	i = t.skipBlanks(i)
	return i == len(t) || isBreak(t[i])
}

func (t text) lineStart(i int) int {
	for i > 0 && !isBreak(t[i-1]) {
		i--
	}
	return i
}

// column counts the bytes before i in its line.
func (t text) column(i int) int { return i - t.lineStart(i) }

// lineEnd returns the offset of the first line break from i on, or the text's end.
func (t text) lineEnd(i int) int {
	for i < len(t) && !isBreak(t[i]) {
		i++
	}
	return i
}

// breakBefore returns the offset of the line break that leads to i's line.
func (t text) breakBefore(i int) int {
	i = t.lineStart(i) - 1
	if t.at(i) == '\n' && t.at(i-1) == '\r' {
		return i - 1
	}
	return i
}

// nextLine returns the line after the break at i, without its indentation.
func (t text) nextLine(i int) (line span, ok bool) {
	if t.at(i) == '\r' && t.at(i+1) == '\n' {
		i++
	}
	if i+1 >= len(t) {
		return span{}, false
	}
	start := t.skipBlanks(i + 1)
	return span{start: start, end: t.lineEnd(start)}, true
}

// indent returns the indentation of i's line.
func (t text) indent(i int) string {
	start := t.lineStart(i)
	return string(t[start:t.skipBlanks(start)])
}

// lastLineEnd returns the end of the last line that is not blank, or 0.
func (t text) lastLineEnd() int {
	if n := len(bytes.TrimRight(t, " \t\r\n")); n > 0 {
		return t.lineEnd(n)
	}
	return 0
}

// skipSpace skips white space and comments in text that is known to parse.
func (t text) skipSpace(i int, s Syntax) int {
	for {
		if c := t.at(i); isBlank(c) || isBreak(c) {
			i++
		} else if n := t.wideSpace(i, s); n > 0 {
			i += n
		} else if end := t.commentEnd(i, s); end > i {
			i = end
		} else {
			return i
		}
	}
}

// isWideBreak reports whether a line break that only JSON5 or YAML has is at i.
func (t text) isWideBreak(i int, s Syntax) bool {
	if s != JSON5Syntax && s != YAMLSyntax {
		return false
	}
	return t.has(i, "\u2028") || t.has(i, "\u2029") || s == YAMLSyntax && t.has(i, "\u0085")
}

// wideSpace returns the length of the white space at i that only JSON5 or YAML has, or 0.
func (t text) wideSpace(i int, s Syntax) int {
	r, n := utf8.DecodeRune(t[min(i, len(t)):])
	isJSON5Space := s == JSON5Syntax && (r == '\v' || r == '\f' || r == '\uFEFF' || unicode.Is(unicode.Zs, r))
	if isJSON5Space || n > 1 && t.isWideBreak(i, s) {
		return n
	}
	return 0
}

// commentEnd returns the end of the comment at i. It returns i if none starts there, or if it never ends.
func (t text) commentEnd(i int, s Syntax) int {
	switch hashes := s == TOMLSyntax || s == YAMLSyntax; {
	case hashes && t.at(i) == '#', !hashes && t.has(i, "//"):
		for i < len(t) && !isBreak(t[i]) && (t[i] < utf8.RuneSelf || !t.isWideBreak(i, s)) {
			i++
		}
	case !hashes && t.has(i, "/*"):
		if n := bytes.Index(t[i+2:], []byte("*/")); n >= 0 {
			return i + n + len("/**/")
		}
	}
	return i
}

// lookalike names the character at i if a word processor or a web page left it in place of a plain one.
func (t text) lookalike(i int) (reason string, ok bool) {
	switch r, _ := utf8.DecodeRune(t[min(i, len(t)):]); r {
	case '“', '”', '‘', '’':
		return "a curly quote, where a straight one is needed", true
	case '\u00A0':
		return noBreakSpace, true
	case '\u200B', '\u3000', '\uFEFF':
		return "an invisible character that is not a plain space", true
	default:
		return "", false
	}
}

const noBreakSpace = "a no-break space, where a plain one is needed"

const badEscape = `a backslash that starts no valid escape (a Windows path needs \\ for each \)`
