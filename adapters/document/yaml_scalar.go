package document

import (
	"math/big"
	"regexp"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/pattern"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

var (
	yamlNumber = wholeText(`[-+]?(0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*` +
		`|\d[\d_]*(\.[\d_]*([eE][-+]?\d+)?|[eE][-+]?\d+)|\.(inf|Inf|INF))` +
		`|\.([\d_]+([eE][-+]\d+)?|nan|NaN|NAN)`)
	yamlBase60 = wholeText(`[-+]?([1-9][\d_]*(:[0-5]?\d)+|\d[\d_]*(:[0-5]?\d)+\.[\d_]*)`)
	yamlDate   = wholeText(`\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)` +
		`\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)`)
)

func wholeText(expression string) func() *regexp.Regexp {
	return pattern.Lazy("^(" + expression + ")$")
}

// resolvePlain gives an unquoted scalar its type under YAML 1.1, which is what the clients read.
func resolvePlain(s string) tree.Value {
	switch s {
	case "", "~", "null", "Null", "NULL":
		return tree.Value{Kind: tree.Null}
	case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON":
		return tree.Boolean(true)
	case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return tree.Boolean(false)
	}
	unsigned := strings.TrimLeft(s, "+-.")
	switch {
	case unsigned == "" || !isDigit(unsigned[0]) && len(unsigned) != len("inf"):
		return tree.Str(s)
	case s[0] != '0' && strings.Trim(s, "0123456789") == "":
		return tree.Value{Kind: tree.Number, Text: s}
	case isLetter(s[0]):
		return tree.Str(s)
	case yamlNumber().MatchString(s):
		return number(s)
	case strings.Contains(s, ":") && yamlBase60().MatchString(s):
		return base60(s)
	case strings.Contains(s, "-") && yamlDate().MatchString(s):
		return tree.Value{Kind: tree.Opaque, Text: s}
	default:
		return tree.Str(s)
	}
}

func base60(raw string) tree.Value {
	if len(raw) > maxRadixDigits {
		return tree.Value{Kind: tree.Opaque, Text: raw}
	}
	unsigned := strings.TrimLeft(raw, "+-")
	whole, _, _ := strings.Cut(unsigned, ".")
	total := new(big.Int)
	for place := range strings.SplitSeq(strings.ReplaceAll(whole, "_", ""), ":") {
		n, _ := new(big.Int).SetString(place, 10) // the pattern allows only digits
		total.Add(total.Mul(total, big.NewInt(60)), n)
	}
	return number(raw[:len(raw)-len(unsigned)] + total.String() + unsigned[len(whole):])
}

// isPlainKey reports whether a key is the same string without quotes, in every version of YAML.
func isPlainKey(key string) bool {
	return key != "" && (isLetter(key[0]) || key[0] == '_' && len(key) > 1 && isLetter(key[1])) &&
		isBareWord(strings.ReplaceAll(key, ".", "")) && resolvePlain(key).Kind == tree.String
}

// yamlSpelling gives a number with an exponent the point and the sign that YAML 1.1 needs.
func yamlSpelling(number string) string {
	mantissa, exponent, ok := strings.Cut(strings.ToLower(number), "e")
	if !ok {
		return number
	}
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if isDigit(exponent[0]) {
		exponent = "+" + exponent
	}
	return mantissa + "e" + exponent
}
