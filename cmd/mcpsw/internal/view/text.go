package view

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

// Unwrapped puts a text on one line. A description can be pages of Markdown.
func Unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }
