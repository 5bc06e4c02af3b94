package document

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

type yamlContent struct {
	src  text
	root node
	// shared is the text of each alias, and of each value that one names.
	shared []span
}

func (c *yamlContent) meaning() tree.Value { return c.root.value }

func (c *yamlContent) get(path []string) (tree.Value, error) { return c.root.value.Get(path...), nil }

func (c *yamlContent) offset(path []string) int { return c.find(path).start }

// find returns the text of the entry at path, or of its nearest ancestor.
func (c *yamlContent) find(path []string) span {
	n, found := &c.root, c.root.span
	for _, key := range path {
		i := slices.IndexFunc(n.items, func(it item) bool { return it.key == key })
		if i < 0 || n.value.Kind != tree.Map {
			break
		}
		n, found = &n.items[i].node, span{n.items[i].start, n.items[i].end}
	}
	return found
}

// obstacle finds an anchor or alias that takes part in the entry at path.
func (c *yamlContent) obstacle(path []string) *Error {
	entry := c.find(path)
	for _, s := range c.shared {
		if s.start < entry.end && entry.start < s.end {
			return c.src.fault(s.start, "this value is shared through a YAML anchor (& and *), so it cannot be changed alone; write it out in full")
		}
	}
	return nil
}

// habits returns how far the file indents a map and a list below their key, or -1 where it has none.
func (c *yamlContent) habits(n *node) (maps, lists int) {
	maps, lists = -1, -1
	for i := 0; i < len(n.items) && n.value.Kind == tree.Map && (maps < 0 || lists < 0); i++ {
		it := &n.items[i]
		if it.form != blockForm {
			continue
		}
		m, l := c.habits(&it.node)
		if step := c.src.column(it.items[0].start) - c.src.column(it.start); it.value.Kind == tree.Map {
			m = step
		} else {
			l = step
		}
		if maps < 0 {
			maps = m
		}
		if lists < 0 {
			lists = l
		}
	}
	return maps, lists
}
