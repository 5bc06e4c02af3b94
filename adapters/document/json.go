package document

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// jsonContent is a validated JSON text. Values are read only when they are asked for.
type jsonContent struct {
	format Format
	src    text
	// root is empty in a blank document.
	root    span
	members []jsonMember
}

type jsonMember struct{ name, value span }

func parseJSON(f Format, src text) (content, error) {
	c, s := &jsonContent{format: f, src: src}, newScanner(f, src)
	switch start := s.space(0); {
	case start >= len(src):
	case src[start] == '{':
		c.root = span{start, s.container(start, 0, func(name span, at int) int {
			end := s.value(at, 1)
			c.members = append(c.members, jsonMember{name, span{at, end}})
			return end
		})}
		if rest := s.space(c.root.end); rest < len(src) {
			s.fail(rest, "more text after the closing } of the top level")
		}
	default:
		s.value(start, 0)
		s.fail(start, notAMap)
	}
	if s.err != nil {
		return nil, s.err
	}
	return c, nil
}

// find follows path as far as it leads. It returns the last member found, and how many keys that took.
func (c *jsonContent) find(path []string) (found jsonMember, depth int, err error) {
	s := newScanner(c.format, c.src)
	found = jsonMember{span{c.root.start, c.root.start}, c.root}
	for _, key := range path {
		matches := 0
		consider := func(m jsonMember) {
			if c.isNamed(m.name, key) {
				found, matches = m, matches+1
			}
		}
		if depth == 0 {
			for _, m := range c.members {
				consider(m)
			}
		} else if c.src[found.value.start] == '{' {
			s.container(found.value.start, 0, func(name span, at int) int {
				end := s.value(at, 0)
				consider(jsonMember{name, span{at, end}})
				return end
			})
		}
		if matches == 0 {
			break
		}
		if depth++; matches > 1 {
			return found, depth, c.src.fault(found.name.start, duplicate(key))
		}
	}
	return found, depth, nil
}

func (c *jsonContent) isNamed(name span, key string) bool {
	return c.format.unquote(string(c.src.of(name))) == key
}

func (c *jsonContent) offset(path []string) int {
	found, _, _ := c.find(path) // of duplicates, the last is as good as any
	return found.name.start
}

func (c *jsonContent) get(path []string) (tree.Value, error) {
	found, depth, err := c.find(path)
	if err != nil || depth < len(path) {
		return tree.Value{}, err
	}
	v, twice := c.read(found.value, nil)
	if twice != nil {
		return tree.Value{}, twice
	}
	return v, nil
}

func (c *jsonContent) pick(path []string, key string) (picked []tree.Member) {
	found, depth, err := c.find(path)
	if err != nil || depth < len(path) || c.src.at(found.value.start) != '{' {
		return nil
	}
	s := newScanner(c.format, c.src)
	s.container(found.value.start, 0, func(outer span, at int) int {
		if c.src[at] != '{' {
			return s.value(at, 0)
		}
		return s.container(at, 0, func(name span, at int) int {
			end := s.value(at, 0)
			if c.isNamed(name, key) {
				v, _ := c.read(span{at, end}, nil) // a duplicate key inside does not hide the rest
				picked = append(picked, tree.Member{Key: c.format.unquote(string(c.src.of(outer))), Value: v})
			}
			return end
		})
	})
	return picked
}

func (c *jsonContent) meaning() tree.Value {
	v, _ := c.read(c.root, nil)
	return v
}

