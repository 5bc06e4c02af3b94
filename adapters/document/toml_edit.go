package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

type tomlEditor struct {
	*editor
	habit layout
	// sections are the new tables. They are inserted last, so that they follow a new line at the same offset.
	sections []splice
}

// scope is where a table's keys are written.
type scope struct {
	path []string
	// prefix is the dotted keys that lead to the table from its header or its braces.
	prefix string
	// braces are those of the inline table around it, if there is one.
	braces *brackets
	// isElement is set in a [[table]].
	isElement bool
}

func (c *tomlContent) draft(p *patch) (*draft, error) {
	want, err := p.apply(c.root.value)
	if err != nil {
		return nil, err
	}
	e := &tomlEditor{editor: newEditor(TOML, c.src)}
	e.habit = e.freshLayout()
	e.habit.unit = cmp.Or(c.unit, e.habit.unit)
	e.habit.colon = cmp.Or(c.equals, e.habit.colon)
	if len(c.root.children) > 0 {
		e.reviseTable(c.root, want, p, scope{})
	} else if len(want.Members) > 0 {
		lines := strings.TrimLeft(e.table(nil, want, p, e.habit, ""), "\r\n")
		if c.src.lastLineEnd() > 0 {
			lines = e.eol + lines
		}
		e.fill(lines)
	}
	return &draft{splices: append(e.splices, e.sections...), want: want}, nil
}

func (e *tomlEditor) reviseTable(n *tomlNode, want tree.Value, p *patch, s scope) {
	d := compare(n.value, want, p)
	added := d.appended()
	hadLines, hasLines := false, false
	for i, update := range d.updates {
		child := n.children[i]
		stays := update.Value.Exists() && child.canBecome(update.Value, p.child(update.Key))
		if stays {
			e.reviseChild(child, update, p.child(update.Key), s)
		} else {
			e.remove(child, s)
		}
		if !stays && update.Value.Exists() {
			added = append(added, update)
		}
		isLine := child.isValue() || child.form == dottedTable
		hadLines = hadLines || isLine
		hasLines = hasLines || isLine && stays
	}
	if s.braces != nil {
		s.braces.add(len(s.braces.items), s.prefix, added)
		return
	}
	lines, tables := splitTables(added, len(s.path) < 2 && !s.isElement, p)
	e.addLines(n, lines, s)
	e.addTables(n, tables, p, s.path)
	if hadLines && !hasLines && len(lines) == 0 && len(want.Members) > 0 && n.hasLateHeader() {
		e.cutSection(n.header)
	}
}

// canBecome reports whether n can be changed where it stands. If not, it is removed and added anew.
func (n *tomlNode) canBecome(want tree.Value, p *patch) bool {
	switch {
	case n.isValue():
		return true
	case n.value.Kind != want.Kind:
		return false
	case n.form == tableArray:
		d := compare(n.value, want, p)
		onlyAppends := len(d.added) == 0 || len(d.added) == 1 && len(d.appended()) > 0
		return onlyAppends && isListOfMaps(want)
	default:
		return len(want.Members) > 0 || n.form == headedTable || p.isParent()
	}
}

func isListOfMaps(v tree.Value) bool {
	isNoMap := func(item tree.Value) bool { return item.Kind != tree.Map }
	return len(v.Items) > 0 && !slices.ContainsFunc(v.Items, isNoMap)
}

// hasLateHeader reports whether [a] comes after [a.b], which is how addLines gives an implied table its first key.
func (n *tomlNode) hasLateHeader() bool {
	return n.form == headedTable && len(n.mentions) > 0 && n.mentions[0].in != n.header
}

func (e *tomlEditor) reviseChild(n *tomlNode, update tree.Member, p *patch, s scope) {
	if update.Key != n.key {
		for _, m := range n.mentions {
			e.replace(m.name, e.key(update.Key))
		}
	}
	if unchanged(n.value, update.Value, p) {
		return
	}
	inner := scope{path: append(slices.Clip(s.path), update.Key)}
	switch {
	case n.isValue() && s.braces != nil:
		e.reviseValue(n, update.Value, p, s.braces.layoutOf(n.mentions[0].in.index))
	case n.isValue():
		e.reviseValue(n, update.Value, p, e.layoutAt(n.start))
	case n.form == tableArray:
		e.reviseTableArray(n, compare(n.value, update.Value, p), inner.path)
	case n.form == dottedTable:
		inner.prefix, inner.braces = s.prefix+e.key(update.Key)+".", s.braces
		e.reviseTable(n, update.Value, p, inner)
	default:
		e.reviseTable(n, update.Value, p, inner)
	}
}

