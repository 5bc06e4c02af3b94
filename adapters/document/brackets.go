package document

import (
	"bytes"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// brackets edits the items of one {...} or [...], which all the syntaxes write alike.
// An item comes and goes with the space before it, so that a removal undoes an insertion.
type brackets struct {
	*editor
	span
	items []span
	// outer is the layout around the brackets.
	outer layout

	removed map[int]bool
	added   map[int][]spelling
}

// spelling writes a new item for the place that it gets.
type spelling func(layout) string

func (e *editor) brackets(whole span, items []span, outer layout) *brackets {
	b := &brackets{
		editor: e, span: whole, items: items, outer: outer,
		removed: map[int]bool{}, added: map[int][]spelling{},
	}
	if len(items) > 1 && e.src.at(items[0].end) == ',' {
		if gap := (span{start: items[0].end + 1, end: items[1].start}); e.src.skipBlanks(gap.start) == gap.end {
			b.outer.gap = string(e.src.of(gap))
		}
	}
	return b
}

// add puts members, or in a list their values, before the item at an index. Each key follows prefix.
func (b *brackets) add(index int, prefix string, members []tree.Member) {
	for _, m := range members {
		b.added[index] = append(b.added[index], func(l layout) string {
			if b.src[b.start] == '[' {
				return b.value(m.Value, l)
			}
			return prefix + b.member(m, l)
		})
	}
}

// carryOut removes and adds items as d says, and calls revise for each one that stays.
func (b *brackets) carryOut(d delta, revise func(i int, update tree.Member)) {
	for i, update := range d.updates {
		if update.Value.Exists() {
			revise(i, update)
		} else {
			b.removed[i] = true
		}
	}
	for i, members := range d.added {
		b.add(i, "", members)
	}
	b.finish()
}

// layoutOf returns the layout of an item: it may take several lines only if it starts one.
func (b *brackets) layoutOf(i int) layout {
	l := b.outer
	l.lines = b.src.startsLine(b.items[i].start)
	if l.lines {
		l.indent = b.src.indent(b.items[i].start)
		unit, isInside := strings.CutPrefix(l.indent, b.outer.indent)
		if isInside && b.outer.lines && (unit != "" || l.indent == "") {
			l.unit = unit
		}
	}
	return l
}

// finish makes the splices for what was removed and added.
func (b *brackets) finish() {
	remaining := len(b.items) - len(b.removed)
	for _, added := range b.added {
		remaining += len(added)
	}
	if len(b.items) == 0 {
		b.fillEmpty()
		return
	}
	if remaining == 0 && !b.keepsComments() {
		b.cut(b.start+1, b.end-1)
		return
	}
	total, trailingComma := remaining, b.comma(len(b.items)-1) >= 0
	nextComma := func() string {
		remaining--
		if remaining > 0 || trailingComma {
			return ","
		}
		return ""
	}
	b.prepend(nextComma)
	for i, item := range b.items {
		if !b.removed[i] {
			comma, wanted := b.comma(i), nextComma()
			if comma < 0 && wanted != "" {
				b.insert(item.end, wanted)
			} else if comma >= 0 && wanted == "" {
				b.cut(comma, comma+1)
			}
		}
		if len(b.added[i+1]) > 0 {
			b.addAfter(i, remaining == total, nextComma)
		}
	}
	for _, s := range b.cuts() {
		b.cut(s.start, s.end)
	}
}

func (b *brackets) prepend(nextComma func() string) {
	for _, spell := range b.added[0] {
		if l := b.layoutOf(0); l.lines {
			at, _ := b.pastComments(b.start + 1)
			b.insert(at, b.eol+l.indent+spell(l)+nextComma())
		} else {
			b.insert(b.items[0].start, spell(l)+nextComma()+l.gap)
		}
	}
}

func (b *brackets) addAfter(i int, first bool, nextComma func() string) {
	model := i
	for b.goesWithNext(model - 1) {
		model--
	}
	l, at := b.layoutOf(model), max(b.items[i].end, b.comma(i)+1)
	end, endsLine := b.pastComments(at)
	l.lines = l.lines && at == b.itemEnd(i) && (endsLine || i == len(b.items)-1)
	for _, spell := range b.added[i+1] {
		switch {
		case l.lines:
			b.insert(end, b.eol+l.indent+spell(l)+nextComma())
		case first && !b.src.startsLine(b.items[0].start):
			b.insert(at, spell(l)+nextComma())
		default:
			b.insert(at, l.gap+spell(l)+nextComma())
		}
		first = false
	}
}

// fillEmpty writes the first items, after any comments.
func (b *brackets) fillEmpty() {
	if len(b.added[0]) == 0 {
		return
	}
	at := len(bytes.TrimRight(b.src[:b.end-1], " \t\r\n"))
	l, closesLater := b.outer, b.src.endsLine(at)
	staysInline := b.Syntax == TOMLSyntax && b.src[b.start] == '{'
	first, between, last := "", l.gap, ""
	l.lines = closesLater || l.lines && !staysInline
	switch {
	case l.lines:
		outer := b.src.indent(b.start)
		l.indent = outer + l.unit
		first, between, last = b.eol+l.indent, b.eol+l.indent, b.eol+outer
	case staysInline:
		first, last = " ", " "
	}
	if closesLater {
		at, last = b.src.lineEnd(at), ""
	} else {
		b.cut(at, b.end-1)
	}
	items := make([]string, len(b.added[0]))
	for i, spell := range b.added[0] {
		items[i] = spell(l)
	}
	b.insert(at, first+strings.Join(items, ","+between)+last)
}

// cuts returns the text of the removed items, in order. Those that share a line go as one.
func (b *brackets) cuts() (cuts []span) {
	for i := 0; i < len(b.items); i++ {
		if !b.removed[i] {
			continue
		}
		first, start := i, b.items[i].start
		for b.goesWithNext(i) {
			i++
		}
		end, isLast, startsLine := b.itemEnd(i), i == len(b.items)-1, b.src.startsLine(start)
		switch lineEnd, endsLine := b.pastComments(end); {
		case startsLine && (endsLine || isLast && !b.followsLineComment(first)):
			cuts = append(cuts, span{start: b.src.breakBefore(start), end: lineEnd})
		case (startsLine || first == 0) && !isLast && !endsLine:
			cuts = append(cuts, span{start: start, end: b.src.skipBlanks(end)})
		case startsLine || first == 0:
			cuts = append(cuts, span{start: start, end: end})
		default:
			cuts = append(cuts, span{start: b.src.backOverBlanks(start), end: end})
		}
		if comma := b.comma(i); comma >= end {
			cuts = append(cuts, span{start: comma, end: comma + 1})
		}
	}
	return cuts
}

// goesWithNext reports whether an item and the next one on its line are both removed.
func (b *brackets) goesWithNext(i int) bool {
	return b.removed[i] && b.removed[i+1] && b.src.skipBlanks(b.itemEnd(i)) == b.items[i+1].start
}

// keepsComments reports whether anything but space is left between the brackets after the cuts.
func (b *brackets) keepsComments() bool {
	at := b.start + 1
	for _, s := range append(b.cuts(), span{start: b.end - 1, end: b.end}) {
		if at < s.start && len(bytes.TrimSpace(b.src[at:s.start])) > 0 {
			return true
		}
		at = max(at, s.end)
	}
	return false
}

// comma returns the offset of the comma after an item, or -1.
func (b *brackets) comma(i int) int {
	if at := b.skipSpace(b.items[i].end); b.src.at(at) == ',' {
		return at
	}
	return -1
}

// itemEnd includes the item's comma, unless that stands on a later line.
func (b *brackets) itemEnd(i int) int {
	end := b.items[i].end
	if comma := b.comma(i); comma >= 0 && !bytes.ContainsAny(b.src[end:comma], "\r\n") {
		return comma + 1
	}
	return end
}

// followsLineComment reports whether joining an item's line to the one left above it might hide it in a comment.
func (b *brackets) followsLineComment(i int) bool {
	for ; ; i-- {
		at := b.start + 1
		if i > 0 {
			at = b.items[i-1].end
		}
		gap := b.src[at:b.items[i].start]
		if bytes.Contains(gap, []byte("//")) || bytes.Contains(gap, []byte("#")) {
			return true
		}
		if !b.removed[i-1] {
			return false
		}
	}
}

// pastComments skips the comments that start on i's line. If nothing else follows, it returns the line's end.
func (e *editor) pastComments(i int) (end int, endsLine bool) {
	for {
		next := e.src.skipBlanks(i)
		if e.src.endsLine(next) {
			return next, true
		}
		end := e.src.commentEnd(next, e.Syntax)
		if end <= next {
			return i, false
		}
		i = end
	}
}

func (e *editor) skipSpace(i int) int { return e.src.skipSpace(i, e.Syntax) }
