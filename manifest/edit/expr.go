package edit

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Expr is the source of an expression. The empty Expr stands for no value at all.
type Expr string

// The constants of the language.
const (
	True  Expr = "true"
	False Expr = "false"
	Null  Expr = "null"
)

// lineWidth is the most that a list or an object may take and stay on one line.
const lineWidth = 90

// Attribute is a name with its value, in a block or an object. One without a value is left out.
type Attribute struct {
	Name  string
	Value Expr
}

// String returns a literal that evaluates to exactly s.
func String(s string) Expr { return Expr(`"` + escape(s, false) + `"`) }

// Strings returns a list of literals.
func Strings(texts []string) Expr {
	items := make([]Expr, len(texts))
	for i, s := range texts {
		items[i] = String(s)
	}
	return listOf(items)
}

// listOf returns a list. One that is too long for a line keeps each flag beside its value.
func listOf(items []Expr) Expr {
	var short, long strings.Builder
	paired := false
	for i, item := range items {
		if i > 0 {
			short.WriteString(", ")
		}
		short.WriteString(string(item))
		flag := strings.HasPrefix(string(item), `"-`)
		if paired && !flag {
			long.WriteString(" " + string(item) + ",")
		} else {
			long.WriteString("\n" + string(item) + ",")
		}
		paired = flag && !strings.Contains(string(item), "=")
	}
	if fits(short.String()) || len(items) == 1 && !strings.Contains(short.String(), "\n") {
		return Expr("[" + short.String() + "]")
	}
	return Expr("[" + long.String() + "\n]")
}

// Object returns an object, with a line for each member if there are several.
func Object(members []Attribute) Expr {
	var lines []string
	for _, m := range members {
		if m.Value != "" {
			lines = append(lines, key(m.Name)+" = "+string(m.Value))
		}
	}
	switch {
	case len(lines) == 0:
		return "{}"
	case len(lines) == 1 && fits(lines[0]):
		return Expr("{ " + lines[0] + " }")
	}
	return Expr("{\n" + strings.Join(lines, "\n") + "\n}")
}

// durationOf returns a timeout as people write it, and no value for zero.
func durationOf(d time.Duration) Expr {
	switch {
	case d == 0:
		return ""
	case d%time.Hour == 0:
		return String(fmt.Sprintf("%dh", d/time.Hour))
	case d%time.Minute == 0:
		return String(fmt.Sprintf("%dm", d/time.Minute))
	case d%time.Second == 0:
		return String(fmt.Sprintf("%ds", d/time.Second))
	}
	return String(d.String())
}

func fits(s string) bool { return len(s) <= lineWidth && !strings.Contains(s, "\n") }

func key(name string) string {
	switch name {
	case "for", "null", "true", "false":
	default:
		if hclsyntax.ValidIdentifier(name) {
			return name
		}
	}
	return string(String(name))
}

// escape spells s for the inside of quotes, where an interpolation may follow it.
// Bytes that are not UTF-8 stay as they are, so that the edit fails and nothing is altered.
func escape(s string, interpolationFollows bool) string {
	var b strings.Builder
	for i, r := range s {
		switch r {
		case '"', '\\':
			b.WriteString(`\` + string(r))
		case '\n':
			b.WriteString(`\n`)
		case '\r':
			b.WriteString(`\r`)
		case '\t':
			b.WriteString(`\t`)
		case '$', '%':
			rest := s[i+1:]
			switch {
			case strings.HasPrefix(rest, "{"):
				b.WriteString(string(r) + string(r))
			case rest == "" && interpolationFollows, rest != "" && (rest[0] == '$' || rest[0] == '%'):
				// HCL's own escape is a doubled sign, so a sign before another must be spelled otherwise.
				fmt.Fprintf(&b, `\u%04x`, r)
			default:
				b.WriteRune(r)
			}
		case utf8.RuneError:
			_, size := utf8.DecodeRuneInString(s[i:])
			b.WriteString(s[i : i+size])
		default:
			switch {
			case unicode.IsGraphic(r):
				b.WriteRune(r)
			case r > 0xFFFF:
				fmt.Fprintf(&b, `\U%08x`, r)
			default:
				fmt.Fprintf(&b, `\u%04x`, r)
			}
		}
	}
	return b.String()
}
