// Package credential knows what a credential looks like, so that none is printed or committed.
package credential

import "strings"

// Hidden stands for a masked value.
const Hidden = "********"

// Span is the bytes of a credential within a value.
type Span struct {
	Start, End int
	// Name is the variable, flag or parameter that gave it away, if any did.
	Name string
}

// Find returns the credentials in a value, in order and without overlap. Name is the variable,
// header or key that holds the value, or the flag before an argument, or "".
func Find(name, value string) []Span {
	s := scanner{text: value, public: namesPublicValue(name)}
	if len(value) > 0 && Named(name) && s.named(name, 0, len(value)) {
		return s.spans
	}
	if namesLogin(name) && s.login(0, len(value)) > 0 {
		return s.spans
	}
	s.scan()
	return s.spans
}

// Mask returns the value with each credential replaced by Hidden.
func Mask(name, value string) string { return hide(value, Find(name, value)) }

// MaskLine masks a line of a manifest or of a program's output.
func MaskLine(line string) string {
	s := scanner{text: line, prose: true}
	s.scan()
	return hide(line, s.spans)
}

func hide(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	var b strings.Builder
	done := 0
	for _, span := range spans {
		b.WriteString(text[done:span.Start])
		b.WriteString(Hidden)
		done = span.End
	}
	return b.String() + text[done:]
}
