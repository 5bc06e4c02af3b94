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
		p.w.WriteString(Clean(text))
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

// Line prints a line in a style.
func (p *Printer) Line(style Style, format string, args ...any) {
	p.Write(style, fmt.Sprintf(format, args...))
	p.End()
}

// End ends the line.
func (p *Printer) End() { p.w.WriteByte('\n') }

// wrap continues a line that has reached the given column with text, breaking it between words.
func (p *Printer) wrap(style Style, column, indent int, text string) {
	var line []string
	for i, word := range strings.Split(text, " ") {
		width := utf8.RuneCountInString(word)
		if i > 0 && column+1+width > p.Width {
			p.Line(style, "%s", strings.Join(line, " "))
			p.Write(Plain, strings.Repeat(" ", indent))
			line, column = nil, indent
		} else if i > 0 {
			column++
		}
		line = append(line, word)
		column += width
	}
	p.Line(style, "%s", strings.Join(line, " "))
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
