package edit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/syntax"
)

// source is HCL text with its syntax tree, which every splice renews.
type source struct {
	name, newline, text string
	body                *hclsyntax.Body
}

// span is a range of bytes.
type span struct{ start, end int }

func spanOf(r hcl.Range) span { return span{start: r.Start.Byte, end: r.End.Byte} }

func (s *source) at(sp span) string { return s.text[sp.start:sp.end] }

func (s *source) parse(text string) error {
	body, faults := syntax.Parse([]byte(text), s.name)
	if faults.HasErrors() {
		at := faults[0].Subject.Start
		return diag.Errorf(diag.ManifestInvalid, "%s", faults[0].Summary).
			At(diag.Place{File: s.name, Line: at.Line, Column: at.Column}).
			Next("correct the manifest; mcpsw validate says more")
	}
	s.text, s.body = text, body
	return nil
}

// replace puts new text, whose lines end in \n, in place of a span.
func (s *source) replace(sp span, text string) error {
	return s.replaceAll([]span{sp}, text)
}

// replaceAll is replace for several spans that do not overlap.
func (s *source) replaceAll(spans []span, text string) error {
	text = strings.ReplaceAll(text, "\n", s.newline)
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var replaced strings.Builder
	done := 0
	for _, at := range spans {
		replaced.WriteString(s.text[done:at.start])
		replaced.WriteString(text)
		done = at.end
	}
	replaced.WriteString(s.text[done:])
	if err := s.parse(replaced.String()); err != nil {
		return diag.Errorf(diag.ManifestInvalid, "the change would leave a manifest that does not parse").
			In(s.name).Next("check that the new text is UTF-8, or make the change by hand")
	}
	return nil
}

func (s *source) insert(at int, text string) error { return s.replace(span{start: at, end: at}, text) }

// insertAfter puts text at an offset. Text that starts a line goes after the old line's end, which so keeps its
// spaces and its kind.
func (s *source) insertAfter(at int, text string) error {
	rest := s.text[at:s.lineEnd(at)]
	if text[0] == '\n' && isBlank(rest) && strings.HasSuffix(rest, "\n") {
		return s.insert(at+len(rest), text[1:]+"\n")
	}
	return s.insert(at, text)
}

func (s *source) lineStart(at int) int { return strings.LastIndexByte(s.text[:at], '\n') + 1 }

