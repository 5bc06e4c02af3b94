package spec

import (
	"slices"
	"strings"
)

// Text is a string that may hold references. The empty Text is the empty string.
type Text []Part

// Part is literal text, text for the client's own expansion, or a reference.
type Part struct {
	Text string
	// Raw hands Text to the client as it is: it comes from raw().
	Raw bool
	// Ref, when set, stands for a value that is resolved as the server starts.
	Ref *Ref
}

// Literal returns text without references.
func Literal(s string) Text {
	if s == "" {
		return nil
	}
	return Text{{Text: s}}
}

// Literals returns each string as a Text.
func Literals(words ...string) []Text {
	texts := make([]Text, len(words))
	for i, word := range words {
		texts[i] = Literal(word)
	}
	return texts
}

// Append adds parts, joining neighbours of one kind so that equal texts have equal parts.
func (t Text) Append(parts ...Part) Text {
	// Until it is copied, the text shares its parts with the caller's.
	copied := false
	for len(parts) > 0 {
		var part Part
		part, parts = joinFirst(parts)
		if part.Ref == nil && part.Text == "" {
			continue
		}
		if !copied {
			t = append(make(Text, 0, len(t)+1+len(parts)), t...)
			copied = true
		}
		if last := len(t) - 1; last >= 0 && t[last].joins(part) {
			t[last].Text += part.Text
		} else {
			t = append(t, part)
		}
	}
	return t
}

// joinFirst returns the first parts as one, as far as they join, and the rest.
func joinFirst(parts []Part) (Part, []Part) {
	first, n := parts[0], 1
	for n < len(parts) && first.joins(parts[n]) {
		n++
	}
	if n > 1 {
		first.Text = Text(parts[:n]).String()
	}
	return first, parts[n:]
}

func (p Part) joins(next Part) bool { return p.Ref == nil && next.Ref == nil && p.Raw == next.Raw }

// Plain returns the text if all of it is literal.
func (t Text) Plain() (string, bool) {
	if slices.ContainsFunc(t, func(p Part) bool { return p.Ref != nil || p.Raw }) {
		return "", false
	}
	return t.String(), true
}

// HasRef reports whether the text holds a reference.
func (t Text) HasRef() bool {
	return slices.ContainsFunc(t, func(p Part) bool { return p.Ref != nil })
}

// HasRaw reports whether some of the text is for the client to expand.
func (t Text) HasRaw() bool {
	return slices.ContainsFunc(t, func(p Part) bool { return p.Raw })
}

// Equal reports whether both stand for the same value.
func (t Text) Equal(u Text) bool {
	return slices.EqualFunc(t, u, func(a, b Part) bool {
		if a.Ref != nil && b.Ref != nil {
			return a.Ref.SameSource(b.Ref)
		}
		return a == b
	})
}

// String is for people to read: references stand as ${env.NAME} and ${secret.NAME}.
func (t Text) String() string {
	if len(t) == 1 && t[0].Ref == nil {
		return t[0].Text
	}
	var b strings.Builder
	for _, p := range t {
		if p.Ref != nil {
			b.WriteString("${" + p.Ref.String() + "}")
		}
		b.WriteString(p.Text)
	}
	return b.String()
}