// reviseTableArray writes new elements after the last, and indents them like it.
func (e *tomlEditor) reviseTableArray(n *tomlNode, d delta, path []string) {
	inner := scope{path: path, isElement: true}
	for i, update := range d.updates {
		if update.Value.Exists() {
			e.reviseTable(n.children[i], update.Value, nil, inner)
		} else {
			e.remove(n.children[i], inner)
		}
	}
	if added := d.appended(); len(added) > 0 {
		last := n.children[len(n.children)-1]
		l, indent := e.layoutAt(last.lastLine().start), e.src.indent(last.header.start)
		e.addSection(n, e.table(path, tree.ListOf(valuesOf(added)...), nil, l, indent))
	}
}

func (e *tomlEditor) reviseValue(n *tomlNode, want tree.Value, p *patch, l layout) {
	if unchanged(n.value, want, p) {
		return
	}
	if n.form == tomlScalar || n.value.Kind != want.Kind || want.Kind == tree.List && e.isBare(n.span) {
		e.replace(n.span, e.value(want, l))
		return
	}
	b := e.brackets(n.span, n.parts, l)
	if n.form == inlineTable {
		e.reviseTable(n, want, p, scope{braces: b})
		b.finish()
		return
	}
	b.carryOut(compare(n.value, want, p), func(i int, update tree.Member) {
		e.reviseValue(n.children[i], update.Value, nil, b.layoutOf(i))
	})
}

func (e *tomlEditor) layoutAt(i int) layout {
	l := e.habit
	l.indent = e.src.indent(i)
	return l
}

func (e *tomlEditor) remove(n *tomlNode, s scope) {
	for _, m := range n.mentions {
		switch {
		case s.braces != nil:
			s.braces.removed[m.in.index] = true
		case m.in.isSection():
			e.cutSection(m.in)
		default:
			e.cutLines(m.in.span)
		}
	}
}

// cutSection also removes the blank line that sets the section off.
func (e *tomlEditor) cutSection(section *statement) {
	lines := section.span
	if above := e.src.breakBefore(lines.start); above > top && e.src.startsLine(above) {
		lines.start = above
	}
	e.cutLines(lines)
}

// addLines writes keys after the table's last one.
func (e *tomlEditor) addLines(n *tomlNode, members []tree.Member, s scope) {
	if len(members) == 0 {
		return
	}
	if n.form == impliedTable {
		e.addSection(n, e.section(e.header(s.path), members, e.habit, ""))
		return
	}
	last := n.lastLine()
	at, l := e.src.lineEnd(max(last.end, 0)), e.layoutAt(max(last.start, 0))
	if last.end == top {
		for line, ok := e.src.nextLine(top); ok && line.isEmpty(); line, ok = e.src.nextLine(line.end) {
			last.end = line.end
		}
		at, l = e.sectionEnd(last), e.habit
	}
	for _, m := range members {
		e.insert(at, e.eol+l.indent+s.prefix+e.member(m, l))
	}
}

// lastLine returns the last of a table's keys that has no header of its own, or else the table's header.
func (n *tomlNode) lastLine() span {
	last := span{start: top, end: top}
	if n.header != nil {
		last = n.header.span
	}
	for _, child := range n.children {
		for _, m := range child.mentions {
			if !m.in.isSection() && m.in.start > last.start {
				last = m.in.span
			}
		}
	}
	return last
}

// addTables writes tables that are indented like the last of their siblings.
func (e *tomlEditor) addTables(n *tomlNode, tables []tree.Member, p *patch, path []string) {
	if len(tables) == 0 {
		return
	}
	l, indent := e.habit, ""
	if last := len(n.children) - 1; last >= 0 && n.children[last].form == headedTable {
		sibling := n.children[last]
		l, indent = e.layoutAt(sibling.lastLine().start), e.src.indent(sibling.header.start)
	}
	var all strings.Builder
	for _, m := range tables {
		all.WriteString(e.table(append(slices.Clip(path), m.Key), m.Value, p.child(m.Key), l, indent))
	}
	e.addSection(n, all.String())
}

// addSection inserts after the last section that holds anything of n. For the top level that is the file's end.
func (e *tomlEditor) addSection(n *tomlNode, lines string) {
	at := e.src.lastLineEnd()
	if len(n.mentions) > 0 {
		at = e.sectionEnd(n.mentions[len(n.mentions)-1].in.section.span)
	}
	e.sections = append(e.sections, splice{span: span{start: at, end: at}, with: lines})
}

// sectionEnd passes the comments right below a section, unless they lead into the next header.
func (e *tomlEditor) sectionEnd(section span) int {
	end := top
	if section.end > top {
		end = e.src.lineEnd(section.end)
	}
	for at := end; ; {
		line, ok := e.src.nextLine(at)
		if !ok || line.isEmpty() {
			return at
		}
		if e.src[line.start] != '#' {
			return end
		}
		at = line.end
	}
}
