package manifest

import "strings"

// Identifier turns any text into a name that expressions and shells accept: letters, digits and _, with no digit first.
func Identifier(text string) string {
	name := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !isWord(r) }), "_")
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

// ToID turns any name into a valid server ID.
func ToID(name string) string {
	if ValidID(name) {
		return name
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !isWord(r) })
	if len(words) == 0 {
		return "server"
	}
	return strings.Join(words, "-")
}
