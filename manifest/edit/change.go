package edit

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/mcpsw/mcpsw/manifest/diag"

	"github.com/mcpsw/mcpsw/manifest/syntax"
)

// Append adds blocks at the end of the file.
func (f *File) Append(blocks ...Block) {
	for _, b := range blocks {
		s := &source{name: f.whole.name, newline: "\n"}
		if err := s.insert(0, b.String()); err != nil {
			f.err = err
			return
		}
		f.queue = append(f.queue, s)
		f.queued[b.Header] = s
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
		return s.addLast(s.attributes(s.block(scope)), b.String(), true)
	})
}

// Ensure adds the block if it is missing.
func (f *File) Ensure(scope Scope) {
	if !f.Has(scope) {
		f.create(scope)
	}
}

func (f *File) create(scope Scope, attributes ...Attribute) {
	last := len(scope) - 1
	f.Add(scope[:last], Block{Header: scope[last], Attributes: attributes})
}

// Paragraph adds a comment, and top-level attributes below it, at the end of the file.
func (f *File) Paragraph(about string, attributes ...Attribute) {
	text := comment(about) + strings.Join(assignments(attributes), "\n")
	f.changeWhole(func(s *source) error {
		return s.addToEnd(strings.TrimSuffix(syntax.Format(text), "\n"))
	})
}

// Put writes a top-level block in place of the one with its header, or else at the end.
// The comments round the old block stay.
func (f *File) Put(b Block) {
	scope := Scope{b.Header}
	if !f.Has(scope) {
		f.Append(b)
		return
	}
	f.change(scope, func(s *source) error {
		return s.replace(spanOf(s.block(scope).Range()), b.String())
	})
}

// Remove takes blocks out, and passes over missing ones. The comments above and beside a block stay, since nothing
// tells whether they are about it, but a blank line keeps them from the next block.
func (f *File) Remove(scopes ...Scope) {
	var topLevel []Header
	for _, scope := range scopes {
		switch {
		case !f.Has(scope):
		case len(scope) == 1:
			topLevel = append(topLevel, scope[0])
		default:
			f.change(scope, func(s *source) error { return s.cutBlocks(spanOf(s.block(scope).Range())) })
		}
	}
	f.removeTopLevel(topLevel, func(_ *source, block *hclsyntax.Block) span { return spanOf(block.Range()) })
}

// removeTopLevel removes all the blocks at once, since each removal parses the whole file.
func (f *File) removeTopLevel(headers []Header, extent func(*source, *hclsyntax.Block) span) {
	if len(headers) == 0 {
		return
	}
	goes := map[Header]bool{}
	for _, header := range headers {
		goes[header] = true
	}
	f.changeWhole(func(s *source) error {
		var spans []span
		for _, block := range s.body.Blocks {
			if goes[headerOf(block)] {
				spans = append(spans, extent(s, block))
			}
		}
		return s.cutBlocks(spans...)
	})
}

// Set gives an attribute a value, adding the blocks of the scope if they are missing.
// No value removes the attribute, and with it a client block in a server that holds nothing else.
func (f *File) Set(scope Scope, name string, value Expr) { f.SetKey(scope, []string{name}, value) }

// SetKey is Set for a path: an attribute, then keys of the objects in it.
// Missing objects are added, and emptied ones removed.
func (f *File) SetKey(scope Scope, path []string, value Expr) {
	if !f.Has(scope) {
		if value != "" {
			f.create(scope, Attribute{Name: path[0], Value: nest(path[1:], value)})
		}
		return
	}
	f.change(scope, func(s *source) error {
		if err := s.set(s.attributes(s.block(scope)), path, value); err != nil {
			return err
		}
		block := s.block(scope)
		if len(scope) > 1 && block.Type == "client" && s.attributes(block).isBlank(s) {
			return s.cutBlocks(spanOf(block.Range()))
		}
		return nil
	})
}

// Splice replaces count items of a list, from index on, by others.
func (f *File) Splice(scope Scope, name string, index, count int, items ...Expr) {
	for i := range max(count, len(items)) {
		f.change(scope, func(s *source) error {
			list, writtenOut := f.Get(scope, name).expr.(*hclsyntax.TupleConsExpr)
			switch {
			case !writtenOut:
				return s.computed(name)
			case i >= len(items):
				return s.cutItem(listItems(list), index+len(items))
			case i >= count:
				return s.insertItem(listItems(list), index+i, string(items[i]))
			default:
				return s.replace(spanOf(list.Exprs[index+i].Range()), string(items[i]))
			}
		})
	}
}

func (s *source) computed(name string) error {
	return diag.Errorf(diag.ManifestInvalid, "%s is computed, so a part of it cannot be changed", name).
		In(s.name).Next("change it by hand")
}
