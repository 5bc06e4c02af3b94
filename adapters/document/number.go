package document

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// maxRadixDigits bounds the conversion to decimal, whose cost grows faster than the text.
const maxRadixDigits = 1000

// number respells a number of JSON5, TOML or YAML as JSON would. Infinity and the like are opaque.
func number(raw string) tree.Value {
	opaque := tree.Value{Kind: tree.Opaque, Text: raw}
	digits, sign := strings.TrimLeft(strings.ReplaceAll(raw, "_", ""), "+-"), ""
	if raw[0] == '-' {
		sign = "-"
	}
	if len(digits) > 1 && digits[0] == '0' && (digits[1]|0x20 == 'x' || !strings.ContainsAny(digits, ".eE")) {
		if len(digits) > maxRadixDigits {
			return opaque
		}
		n, ok := new(big.Int).SetString(sign+digits, 0)
		if !ok {
			return opaque
		}
		return tree.Value{Kind: tree.Number, Text: n.String()}
	}
	if !strings.ContainsAny(digits, "0123456789") {
		return opaque
	}
	exponent := ""
	if i := strings.IndexAny(digits, "eE"); i >= 0 {
		digits, exponent = digits[:i], digits[i:]
	}
	whole, fraction, hasPoint := strings.Cut(digits, ".")
	if hasPoint {
		fraction = "." + cmp.Or(fraction, "0")
	}
	return tree.Value{Kind: tree.Number, Text: sign + cmp.Or(strings.TrimLeft(whole, "0"), "0") + fraction + exponent}
}
