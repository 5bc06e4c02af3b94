// Package view is the terminal: what it shows, what it asks.
package view

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode"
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

// Clean spells out control characters, direction overrides and invalid bytes.
func Clean(text string) string {
	if !strings.ContainsFunc(text, actsOnTerminal) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if actsOnTerminal(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// cleanJSON escapes what encoding/json leaves in strings although it acts on a terminal. The document means the same.
func cleanJSON(document []byte) []byte {
	if !bytes.ContainsFunc(document, func(r rune) bool { return r != '\n' && actsOnTerminal(r) }) {
		return document
	}
	var clean []byte
	for line := range bytes.SplitSeq(document, []byte("\n")) {
		clean = append(append(clean, Clean(string(line))...), '\n')
	}
	return clean[:len(clean)-1]
}

func actsOnTerminal(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\t'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Cut shortens text to a width.
func Cut(text string, width int) string {
	text = Clean(text)
	if utf8.RuneCountInString(text) <= width {
		return text
	}
	return string([]rune(text)[:max(0, width-1)]) + "…"
}

// fit pads or cuts text to a width.
func fit(text string, width int) string {
	text = Cut(text, width)
	return text + strings.Repeat(" ", max(0, width-utf8.RuneCountInString(text)))
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Join returns "a", "a and b" or "a, b and c".
func Join(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// indented prints a paragraph, broken between words.
func (p *Printer) indented(style Style, indent int, text string) {
	p.Write(Plain, strings.Repeat(" ", indent))
	p.wrap(style, indent, indent, Unwrapped(text))
}

// Unwrapped puts a text on one line. A description can be pages of Markdown.
func Unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }
