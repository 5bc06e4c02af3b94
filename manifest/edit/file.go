// Package edit changes a manifest's text. It splices at the parser's ranges, so every other byte stays,
// and what it adds is laid out as fmt would leave it.
package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// Header is a block's type and its label, if it has one.
type Header struct {
	Type, Label string
}

// Scope is a path of blocks. The empty Scope is the top level.
type Scope []Header

// InServer is the scope of a server block.
func InServer(id string) Scope { return Scope{{"server", id}} }

// InSecret is the scope of a secret block.
func InSecret(name string) Scope { return Scope{{"secret", name}} }

// Client is the scope of a client block within s.
func (s Scope) Client(name string) Scope { return append(slices.Clip(s), Header{"client", name}) }

// OAuth is the scope of the oauth block within s.
func (s Scope) OAuth() Scope { return append(slices.Clip(s), Header{Type: "oauth"}) }

// File is a manifest under edit. Once an edit has failed, later ones do nothing, and Bytes reports the failure.
type File struct {
	encoding encoding.Encoding
	whole    *source
	blocks   map[Header]*hclsyntax.Block
	// open holds the top-level blocks that were edited, each parsed alone, so that an edit costs no more than its block.
	open map[*hclsyntax.Block]*excerpt
	// queue holds the blocks that are yet to be appended, likewise each alone.
	queue  []*source
	queued map[Header]*source
	err    error
}

// excerpt is the text that is to replace a span of the whole: one block, with all that lies between it and the one before.
type excerpt struct {
	source
	replaces span
}

// Parse reads a manifest's bytes, which may be none. Name is for messages.
func Parse(name string, data []byte) (*File, error) {
	f := &File{encoding: encoding.Nop, queued: map[Header]*source{}}
	switch {
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		f.encoding = unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		f.encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		f.encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	text, err := f.encoding.NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	f.whole = &source{name: name, newline: "\n"}
	if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		f.whole.newline = "\r\n"
	}
	if err := f.whole.parse(string(text)); err != nil {
		return nil, err
	}
	f.index()
	return f, nil
}

// Bytes returns the file in the encoding that it came in.
func (f *File) Bytes() ([]byte, error) {
	f.flush()
	if f.err != nil {
		return nil, f.err
	}
	return f.encoding.NewEncoder().Bytes([]byte(f.whole.text))
}

// Format returns a manifest's bytes laid out in the canonical way.
func Format(name string, data []byte) ([]byte, error) {
	f, err := Parse(name, data)
	if err != nil {
		return nil, err
	}
	f.format()
	return f.Bytes()
}

func (f *File) format() {
	f.changeWhole(func(s *source) error {
		text := format(s.text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += s.newline
		}
		return s.parse(text)
	})
}

// Has reports whether the block is there.
func (f *File) Has(scope Scope) bool {
	if len(scope) > 0 && f.blocks[scope[0]] == nil && f.queued[scope[0]] == nil {
		return false
	}
	_, found := f.source(scope).descend(scope)
	return found == len(scope)
}

// Labels lists the blocks of one type in a scope.
func (f *File) Labels(scope Scope, blockType string) (labels []string) {
	s := f.source(scope)
	if parent, found := s.descend(scope); found == len(scope) {
		for _, block := range s.bodyOf(parent).Blocks {
			if block.Type == blockType {
				labels = append(labels, headerOf(block).Label)
			}
		}
	}
	return labels
}

// Get returns the expression of an attribute, or of a key within it.
func (f *File) Get(scope Scope, path ...string) Node {
	if !f.Has(scope) {
		return Node{}
	}
	s := f.source(scope)
	block, _ := s.descend(scope)
	if s.bodyOf(block).Attributes[path[0]] == nil {
		return Node{}
	}
	n := Node{s.text, s.bodyOf(block).Attributes[path[0]].Expr}
	for _, name := range path[1:] {
		n = n.key(name)
	}
	return n
}

// Append adds blocks at the end of the file.
func (f *File) Append(blocks ...Block) {
	for _, b := range blocks {
		s := &source{name: f.whole.name, newline: "\n"}
		if err := s.replace(span{}, b.String()); err != nil {
			f.err = err
			return
		}
		f.queue, f.queued[b.Header] = append(f.queue, s), s
	}
}

// Add puts a block at the end of another, which is added if it is missing.
func (f *File) Add(scope Scope, b Block) {
	if len(scope) == 0 {
		f.Append(b)
		return
	}
	f.Ensure(scope)
	f.change(scope, func(s *source) error {
		parent, _ := s.descend(scope)
		return s.addLast(s.attributes(parent), b.String(), true)
	})
}

// Paragraph adds a comment, and top-level attributes below it, at the end of the file.
func (f *File) Paragraph(about string, attributes ...Attribute) {
	text := comment(about) + strings.Join(assignments(attributes), "\n")
	f.changeWhole(func(s *source) error { return s.addToEnd(strings.TrimSuffix(format(text), "\n")) })
}

// Put writes a top-level block in place of the one with its header, or else at the end.
// The old block's comment goes only if the new one brings its own.
func (f *File) Put(b Block) {
	scope := Scope{b.Header}
	if !f.Has(scope) {
		f.Append(b)
		return
	}
	f.change(scope, func(s *source) error {
		old, _ := s.descend(scope)
		at := spanOf(old.Range())
		if b.Comment != "" {
			at.start = s.withComments(old).start
		}
		return s.replace(at, b.String())
	})
}

