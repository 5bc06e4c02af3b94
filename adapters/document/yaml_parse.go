package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// maxAliased bounds the bytes that a document's aliases may stand for, counting nodeWeight for each value.
const (
	maxAliased = 16 << 20
	nodeWeight = 16
)

// yamlReader walks yaml.v3's nodes and the source side by side, since the nodes do not say where they end.
// It resolves scalars, aliases and duplicates itself: yaml.v3's decoder follows YAML 1.2, in quadratic time.
type yamlReader struct {
	*yamlContent
	anchors map[*yaml.Node]*anchor
	// size and deepest measure what was read so far, with its aliases expanded. aliased is their share of size.
	size, deepest, aliased int
	err                    *Error
}

type anchor struct {
	span
	value        tree.Value
	size, height int
}

func parseYAML(src text) (content, error) {
	root, err := decodeYAML(src)
	if err != nil {
		return nil, yamlFault(src, err)
	}
	r := &yamlReader{yamlContent: &yamlContent{src: src}, anchors: map[*yaml.Node]*anchor{}}
	if root == nil || isOmitted(root) {
		r.root.value = tree.MapOf()
		return r.yamlContent, nil
	}
	start := r.skipSpace(0)
	for src.at(start) == '%' {
		start = r.skipSpace(src.lineEnd(start))
	}
	if r.isIndicator(start, "---") {
		start += len("---")
	}
	if r.root = r.read(root, start, 0); r.root.value.Kind != tree.Map {
		r.fail(r.root.start, notAMap)
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.yamlContent, nil
}

// decodeYAML returns the top-level node, or nil if there is no document.
func decodeYAML(src text) (*yaml.Node, error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(src))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); err == nil {
		return nil, fmt.Errorf("yaml: line %d: a second document, where the file may hold only one", second.Line)
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return first.Content[0], nil
}

// maxSearched is the size up to which yamlFault parses a text again and again.
const maxSearched = 256 << 10

