package document

import (
	"bytes"
	"slices"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// node is a value of a JSON or YAML document, with its place in the source.
type node struct {
	span
	value tree.Value
	form  form
	items []item
	// opening is the offset of the bracket, or of YAML's | or >. An anchor or a tag may come before it.
	opening int
	// head is where a YAML value ends, without the lines of a block.
	head int
}

// form is the way that a node is written.
type form uint8

const (
	scalarForm  form = iota
	bracketForm      // {...} or [...]
	blockForm        // YAML's lines of `key: value` or `- value`
	textForm         // YAML's | or >
	aliasForm        // YAML's *name
)

// item is a member of a map or an element of a list.
type item struct {
	start int
	key   string
	name  span
	// lead is the offset after YAML's colon or dash, and merges marks its << key.
	lead   int
	merges bool
	node
}

func (n *node) brackets() span { return span{n.opening, n.end} }

// isSharedMap reports whether a map would have to be changed through an alias.
// It is then left alone, and the check refuses the edit.
func (n *node) isSharedMap(want tree.Value) bool {
	return n.form == aliasForm && n.value.Kind == tree.Map && want.Kind == tree.Map
}

// compareItems is compare for the items that are written. A << stays, and a key that it brings is changed
// by adding one that overrides it.
func compareItems(n *node, want tree.Value, p *patch) delta {
	d := compare(n.value, want, p)
	merge := slices.IndexFunc(n.items, func(it item) bool { return it.merges })
	if merge < 0 {
		return d
	}
	own, added := len(n.items)-1, d.added[len(d.fates)]
	for i, fate := range d.fates[own:] {
		if old := n.value.Members[own+i]; fate.Value.Exists() && (fate.Key != old.Key || !fate.Value.Equal(old.Value)) {
			added = append(added, fate)
		}
	}
	fates := slices.Insert(d.fates[:own], merge, tree.Member{Key: n.items[merge].key, Value: n.items[merge].value})
	return delta{fates, map[int][]tree.Member{len(fates): added}}
}

// revise makes the splices that turn a scalar, or a map or list in brackets, into want.
func (e *editor) revise(n *node, want tree.Value, p *patch, l layout) {
	if unchanged(n.value, want, p) || n.isSharedMap(want) {
		return
	}
	if n.form != bracketForm || n.value.Kind != want.Kind || want.Kind == tree.List && e.isBare(n.brackets()) {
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
	b := e.brackets(n.brackets(), spans, l)
	b.carryOut(compareItems(n, want, p), func(i int, fate tree.Member) {
		it := &n.items[i]
		e.rename(it, fate.Key)
		if it.node.start == it.end && fate.Value.Kind != tree.Null { // YAML's {key} or {key: }
			e.replace(span{it.name.end, it.end}, l.colon)
		}
		e.revise(&it.node, fate.Value, p.child(fate.Key), b.layoutOf(i))
	})
}

func (e *editor) rename(it *item, key string) {
	if it.key != key {
		e.replace(it.name, e.key(key))
	}
}

// isBare reports whether s is {} or [] with no comment inside, and so shows no habit to follow.
func (e *editor) isBare(s span) bool { return len(bytes.TrimSpace(e.src[s.start+1:s.end-1])) == 0 }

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