// draft reads only the top-level members that p touches. A stub stands for each of the others.
func (c *jsonContent) draft(p *patch) (*draft, error) {
	stub := tree.Value{Kind: tree.Null}
	root := node{span: c.root, opening: c.root.start, form: bracketForm, value: tree.MapOf(), items: make([]item, len(c.members))}
	var stubs []splice
	for i, m := range c.members {
		it := &root.items[i]
		*it = item{start: m.name.start, key: c.format.unquote(string(c.src.of(m.name))), name: m.name, node: node{span: m.value, value: stub}}
		if p.touches(it.key) {
			_, _ = c.read(m.value, &it.node) // apply refuses the duplicates that matter
		} else {
			stubs = append(stubs, splice{m.value, "null"})
		}
		root.value.Members = append(root.value.Members, tree.Member{Key: it.key, Value: it.value})
	}
	want, err := p.apply(root.value)
	if err != nil {
		return nil, err
	}
	e := newEditor(c.format, c.src)
	if l := e.freshLayout(); c.root.end > 0 {
		l.indent = c.src.indent(c.root.start)
		e.revise(&root, want, p, l)
	} else if len(want.Members) > 0 {
		e.fill(e.value(want, l))
	}
	return &draft{splices: e.splices, want: want, stubs: stubs}, nil
}

// jsonReader builds values from validated text. Their strings share one copy of it.
type jsonReader struct {
	*scanner
	copied string
	base   int
	// pending holds the members of the containers that are being read.
	pending []tree.Member
}

// read returns the value in s, and its first duplicate key as an error. It fills in n, if there is one.
func (c *jsonContent) read(s span, n *node) (tree.Value, *Error) {
	if s.end == 0 {
		return tree.MapOf(), nil
	}
	r := &jsonReader{scanner: newScanner(c.format, c.src), copied: string(c.src.of(s)), base: s.start}
	v, _ := r.read(s.start, n)
	return v, r.err
}

func (r *jsonReader) text(s span) string { return r.copied[s.start-r.base : s.end-r.base] }

func (r *jsonReader) read(start int, n *node) (v tree.Value, end int) {
	form := scalarForm
	if c := r.src[start]; c == '{' || c == '[' {
		form = bracketForm
		v, end = r.readContainer(start, n)
	} else {
		end = r.value(start, 0)
		v = r.scalar(r.text(span{start, end}))
	}
	if n != nil {
		n.span, n.value, n.form, n.opening = span{start, end}, v, form, start
	}
	return v, end
}

// fewKeys is the size up to which searching a map's keys is faster than hashing them.
const fewKeys = 12

func (r *jsonReader) readContainer(start int, n *node) (tree.Value, int) {
	isMap, first := r.src[start] == '{', len(r.pending)
	var seen map[string]bool
	end := r.container(start, 0, func(name span, at int) (end int) {
		var m tree.Member
		if isMap {
			m.Key = r.unquote(r.text(name))
			earlier := r.pending[first:]
			if len(earlier) == fewKeys {
				seen = map[string]bool{}
			}
			if seen[m.Key] || slices.ContainsFunc(earlier[:min(len(earlier), fewKeys)], func(e tree.Member) bool { return e.Key == m.Key }) {
				r.fail(name.start, duplicate(m.Key))
			} else if seen != nil {
				seen[m.Key] = true
			}
		}
		var child *node
		if n != nil {
			n.items = append(n.items, item{start: name.start, key: m.Key, name: name})
			child = &n.items[len(n.items)-1].node
		}
		m.Value, end = r.read(at, child)
		r.pending = append(r.pending, m)
		return end
	})
	members := r.pending[first:]
	r.pending = r.pending[:first]
	if isMap {
		return tree.MapOf(slices.Clone(members)...), end
	}
	items := make([]tree.Value, len(members))
	for i, m := range members {
		items[i] = m.Value
	}
	return tree.ListOf(items...), end
}

func (r *jsonReader) scalar(raw string) tree.Value {
	switch raw[0] {
	case '"', '\'':
		return tree.Str(r.unquote(raw))
	case 't', 'f':
		return tree.Value{Kind: tree.Bool, Text: raw}
	case 'n':
		return tree.Value{Kind: tree.Null}
	}
	if r.Syntax == JSON5Syntax {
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
		if i += n; r >= 0 {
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
