// Package edit changes a manifest's text.
//
// It splices at the parser's ranges, so every other byte stays. What it adds is laid out as fmt would leave it.
package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcpsw/mcpsw/manifest/syntax"
)

// File is a manifest under edit. Once an edit has failed, later ones do nothing, and Bytes reports the failure.
type File struct {
	encoding encoding.Encoding
	whole    *source
	blocks   map[Header]*hclsyntax.Block
	// open holds the top-level blocks that were edited, each parsed alone, so that an edit costs no more than
	// its block.
	open map[*hclsyntax.Block]*excerpt
	// queue holds the blocks that are yet to be appended, likewise each alone.
	queue  []*source
	queued map[Header]*source
	err    error
}

// excerpt is one block, with all that lies between it and the one before.
type excerpt struct {
	source *source
	// replaces is its place in the whole text.
	replaces span
}

// Parse reads a manifest's bytes, which may be none. Name is for messages.
func Parse(name string, data []byte) (*File, error) {
	f := &File{encoding: encodingOf(data), queued: map[Header]*source{}}
	text, err := f.encoding.NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	f.whole = &source{name: name, newline: "\n"}
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	if bytes.HasSuffix(firstLine, []byte("\r")) {
		f.whole.newline = "\r\n"
	}
	if err := f.whole.parse(string(text)); err != nil {
		return nil, err
	}
	f.index()
	return f, nil
}

// encodingOf tells by the byte order mark how a file was saved, and so how it must be saved again.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return encoding.Nop
	}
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
	f.Format()
	return f.Bytes()
}

// Format lays the whole file out in the canonical way.
func (f *File) Format() {
	f.changeWhole(func(s *source) error {
		text := syntax.Format(s.text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += s.newline
		}
		return s.parse(text)
	})
}

// source returns the text that is up to date for a scope.
func (f *File) source(scope Scope) *source {
	if len(scope) == 0 {
		return f.whole
	}
	if queued := f.queued[scope[0]]; queued != nil {
		return queued
	}
	block := f.blocks[scope[0]]
	if block == nil {
		return f.whole
	}
	if f.open[block] == nil {
		place := span{start: f.whole.afterPrevious(block), end: block.Range().End.Byte}
		alone := &source{name: f.whole.name, newline: f.whole.newline}
		if err := alone.parse(f.whole.at(place)); err != nil {
			return f.whole
		}
		f.open[block] = &excerpt{source: alone, replaces: place}
	}
	return f.open[block].source
}

func (f *File) change(scope Scope, edit func(*source) error) {
	s := f.source(scope)
	if s == f.whole {
		f.changeWhole(edit)
	} else if f.err == nil {
		f.err = edit(s)
	}
}

func (f *File) changeWhole(edit func(*source) error) {
	f.flush()
	if f.err == nil {
		f.err = edit(f.whole)
		f.index()
	}
}

// flush brings the whole text up to date.
func (f *File) flush() {
	if f.err == nil && len(f.open) > 0 {
		f.err = f.whole.parse(f.textWithExcerpts())
		f.index()
	}
	if f.err == nil && len(f.queue) > 0 {
		texts := make([]string, len(f.queue))
		for i, s := range f.queue {
			texts[i] = s.text
		}
		f.err = f.whole.addToEnd(strings.Join(texts, "\n\n"))
		f.queue = nil
		f.queued = map[Header]*source{}
		f.index()
	}
}

func (f *File) textWithExcerpts() string {
	var text strings.Builder
	done := 0
	for _, block := range f.whole.body.Blocks {
		if e := f.open[block]; e != nil {
			text.WriteString(f.whole.text[done:e.replaces.start])
			text.WriteString(e.source.text)
			done = e.replaces.end
		}
	}
	text.WriteString(f.whole.text[done:])
	return text.String()
}

// index finds the top-level blocks anew. Of two with one header, the first counts.
func (f *File) index() {
	f.blocks = map[Header]*hclsyntax.Block{}
	f.open = map[*hclsyntax.Block]*excerpt{}
	for _, block := range slices.Backward(f.whole.body.Blocks) {
		f.blocks[headerOf(block)] = block
	}
}
