// Package view is the terminal: what it shows, what it asks.
package view

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/mcpsw/mcpsw/manifest/host"
)

// Style is a terminal's escape for a colour or weight.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "\x1b[1m"
	Faint  Style = "\x1b[2m"
	Red    Style = "\x1b[31m"
	Green  Style = "\x1b[32m"
	Yellow Style = "\x1b[33m"
	Cyan   Style = "\x1b[36m"

	reset = "\x1b[0m"
)

// Printer writes text for a person. Whatever it is given stays text: it never acts on the terminal.
type Printer struct {
	w     *bufio.Writer
	color bool
	// Width is the number of columns to fit, and Terminal is set when they are a screen's.
	Width    int
	Terminal bool
	machine  host.Machine
	// column is how far a terminal's line has come.
	column int
}

// NewPrinter returns a printer that buffers until flush.
func NewPrinter(w io.Writer, color bool, width int, machine host.Machine) *Printer {
	return &Printer{w: bufio.NewWriterSize(w, 32<<10), color: color, Width: width, machine: machine}
}

// into returns a printer like p that writes elsewhere.
func (p *Printer) into(w io.Writer) *Printer {
	other := *p
	other.w = bufio.NewWriter(w)
	return &other
}

// Write prints text in a style, without ending the line.
func (p *Printer) Write(style Style, texts ...string) {
	styled := p.color && style != Plain
	if styled {
		p.w.WriteString(string(style))
	}
	for _, text := range texts {
		text = Clean(text)
		p.w.WriteString(text)
		if p.Terminal {
			p.column += utf8.RuneCountInString(text)
		}
	}
	if styled {
		p.w.WriteString(reset)
	}
}

// styled returns what Write would print.
func (p *Printer) styled(style Style, text string) string {
	if !p.color {
		return Clean(text)
	}
	return string(style) + Clean(text) + reset
}

// Line prints a line in a style. Only a terminal gets a long one in pieces, so that logs can be searched.
func (p *Printer) Line(style Style, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	indent := p.column
	if margin := len(text) - len(strings.TrimLeft(text, " ")); indent == 0 && margin > 0 {
		indent = margin + 2
	}
	p.flow(style, min(indent, p.Width/2), text)
	p.End()
}

// Verbatim prints a line that must stay in one piece, such as code.
func (p *Printer) Verbatim(style Style, texts ...string) {
	p.Write(style, texts...)
	p.End()
}

// End ends the line.
func (p *Printer) End() {
	p.w.WriteByte('\n')
	p.column = 0
}

// flow is Write for prose, which on a terminal it breaks between words.
func (p *Printer) flow(style Style, indent int, text string) {
	if p.Terminal {
		p.writeWords(style, p.column, indent, text)
	} else {
		p.Write(style, text)
	}
}

// wrap ends a line that has reached the given column with text, breaking it between words.
func (p *Printer) wrap(style Style, column, indent int, text string) {
	p.writeWords(style, column, indent, text)
	p.End()
}

func (p *Printer) writeWords(style Style, column, indent int, text string) {
	var line []string
	for i, word := range unbreakable(text, p.Width-indent) {
		width := utf8.RuneCountInString(word)
		if i > 0 && width > 0 && column > indent && column+1+width > p.Width {
			p.Verbatim(style, strings.Join(line, " "))
			p.Write(Plain, strings.Repeat(" ", indent))
			line, column = nil, indent
		} else if i > 0 {
			column++
		}
		line = append(line, word)
		column += width
	}
	p.Write(style, strings.Join(line, " "))
}

// unbreakable splits text at its spaces, but keeps a `command` whole if it fits a line, so that it can be copied.
func unbreakable(text string, width int) []string {
	var words []string
	for word := range strings.SplitSeq(text, " ") {
		last := len(words) - 1
		if last >= 0 && len(words[last])+1+len(word) <= width && strings.Count(words[last], "`")%2 == 1 {
			words[last] += " " + word
		} else {
			words = append(words, word)
		}
	}
	return words
}

// Path shortens a path below the home.
func (p *Printer) Path(path string) string { return p.machine.Abbreviate(path) }

// flush writes what is buffered, and returns the first error of any write.
func (p *Printer) flush() error { return p.w.Flush() }

// indented prints a paragraph, broken between words.
func (p *Printer) indented(style Style, indent int, text string) {
	p.Write(Plain, strings.Repeat(" ", indent))
	p.wrap(style, indent, indent, Unwrapped(text))
}
