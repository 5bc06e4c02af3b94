package syntax

import (
	"bytes"
	"strings"

	"github.com/apparentlymart/go-textseg/v17/textseg"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Format lays HCL out as `terraform fmt` does, changing only the spaces between tokens.
//
// HCL's own hclwrite would do, and the tests hold Format to it. But it imports go-cmp, whose initialisers take a tenth
// of every start of the program, and the program starts before every server.
func Format(source string) string {
	tokens, _ := hclsyntax.LexConfig([]byte(source), "", hcl.InitialPos) // what is not HCL is laid out all the same
	var rows []row
	var indents indentation
	for _, line := range splitLines(tokens) {
		rows = append(rows, newRow(line, indents.next(line)))
	}
	alignRuns(rows, func(r *row) *string { return &r.value })
	alignRuns(rows, func(r *row) *string { return &r.remark })
	var text strings.Builder
	for _, r := range rows {
		text.WriteString(r.text)
		text.WriteString(r.end)
	}
	return text.String()
}

// splitLines ends a line after a line break, which a # comment has within it and a heredoc does not count.
func splitLines(tokens hclsyntax.Tokens) []hclsyntax.Tokens {
	var lines []hclsyntax.Tokens
	start := 0
	for i, t := range tokens {
		switch {
		case t.Type == hclsyntax.TokenEOF && i > start:
			lines = append(lines, tokens[start:i])
		case t.Type == hclsyntax.TokenNewline,
			t.Type == hclsyntax.TokenComment && bytes.HasSuffix(t.Bytes, []byte("\n")):
			lines = append(lines, tokens[start:i+1])
			start = i + 1
		}
	}
	return lines
}

// indentation has a level for each line above that left brackets open, with the number of those brackets.
type indentation []int

// next returns the indentation of the next line.
func (levels *indentation) next(line hclsyntax.Tokens) string {
	opened := balance(line)
	for opened < 0 && len(*levels) > 0 {
		last := len(*levels) - 1
		(*levels)[last]--
		opened++
		if (*levels)[last] == 0 {
			*levels = (*levels)[:last]
		}
	}
	indent := strings.Repeat("  ", len(*levels))
	if opened > 0 {
		*levels = append(*levels, opened)
	}
	return indent
}

// balance counts the brackets that open, less those that close.
func balance(tokens hclsyntax.Tokens) int {
	n := 0
	for _, t := range tokens {
		if opens(t.Type) {
			n++
		} else if closes(t.Type) {
			n--
		}
	}
	return n
}

// row is a line in columns. A column that is not empty is lined up with the same one in the rows next to it.
type row struct {
	// text is the start of the line, and grows as the columns are joined to it.
	text string
	// value starts with the = of an attribute that ends on this line, and remark is a comment after code.
	value, remark string
	end           string
}

func newRow(line hclsyntax.Tokens, indent string) row {
	var r row
	switch last := len(line) - 1; {
	case line[last].Type == hclsyntax.TokenNewline:
		r.end, line = string(line[last].Bytes), line[:last]
	case line[last].Type == hclsyntax.TokenComment && last > 0:
		r.remark, line = string(line[last].Bytes), line[:last]
	}
	if len(line) == 0 {
		return r
	}
	for i := 1; i < len(line); i++ {
		if line[i].Type != hclsyntax.TokenEqual {
			continue
		}
		if balance(line[i:]) == 0 {
			r.value, line = spaced(line[i:]), line[:i]
		}
		break
	}
	r.text = indent + spaced(line)
	return r
}

// alignRuns joins one column to each row's text, at the same place in each run of rows that have that column.
func alignRuns(rows []row, column func(*row) *string) {
	for start := 0; start < len(rows); start++ {
		var widths []int
		widest := 0
		for end := start; end < len(rows) && *column(&rows[end]) != ""; end++ {
			widths = append(widths, width(rows[end].text))
			widest = max(widest, widths[end-start])
		}
		for _, w := range widths {
			r := &rows[start]
			r.text += strings.Repeat(" ", widest-w+1) + *column(r)
			start++
		}
	}
}

// width counts characters as a reader sees them.
func width(text string) int {
	n := 0
	for rest := []byte(text); len(rest) > 0; n++ {
		length, _, _ := textseg.ScanGraphemeClusters(rest, true) // any bytes can be scanned
		rest = rest[max(length, 1):]
	}
	return n
}
