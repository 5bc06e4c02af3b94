// Package placeholder recognises the hints that stand where a reader is meant to put a value of their own.
package placeholder

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/pattern"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// InPlaceOfCredential reports whether a value that stands where a credential belongs is only a hint to put one there.
// A real one that is taken for a hint would be lost, so the whole value must read as one.
func InPlaceOfCredential(value string) bool {
	words := wordsOf(value)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	if len(last) >= 3 && strings.Trim(last, "x*.") == "" {
		return true
	}
	if slices.ContainsFunc(words, func(word string) bool { return !isPlainWord(word) }) {
		return false
	}
	brackets := value[:1] + value[len(value)-1:]
	if brackets == "<>" || slices.Contains(words, "your") || slices.Contains(words, "placeholder") {
		return true
	}
	if !NamesCredential(value) {
		return false
	}
	spellsVariable := len(words) > 1 && strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	return brackets == "[]" || brackets == "{}" || spellsVariable || slices.Contains(words, "here")
}

// NamesCredential reports whether a hint's own words ask for a credential, as those of <your API key> do.
func NamesCredential(hint string) bool {
	return credential.Named(strings.Join(wordsOf(hint), "_")) || slices.ContainsFunc(wordsOf(hint), credential.Named)
}

func wordsOf(value string) []string {
	return strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune("_- <>[]{}", r) })
}

// isPlainWord accepts letters, with the few digits and marks that prose has: oauth2, user's, and/or.
func isPlainWord(word string) bool {
	letters := strings.TrimRight(word, "0123456789.,")
	return len(word)-len(letters) <= 2 && strings.Trim(letters, "abcdefghijklmnopqrstuvwxyz'/.") == ""
}

var (
	// hints matches <project-ref>, {organization}, YOUR_PROFILE, NAME_HERE, REPLACE_ME and /path/to/files.
	hints = pattern.Lazy(`<[A-Za-z][A-Za-z_ ./'-]+[A-Za-z][0-9]?>` +
		`|\{[A-Za-z][A-Za-z_-]{2,}\}` +
		`|(?i:(?:[a-z]+[_-])*your(?:[_-][a-z]+)+)` +
		`|(?:[A-Z]+_)+HERE|(?:REPLACE|CHANGE)_ME` +
		`|(?i:(?:[a-z]:)?(?:[/\\]absolute)?[/\\]path[/\\]to[/\\][\w./\\-]*)` +
		`|/(?:Users|home)/(?:username|yourname)(?:/[\w./-]*)?`)
	// keywords spares nearly every value the cost of hints.
	keywords = []string{"<", "{", "your", "_here", "_me", "path", "username"}
)

// delimiters may stand beside a hint. Anything else makes it a chance piece of a longer word.
const delimiters = " /\\=?&:@.,;\"'"

// span is the bytes of a hint within a value.
type span struct {
	start, end int
}

func find(site spec.Site, value string) []span {
	lower := strings.ToLower(value)
	mayHold := slices.ContainsFunc(keywords, func(keyword string) bool { return strings.Contains(lower, keyword) })
	isMarkup := strings.Contains(value, "</") || strings.Contains(value, "(?<")
	if !mayHold || isMarkup {
		return nil
	}
	var spans []span
	for _, match := range hints().FindAllStringIndex(value, -1) {
		start, end := match[0], match[1]
		opens := start == 0 || strings.IndexByte(delimiters, value[start-1]) >= 0
		closes := end == len(value) || strings.IndexByte(delimiters, value[end]) >= 0
		// Outside an address, braces are more often a template that the server itself fills in.
		isTemplate := value[start] == '{' && site.Attribute != spec.URL && !strings.HasPrefix(value, "http")
		if opens && closes && !isTemplate {
			spans = append(spans, span{start: start, end: end})
		}
	}
	return spans
}

// Replace returns a text with what fill makes of each hint in it.
func Replace(site spec.Site, text spec.Text, fill func(hint string) spec.Part) spec.Text {
	var filled spec.Text
	for _, part := range text {
		if part.Ref != nil || part.Raw {
			filled = filled.Append(part)
			continue
		}
		done := 0
		for _, hint := range find(site, part.Text) {
			filled = filled.Append(spec.Part{Text: part.Text[done:hint.start]}, fill(part.Text[hint.start:hint.end]))
			done = hint.end
		}
		filled = filled.Append(spec.Part{Text: part.Text[done:]})
	}
	return filled
}

// In lists the hints in a text.
func In(site spec.Site, text spec.Text) []string {
	var found []string
	Replace(site, text, func(hint string) spec.Part {
		found = append(found, hint)
		return spec.Part{}
	})
	return found
}

// Warnings reports each hint that a server still has. They name no server or place yet.
func Warnings(server spec.Server) diag.List {
	var warnings diag.List
	for site, text := range server.Texts() {
		for _, hint := range In(site, text) {
			warning := diag.Warningf(diag.Placeholder, "%s has the placeholder %s", site.Attribute, hint)
			warnings = append(warnings, warning.Next("put your own value in its place in the manifest"))
		}
	}
	return warnings
}