// lineEnd returns the offset after the newline.
func (s *source) lineEnd(at int) int {
	if i := strings.IndexByte(s.text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(s.text)
}

// lineAbove returns the line before the one that holds an offset, with its newline, or "" on the first line.
func (s *source) lineAbove(at int) string {
	start := s.lineStart(at)
	return s.text[s.lineStart(max(start-1, 0)):start]
}

// indent returns the white space that starts the line.
func (s *source) indent(at int) string {
	line := s.text[s.lineStart(at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (s *source) startsLine(at int) bool { return isBlank(s.text[s.lineStart(at):at]) }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// indented indents all lines but the first, and leaves blank ones blank.
func indented(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = indent + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

func (s *source) tokens(sp span) hclsyntax.Tokens {
	start := hcl.Pos{Line: 1, Column: 1, Byte: sp.start}
	tokens, _ := hclsyntax.LexConfig([]byte(s.at(sp)), s.name, start) // it has parsed
	return tokens
}

// trailer returns the end of the comma and comments that follow an offset on its line, before the newline.
func (s *source) trailer(at int) int {
	rest := span{start: at, end: s.lineEnd(at)}
	if strings.Contains(s.at(rest), "/*") {
		rest.end = len(s.text)
	}
	for _, t := range s.tokens(rest) {
		if t.Type != hclsyntax.TokenComment && t.Type != hclsyntax.TokenComma {
			break
		}
		at = t.Range.Start.Byte + len(strings.TrimRight(string(t.Bytes), "\r\n"))
		if at < t.Range.End.Byte {
			break
		}
	}
	return at
}

// afterPrevious returns the end of the top-level block before this one with the comments on its last line, or 0.
func (s *source) afterPrevious(block *hclsyntax.Block) int {
	start := block.Range().Start.Byte
	byStart := func(b *hclsyntax.Block, at int) int { return b.Range().Start.Byte - at }
	i, isTopLevel := slices.BinarySearchFunc(s.body.Blocks, start, byStart)
	if i == 0 || !isTopLevel {
		return 0
	}
	before := source{name: s.name, text: s.text[:start]}
	return before.trailer(s.body.Blocks[i-1].Range().End.Byte)
}

// startWithComments returns where the comment lines directly above a block start, or else the block itself.
func (s *source) startWithComments(block *hclsyntax.Block) int {
	start := block.Range().Start.Byte
	for _, t := range slices.Backward(s.tokens(span{start: s.afterPrevious(block), end: start})) {
		startsLine := s.startsLine(t.Range.Start.Byte)
		if t.Type == hclsyntax.TokenEOF || t.Type == hclsyntax.TokenNewline && !startsLine {
			continue
		}
		if t.Type != hclsyntax.TokenComment || !startsLine {
			break
		}
		start = t.Range.Start.Byte
	}
	return start
}

// cutBlocks removes blocks, given in order. Those with only space between them go as one.
func (s *source) cutBlocks(blocks ...span) error {
	var runs []span
	for _, at := range blocks {
		if last := len(runs) - 1; last >= 0 && isBlank(s.text[runs[last].end:at.start]) {
			runs[last].end = at.end
		} else {
			runs = append(runs, at)
		}
	}
	var rest strings.Builder
	done := 0
	for _, run := range runs {
		gone := s.withSpace(run)
		rest.WriteString(s.text[done:max(done, gone.start)])
		done = gone.end
		if s.leavesCommentOnNext(run) {
			next := s.lineEnd(s.trailer(run.end))
			rest.WriteString(s.text[done:next] + s.newline)
			done = next
		}
	}
	return s.parse(rest.String() + s.text[done:])
}

// leavesCommentOnNext reports whether a comment above or beside a block would, without that block, stand directly on
// top of what follows, and so seem to be about that.
func (s *source) leavesCommentOnNext(block span) bool {
	end := s.trailer(block.end)
	next := s.lineEnd(end)
	below := strings.TrimSpace(s.text[next:s.lineEnd(next)])
	if !s.startsLine(block.start) || !isBlank(s.text[end:next]) || below == "" || below[0] == '}' {
		return false
	}
	above := strings.TrimSpace(s.lineAbove(block.start))
	return end > block.end || strings.HasPrefix(above, "#") || strings.HasPrefix(above, "//") ||
		strings.HasSuffix(above, "*/")
}

func (s *source) cut(sp span) error { return s.replace(s.withSpace(sp), "") }

// withSpace widens a span that is to go by the lines that it would leave empty, and by a blank line that would be
// left over.
func (s *source) withSpace(sp span) span {
	start, end := s.lineStart(sp.start), s.lineEnd(sp.end)
	if !s.startsLine(sp.start) || !isBlank(s.text[sp.end:end]) {
		rest := strings.TrimLeft(s.text[sp.end:], " \t")
		return span{start: sp.start, end: len(s.text) - len(rest)}
	}
	above := s.lineAbove(start)
	below := strings.TrimSpace(s.text[end:s.lineEnd(end)])
	switch {
	case start > 0 && isBlank(above) && (below == "" || below[0] == '}'):
		start -= len(above)
	case below == "" && (start == 0 || strings.HasSuffix(strings.TrimSpace(above), "{")):
		end = s.lineEnd(end)
	}
	return span{start: start, end: end}
}

// addToEnd puts a paragraph at the end of the file.
func (s *source) addToEnd(text string) error {
	end := len(s.text)
	switch {
	case end == 0:
	case s.text[end-1] != '\n':
		text = "\n\n" + text
	case !s.startsLine(end - 1):
		text = "\n" + text
	}
	return s.insert(end, text+"\n")
}
