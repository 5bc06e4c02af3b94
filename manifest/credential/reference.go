package credential

import (
	"strings"

	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// referenceMark stands in the searched text for a reference, and for each byte of one that is spelled out.
const referenceMark = "\x00"

// spell returns the text to search.
func spell(text spec.Text) string {
	if len(text) == 1 && text[0].Ref == nil && !hasReference(text[0].Text) {
		return text[0].Text
	}
	var spelled strings.Builder
	for _, part := range text {
		if part.Ref != nil {
			spelled.WriteString(referenceMark)
		}
		spelled.WriteString(strings.ReplaceAll(part.Text, referenceMark, "\x01"))
	}
	return spelled.String()
}

func hasReference(s string) bool { return strings.Contains(s, referenceMark) }

// withoutReferences marks the references that are spelled out in a text, and searches their defaults.
func (f *finder) withoutReferences(text string) piece {
	const openers = reference.Openers + "@*"
	if !strings.ContainsAny(text, reference.Openers+"[*") {
		return piece{text: text}
	}
	marked := []byte(text)
	for i := 0; i < len(text); i++ {
		if strings.IndexByte(openers, text[i]) < 0 {
			continue
		}
		length := ownReferenceLength(text[i:])
		match, found := reference.Leading(text[i:])
		if found && match.Syntax == reference.PowerShell && strings.HasPrefix(text[i+match.End:], "=") {
			// It sets the variable, whose name then speaks for the value.
			copy(marked[i:], strings.Repeat(" ", len(match.Syntax.Open)))
			continue
		}
		if found && isMeant(match, text[:i], text[i+match.End:]) {
			length = match.End
			start := i + length - len(match.Syntax.Close) - len(match.Default)
			f.value(match.Body, piece{text: match.Default, start: start})
		}
		copy(marked[i:], strings.Repeat(referenceMark, length))
		i += max(length-1, 0)
	}
	return piece{text: string(marked)}
}

// ownReferenceLength returns the length of what mcpsw itself wrote in place of a value at the start of s, or 0.
func ownReferenceLength(s string) int {
	switch {
	case strings.HasPrefix(s, Hidden):
		return len(Hidden)
	case strings.HasPrefix(s, "$${"):
		// This is the manifest's escape in front of a reference.
		return 1
	case hasAnyPrefix(s, "@[env:", "@[secret:", "@[dir:", "@[u+"):
		return strings.IndexByte(s[:min(len(s), longestName)], ']') + 1
	}
	return 0
}

// isMeant reports whether a match is a reference, and not some signs within a password.
func isMeant(match reference.Match, before, after string) bool {
	body := piece{text: match.Body}
	name := body.leadingName()
	startsWord := before == "" || strings.IndexByte(spaces+`=:"'/`, before[len(before)-1]) >= 0
	switch match.Syntax {
	case reference.AnyBraced:
		return readsAsWords(name, 0) && (name == body.text || body.after(len(name)).startsWithAny(":/-"))
	case reference.Subshell, reference.Backticks:
		program, _, _ := body.cut(" ")
		return startsWord && only(program.text, smalls+"/-") && readsAsWords(program.text, 0)
	case reference.Bare, reference.Percent:
		endsWord := after == "" || strings.IndexByte(spaces+`"'/\@:;`, after[0]) >= 0
		isName := strings.Contains(name, "_") || len(name) <= 3 && after == "" || readsAsWords(name, 0)
		return startsWord && endsWord && isName
	}
	return true
}