// Remove takes blocks out, each with the comment directly above it unless that heads the file. Missing ones are passed over.
func (f *File) Remove(scopes ...Scope) {
	top := map[Header]bool{}
	for _, scope := range scopes {
		switch {
		case !f.Has(scope):
		case len(scope) == 1:
			top[scope[0]] = true
		default:
			f.change(scope, func(s *source) error {
				block, _ := s.descend(scope)
				return s.cutBlocks(block)
			})
		}
	}
	if len(top) > 0 {
		f.changeWhole(func(s *source) error {
			return s.cutBlocks(slices.DeleteFunc(slices.Clone(s.body.Blocks), func(b *hclsyntax.Block) bool { return !top[headerOf(b)] })...)
		})
	}
}

// Blank reports whether the block is there and holds nothing, not even a comment.
func (f *File) Blank(scope Scope) bool {
	s := f.source(scope)
	block, found := s.descend(scope)
	return found == len(scope) && s.attributes(block).blank(s)
}

// Ensure adds the block if it is missing.
func (f *File) Ensure(scope Scope) {
	if !f.Has(scope) {
		f.create(scope, nil)
	}
}

// Set gives an attribute a value, adding the blocks of the scope if they are missing.
// No value removes the attribute, and with it a client block in a server that holds nothing else.
func (f *File) Set(scope Scope, name string, value Expr) { f.SetKey(scope, []string{name}, value) }

// SetKey is Set for a path: an attribute, then keys of the objects in it. Missing objects are added and emptied ones removed.
func (f *File) SetKey(scope Scope, path []string, value Expr) {
	if !f.Has(scope) {
		if value != "" {
			f.create(scope, []Attribute{{path[0], nest(path[1:], value)}})
		}
		return
	}
	f.change(scope, func(s *source) error {
		block, _ := s.descend(scope)
		if err := s.set(s.attributes(block), path, value); err != nil {
			return err
		}
		block, _ = s.descend(scope)
		if len(scope) > 1 && block.Type == "client" && s.attributes(block).blank(s) {
			return s.cut(spanOf(block.Range()))
		}
		return nil
	})
}

// Splice replaces count items of a list, from index on, by others.
func (f *File) Splice(scope Scope, name string, index, count int, items ...Expr) {
	for i := range max(count, len(items)) {
		f.change(scope, func(s *source) error {
			list, ok := f.Get(scope, name).expr.(*hclsyntax.TupleConsExpr)
			switch {
			case !ok:
				return s.computed(name)
			case i >= len(items):
				return s.cutItem(listItems(list), index+len(items))
			case i >= count:
				return s.insertItem(listItems(list), index+i, string(items[i]))
			}
			return s.replace(spanOf(list.Exprs[index+i].Range()), string(items[i]))
		})
	}
}

func (f *File) create(scope Scope, attributes []Attribute) {
	f.Add(scope[:len(scope)-1], Block{Header: scope[len(scope)-1], Attributes: attributes})
}

// source returns the text that is up to date for a scope.
func (f *File) source(scope Scope) *source {
	if len(scope) > 0 && f.queued[scope[0]] != nil {
		return f.queued[scope[0]]
	}
	if len(scope) == 0 || f.blocks[scope[0]] == nil {
		return f.whole
	}
	block := f.blocks[scope[0]]
	if f.open[block] == nil {
		p := &excerpt{source{name: f.whole.name, newline: f.whole.newline}, span{f.whole.afterPrevious(block), block.Range().End.Byte}}
		if p.parse(f.whole.at(p.replaces)) != nil {
			return f.whole
		}
		f.open[block] = p
	}
	return &f.open[block].source
}

func (f *File) change(scope Scope, edit func(*source) error) {
	if s := f.source(scope); s == f.whole {
		f.changeWhole(edit)
	} else if f.err == nil {
		f.err = edit(s)
	}
}

func (f *File) changeWhole(edit func(*source) error) {
	if f.flush(); f.err == nil {
		f.err = edit(f.whole)
		f.index()
	}
}

// flush brings the whole text up to date.
func (f *File) flush() {
	if f.err == nil && len(f.open) > 0 {
		var b strings.Builder
		done := 0
		for _, block := range f.whole.body.Blocks {
			if p := f.open[block]; p != nil {
				b.WriteString(f.whole.text[done:p.replaces.start] + p.text)
				done = p.replaces.end
			}
		}
		f.err = f.whole.parse(b.String() + f.whole.text[done:])
		f.index()
	}
	if f.err == nil && len(f.queue) > 0 {
		texts := make([]string, len(f.queue))
		for i, s := range f.queue {
			texts[i] = s.text
		}
		f.err = f.whole.addToEnd(strings.Join(texts, "\n\n"))
		f.queue, f.queued = nil, map[Header]*source{}
		f.index()
	}
}

func (f *File) index() {
	f.blocks, f.open = map[Header]*hclsyntax.Block{}, map[*hclsyntax.Block]*excerpt{}
	for _, block := range slices.Backward(f.whole.body.Blocks) {
		f.blocks[headerOf(block)] = block
	}
}

func headerOf(block *hclsyntax.Block) Header {
	return Header{block.Type, strings.Join(block.Labels, " ")}
}

func (s *source) computed(name string) error {
	return diag.Errorf(diag.ManifestInvalid, "%s is computed, so a part of it cannot be changed", name).
		In(s.name).Next("change it by hand")
}
