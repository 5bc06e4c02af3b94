package document

import (
	"bytes"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// node is a value of a JSON or YAML document, with its place in the source.
type node struct {
	span
	value tree.Value
	form  form
	// opening is the offset of the bracket. In YAML an anchor or a tag may come before it.
	opening int
	items   []item
}

// form is the way that a node is written.
type form uint8

const (
	scalarForm form = iota
	bracketForm
)

// item is a member of a map or an element of a list.
type item struct {
	start int
	key   string
	name  span
	node
}

// revise makes the splices that turn a scalar, or a map or list in brackets, into want.
func (e *editor) revise(n *node, want tree.Value, p *patch, l layout) {
	if unchanged(n.value, want, p) {
		return
	}
	whole := span{n.opening, n.end}
	if n.form != bracketForm || n.value.Kind != want.Kind || e.isBareList(whole) {
		e.replace(n.span, e.value(want, l))
		return
	}
	spans := make([]span, len(n.items))
	for i, it := range n.items {
		spans[i] = span{it.start, it.end}
	}
	if want.Kind == tree.Map && len(n.items) > 0 && e.isJSON() {
		l = e.colonOf(&n.items[len(n.items)-1], l)
	}
	b := e.brackets(whole, spans, l)
	b.carryOut(compare(n.value, want, p), func(i int, fate tree.Member) {
		e.rename(&n.items[i], fate.Key)
		e.revise(&n.items[i].node, fate.Value, p.child(fate.Key), b.layoutOf(i))
	})
}

func (e *editor) rename(it *item, key string) {
	if it.key != key {
		e.replace(it.name, e.key(key))
	}
}

// isBareList reports whether s is [] with no comment inside, and so shows no habit to follow.
func (e *editor) isBareList(s span) bool {
	return e.src[s.start] == '[' && len(bytes.TrimSpace(e.src[s.start+1:s.end-1])) == 0
}

// colonOf returns l with the spacing of a member's colon. Where none follows a colon, none follows a comma.
func (e *editor) colonOf(it *item, l layout) layout {
	switch colon := string(e.src[it.name.end:it.node.start]); colon {
	case ":":
		l.colon, l.gap = colon, ""
	case ": ", " : ":
		l.colon, l.gap = colon, " "
	}
	return l
}