// yamlFault places and rewords an error. yaml.v3 names no line, or the one where the enclosing map starts,
// so the line is taken to be the first at which a part of the text fails in the same way.
func yamlFault(src text, err error) *Error {
	line, reason := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if n, _ := fmt.Sscanf(reason, "line %d:", &line); n == 1 {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	at := 0
	if len(src) <= maxSearched {
		at = sort.Search(len(src), func(i int) bool {
			_, partial := decodeYAML(src[:min(src.lineEnd(i)+1, len(src))])
			return partial != nil && partial.Error() == err.Error()
		})
	} else {
		for ; line > 1; line-- {
			at += bytes.IndexByte(src[at:], '\n') + 1
		}
	}
	at = src.lineStart(at)
	if lookalike, ok := src.lookalike(src.skipBlanks(at)); ok {
		return src.fault(src.skipBlanks(at), lookalike)
	}
	switch has := func(s string) bool { return strings.Contains(reason, s) }; {
	case has("unknown anchor"):
		reason = "an alias with no anchor before it (text that starts with * needs quotes)"
	case has("exceeded max depth"):
		reason = tooDeep()
	case has("escape"), has("hexdecimal"):
		reason = badEscape
	case has("UTF-8"), has("invalid Unicode"):
		reason = "the text is not valid UTF-8"
	case has("end of stream"):
		reason = "a string that is never closed"
	case has("tab character"), has("cannot start any token") && strings.Contains(src.indent(at), "\t"):
		reason = "a tab in the indentation, where YAML needs spaces"
	case has("expected key"), has("expected '-'"), has("not allowed in this context"):
		reason += " (check the indentation and the quotes)"
	}
	return src.fault(src.skipBlanks(at), reason)
}

func isOmitted(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style == 0 && y.Anchor == ""
}

func (r *yamlReader) fail(at int, reason string) {
	if r.err == nil {
		r.err = r.src.fault(at, reason)
	}
}

func (r *yamlReader) skipSpace(i int) int { return r.src.skipSpace(i, YAMLSyntax) }

func (r *yamlReader) isSpace(i int) bool {
	return i >= len(r.src) || isBlank(r.src[i]) || isBreak(r.src[i]) || r.src.wideSpace(i, YAMLSyntax) > 0
}

func (r *yamlReader) isIndicator(i int, s string) bool { return r.src.has(i, s) && r.isSpace(i+len(s)) }

// pass skips the character that must come next.
func (r *yamlReader) pass(i int, c byte) int {
	if i = r.skipSpace(i); r.src.at(i) != c {
		r.fail(i, "YAML that is too unusual to be edited safely")
		return i
	}
	return i + 1
}

// read returns the node y, whose text is the next after the offset from, inside depth collections.
func (r *yamlReader) read(y *yaml.Node, from, depth int) node {
	n := node{span: span{from, from}, head: r.pastProperties(y, from)}
	if r.err != nil {
		return n
	}
	size, deepest := r.size, r.deepest
	r.size, r.deepest = size+nodeWeight+len(y.Value), depth
	switch y.Kind {
	case yaml.AliasNode:
		r.readAlias(&n, y, depth)
	case yaml.ScalarNode:
		r.readScalar(&n, y)
	default:
		r.readCollection(&n, y, depth+1)
	}
	if n.end > from {
		n.start = r.skipSpace(from)
	}
	if r.deepest > MaxDepth {
		r.fail(n.start, tooDeep())
	}
	if y.Anchor != "" {
		r.anchors[y] = &anchor{n.span, n.value, r.size - size, r.deepest - depth}
	}
	r.deepest = max(r.deepest, deepest)
	return n
}

// pastProperties skips y's anchor and tag. It leaves those that belong to its first key, or to the next one.
func (r *yamlReader) pastProperties(y *yaml.Node, i int) int {
	anchored, tagged := y.Anchor != "", y.Style&yaml.TaggedStyle != 0
	for {
		switch next := r.skipSpace(i); {
		case anchored && r.src.at(next) == '&':
			i, anchored = next+len("&")+len(y.Anchor), false
		case tagged && r.src.at(next) == '!', r.isIndicator(next, "!") && (!isOmitted(y) || !r.src.startsLine(next)):
			for i, tagged = next, false; !r.isSpace(i); {
				i++
			}
		default:
			return i
		}
	}
}

func (r *yamlReader) readAlias(n *node, y *yaml.Node, depth int) {
	start := r.pass(n.head, '*') - 1
	n.form, n.end = aliasForm, min(start+len("*")+len(y.Value), len(r.src))
	n.head = n.end
	target := r.anchors[y.Alias]
	if target == nil {
		r.fail(start, "an alias inside the value that it names")
		return
	}
	n.value, r.shared = target.value, append(r.shared, span{start, n.end}, target.span)
	r.size, r.aliased, r.deepest = r.size+target.size, r.aliased+target.size, depth+target.height
	if r.aliased > maxAliased {
		r.fail(start, fmt.Sprintf("aliases that expand to more than the limit of %d MiB", maxAliased>>20))
	}
}

func (r *yamlReader) readScalar(n *node, y *yaml.Node) {
	start, quoted := r.skipSpace(n.head), true
	switch y.Style &^ yaml.TaggedStyle {
	case yaml.DoubleQuotedStyle:
		n.end = r.pastQuoted(start, '"')
	case yaml.SingleQuotedStyle:
		n.end = r.pastQuoted(start, '\'')
	case yaml.LiteralStyle, yaml.FoldedStyle:
		n.form, n.opening = textForm, start
		for n.head = start; !r.isSpace(n.head) && r.src[n.head] != '#'; {
			n.head++
		}
		n.end = r.pastText(r.src.commentEnd(r.src.skipBlanks(n.head), YAMLSyntax), y.Value)
	default:
		if quoted, n.end = false, n.head; y.Value != "" {
			n.end = r.pastWords(start, y.Value)
		}
	}
	if n.form != textForm {
		n.head = n.end
	}
	switch tagged := y.Style&yaml.TaggedStyle != 0; {
	case !tagged && quoted, tagged && y.Tag == "!!str":
		n.value = tree.Str(y.Value)
	case !tagged, y.Tag == "!!int", y.Tag == "!!float", y.Tag == "!!bool", y.Tag == "!!null":
		n.value = resolvePlain(y.Value)
	default:
		tag := strings.Trim(strconv.Quote(y.Tag), `"`) // a tag can spell control characters
		n.value = tree.Value{Kind: tree.Opaque, Text: tag + " " + writer{Format: YAML}.value(tree.Str(y.Value), layout{})}
	}
}

func (r *yamlReader) pastQuoted(i int, quote byte) int {
	for i = r.pass(i, quote); i < len(r.src); i++ {
		switch c := r.src[i]; {
		case c == '\\' && quote == '"', c == '\'' && quote == c && r.src.at(i+1) == c:
			i++
		case c == quote:
			return i + 1
		}
	}
	return len(r.src)
}

const yamlSpace = " \t\r\n\u0085\u2028\u2029"

// pastWords skips an unquoted scalar. Its text differs from its value only in white space.
func (r *yamlReader) pastWords(i int, value string) int {
	if r.src.has(i, value) {
		return i + len(value)
	}
	for word := range strings.FieldsFuncSeq(value, func(c rune) bool { return strings.ContainsRune(yamlSpace, c) }) {
		for i < len(r.src) && r.isSpace(i) {
			_, n := utf8.DecodeRune(r.src[i:])
			i += n
		}
		i = min(i+len(word), len(r.src))
	}
	return i
}

// pastText skips the lines of a | or > scalar, with the blank ones that are part of its value.
func (r *yamlReader) pastText(headerEnd int, value string) int {
	words := strings.TrimRight(value, yamlSpace)
	end := r.src.lineEnd(r.pastWords(headerEnd, words))
	blankLines := strings.Count(strings.TrimSuffix(value[len(words):], "\n"), "\n")
	if words == "" && value != "" {
		blankLines++
	}
	for ; blankLines > 0; blankLines-- {
		if line, ok := r.src.nextLine(end); ok && line.isEmpty() {
			end = line.end
		}
	}
	return end
}

func (r *yamlReader) readCollection(n *node, y *yaml.Node, depth int) {
	if r.deepest = depth; depth > MaxDepth {
		return
	}
	isMap, inFlow := y.Kind == yaml.MappingNode, y.Style&yaml.FlowStyle != 0
	brackets, step := "[]", 1
	if isMap {
		brackets, step = "{}", 2
	}
	at := n.head
	n.opening = r.skipSpace(at)
	switch {
	case !inFlow:
		n.form = blockForm
	case !isMap || r.src.at(n.opening) == '{' && (len(y.Content) == 0 || y.Content[0].Column != y.Column || y.Content[0].Line != y.Line):
		n.form, at = bracketForm, r.pass(at, brackets[0])
	} // what is left is the bare pair in [a: 1], which is replaced whole like a scalar
	n.items = make([]item, 0, len(y.Content)/step)
	for i := 0; i < len(y.Content) && r.err == nil; i += step {
		it := item{start: r.skipSpace(at)}
		if it.lead = it.start; isMap {
			r.readKey(&it, y.Content[i], inFlow, depth)
		} else if !inFlow {
			it.lead = r.pass(it.start, '-')
		}
		it.node = r.read(y.Content[i+step-1], it.lead, depth)
		n.items, at = append(n.items, it), it.end
		if comma := r.skipSpace(at); n.form == bracketForm && r.src.at(comma) == ',' {
			at = comma + 1
		}
	}
	if n.form == bracketForm {
		at = r.pass(at, brackets[1])
	}
	if n.end = at; inFlow {
		n.head = at
	}
	if isMap {
		n.value = r.mapOf(n.items)
		return
	}
	n.value = tree.ListOf(make([]tree.Value, len(n.items))...)
	for i := range n.items {
		n.value.Items[i] = n.items[i].value
	}
}

// readKey takes a key by its text, whatever its type.
func (r *yamlReader) readKey(it *item, y *yaml.Node, inFlow bool, depth int) {
	from := it.start
	if r.isIndicator(from, "?") || inFlow && r.src.at(from) == '?' {
		from++
	}
	key := r.read(y, from, depth)
	it.key, it.name, it.lead, it.merges = y.Value, key.span, key.end, y.Tag == "!!merge"
	if y.Kind == yaml.AliasNode {
		it.key = y.Alias.Value
	} else if y.Kind != yaml.ScalarNode {
		it.key = string(r.src.of(key.span))
	}
	if colon := r.skipSpace(key.end); r.isIndicator(colon, ":") || inFlow && r.src.at(colon) == ':' {
		it.lead = colon + 1
	}
}

// mapOf lists a map's own members, then those that it takes from others through <<.
func (r *yamlReader) mapOf(items []item) tree.Value {
	members, seen := make([]tree.Member, 0, len(items)), make(map[string]bool, len(items))
	var merge *item
	for i := range items {
		it := &items[i]
		switch {
		case it.merges && merge == nil:
			merge = it
		case it.merges || seen[it.key]:
			r.fail(it.start, duplicate(it.key))
		default:
			members, seen[it.key] = append(members, tree.Member{Key: it.key, Value: it.value}), true
		}
	}
	if merge == nil {
		return tree.MapOf(members...)
	}
	sources := merge.value.Items
	if merge.value.Kind != tree.List {
		sources = []tree.Value{merge.value}
	}
	for _, source := range sources {
		if source.Kind != tree.Map {
			r.fail(merge.start, "a << that merges something other than maps")
		}
		for _, m := range source.Members {
			if !seen[m.Key] {
				members, seen[m.Key] = append(members, m), true
			}
		}
	}
	return tree.MapOf(members...)
}
