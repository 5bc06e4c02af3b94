package document

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// jsonReader builds values from validated text. Their strings share one copy of it.
type jsonReader struct {
	scan   *scanner
	copied string
	base   int
	// pending holds the members of the containers that are being read.
	pending []tree.Member
	values  int
}

// read returns the value in s, and its first duplicate key as an error. It fills in n, if there is one.
func (c *jsonContent) read(s span, n *node) (tree.Value, *Error) {
	if s.isEmpty() || n == nil && c.src.has(s.start, "{}") {
		return tree.MapOf(), nil
	}
	r := &jsonReader{scan: newScanner(c.format, c.src), copied: string(c.src.of(s)), base: s.start}
	v, _ := r.read(s.start, n)
	if r.values > maxValues {
		return tree.Value{}, c.src.fault(s.start, tooManyValues)
	}
	return v, r.scan.err
}

func (r *jsonReader) text(s span) string { return r.copied[s.start-r.base : s.end-r.base] }

func (r *jsonReader) read(start int, n *node) (v tree.Value, end int) {
	r.values++
	if r.values > maxValues {
		return v, failed
	}
	form := scalarForm
	if c := r.scan.src[start]; c == '{' || c == '[' {
		form = bracketForm
		v, end = r.readContainer(start, n)
	} else {
		end = r.scan.value(start, 0)
		v = r.scalar(r.text(span{start: start, end: end}))
	}
	if n != nil {
		n.span, n.opening = span{start: start, end: end}, start
		n.value, n.form = v, form
	}
	return v, end
}

func (r *jsonReader) readContainer(start int, n *node) (tree.Value, int) {
	isMap := r.scan.src[start] == '{'
	first := len(r.pending)
	var laterKeys map[string]bool
	end := r.scan.container(start, 0, func(name span, at int) int {
		key := ""
		if isMap {
			key = r.scan.format.unquote(r.text(name))
			if isRepeated(key, r.pending[first:], &laterKeys) {
				r.scan.fail(name.start, duplicate(key))
			}
		}
		var child *node
		if n != nil {
			n.items = append(n.items, item{start: name.start, key: key, name: name})
			child = &n.items[len(n.items)-1].node
		}
		value, end := r.read(at, child)
		r.pending = append(r.pending, tree.Member{Key: key, Value: value})
		return end
	})
	members := r.pending[first:]
	r.pending = r.pending[:first]
	if isMap {
		return tree.MapOf(slices.Clone(members)...), end
	}
	return tree.ListOf(valuesOf(members)...), end
}

// fewKeys is the size up to which searching a map's keys is faster than hashing them.
const fewKeys = 12

// isRepeated reports whether a key is among the earlier members. It searches the first few, and keeps the rest
// in later.
func isRepeated(key string, earlier []tree.Member, later *map[string]bool) bool {
	isKey := func(m tree.Member) bool { return m.Key == key }
	if (*later)[key] || slices.ContainsFunc(earlier[:min(len(earlier), fewKeys)], isKey) {
		return true
	}
	if len(earlier) >= fewKeys {
		if *later == nil {
			*later = map[string]bool{}
		}
		(*later)[key] = true
	}
	return false
}

func (r *jsonReader) scalar(raw string) tree.Value {
	switch raw[0] {
	case '"', '\'':
		return tree.Str(r.scan.format.unquote(raw))
	case 't', 'f':
		return tree.Value{Kind: tree.Bool, Text: raw}
	case 'n':
		return tree.Value{Kind: tree.Null}
	}
	if r.scan.format.Syntax == JSON5Syntax {
		return number(raw)
	}
	return tree.Value{Kind: tree.Number, Text: raw}
}

// unquote decodes a validated string or bare key. What is not Unicode becomes U+FFFD.
func (f Format) unquote(raw string) string {
	if raw[0] == '"' || raw[0] == '\'' {
		raw = raw[1 : len(raw)-1]
	}
	if strings.IndexByte(raw, '\\') < 0 && utf8.ValidString(raw) {
		return raw
	}
	src, out := text(raw), make([]byte, 0, len(raw))
	for i := 0; i < len(src); {
		r, n := utf8.DecodeRune(src[i:])
		if r == '\\' {
			r, n = f.unescape(src[i:])
		}
		i += n
		if r >= 0 {
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}

// unescape decodes the escape that src starts with. It gives -1 for JSON5's escaped line break.
func (f Format) unescape(src text) (r rune, length int) {
	r, n := utf8.DecodeRune(src[1:])
	if i := strings.IndexRune("bfnrtv0", r); i >= 0 {
		return rune("\b\f\n\r\t\v\x00"[i]), 2
	}
	switch r {
	case 'x':
		r, _ = src.hex(2, 2)
		return r, 4
	case 'u':
		r, _ = src.hex(2, 4)
		if low, ok := src.hex(8, 4); ok && src.has(6, `\u`) && utf16.DecodeRune(r, low) != utf8.RuneError {
			return utf16.DecodeRune(r, low), 12
		}
		if r == '{' && f.EscapedBraces {
			r = EscapedBrace
		}
		return r, 6
	case '\r', '\n', '\u2028', '\u2029':
		if src.has(1, "\r\n") {
			n++
		}
		return -1, 1 + n
	default:
		return r, 1 + n
	}
}
