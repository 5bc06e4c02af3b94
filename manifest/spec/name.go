package spec

import (
	"strconv"
	"strings"
)

// IDRule tells a person what ValidID accepts.
const IDRule = "use letters, digits, _, - and ., and do not start with - or a dot"

// ValidID reports whether id can name a server, a secret or a client.
func ValidID(id string) bool {
	notAllowed := func(r rune) bool { return !isWord(r) && r != '-' && r != '.' }
	return id != "" && id[0] != '-' && id[0] != '.' && !strings.ContainsFunc(id, notAllowed)
}

// ToID turns any name into a valid ID.
func ToID(name string) string {
	if ValidID(name) {
		return name
	}
	words := words(strings.ToLower(name))
	if len(words) == 0 {
		return "server"
	}
	return strings.Join(words, "-")
}

// Identifier turns any text into a name that expressions and shells accept: letters, digits and _, with no digit first.
func Identifier(text string) string {
	name := strings.Join(words(text), "_")
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

// FreeName returns the name or, if that is taken, the first free one with a separator and a number from 2 on after it.
func FreeName(name, separator string, isTaken func(string) bool) string {
	candidate := name
	for n := 2; isTaken(candidate); n++ {
		candidate = name + separator + strconv.Itoa(n)
	}
	return candidate
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isWord(r) })
}

func isWord(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// IsAbs accepts the absolute paths of every system, since a client may run on another one.
func IsAbs(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\`) || len(path) > 2 && path[1] == ':'
}
