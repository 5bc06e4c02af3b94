package manifest

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// A number such as 3.10 or 007 is most often a version or an account, and must reach the server as it was written.
// A cty number holds a pointer, which stays the same while the value is only handed on. So the value itself can be
// the key to its spelling, and the result of any arithmetic has none.

// rememberSpelling notes how a number was written, if printing it would give another text.
func (l *loader) rememberSpelling(number cty.Value, written string) {
	isPlainInteger := len(written) < 100 && written[0] != '0' && strings.Trim(written, "0123456789") == ""
	if !isPlainInteger && printed(number) != written {
		l.spellings[number] = written
	}
}

// spelling returns how a value was written, if it is a number that has a spelling of its own.
func (l *loader) spelling(v cty.Value) (string, bool) {
	if len(l.spellings) == 0 || v.Type() != cty.Number || !isPresent(v) {
		return "", false
	}
	written, found := l.spellings[v]
	return written, found
}

func printed(number cty.Value) string {
	// The search for the shortest decimal is slow at cty's precision.
	if whole, accuracy := number.AsBigFloat().Int64(); accuracy == big.Exact {
		return strconv.FormatInt(whole, 10)
	}
	return number.AsBigFloat().Text('f', -1)
}

// spelledIn lists the numbers within a value that have a spelling of their own.
func (l *loader) spelledIn(value cty.Value) []cty.Value {
	if len(l.spellings) == 0 {
		return nil
	}
	var numbers []cty.Value
	for _, v := range cty.DeepValues(value) {
		if _, spelled := l.spelling(v); spelled {
			numbers = append(numbers, v)
		}
	}
	return numbers
}

// spellNumbers replaces those numbers within a value by their spelling.
func (l *loader) spellNumbers(v cty.Value) cty.Value {
	if written, spelled := l.spelling(v); spelled {
		return cty.StringVal(written)
	}
	if len(l.spelledIn(v)) == 0 {
		return v
	}
	// The items may now differ in type, which only an object and a tuple allow.
	if isMap(v) {
		members := v.AsValueMap()
		for name, member := range members {
			members[name] = l.spellNumbers(member)
		}
		return cty.ObjectVal(members)
	}
	items := v.AsValueSlice()
	for i, item := range items {
		items[i] = l.spellNumbers(item)
	}
	return cty.TupleVal(items)
}

// lostSpelling returns an error if one of the numbers went into an operation, and came out as other text.
func (l *loader) lostSpelling(numbers []cty.Value, result cty.Value) *diag.Diagnostic {
	if len(numbers) == 0 {
		return nil
	}
	texts := map[string]bool{}
	for _, text := range stringsIn(result) {
		texts[text] = true
	}
	kept := map[cty.Value]bool{}
	for _, number := range l.spelledIn(result) {
		kept[number] = true
	}
	i := slices.IndexFunc(numbers, func(number cty.Value) bool { return !kept[number] && texts[printed(number)] })
	if i < 0 {
		return nil
	}
	return new(alteredNumber(l.spellings[numbers[i]], printed(numbers[i])))
}

func alteredNumber(written, altered string) diag.Diagnostic {
	return diag.Errorf(diag.InvalidSpec, "the number %s would arrive as %s", written, altered).
		Next(`put it in quotes where it is written: "%s"`, written)
}

// stringsIn lists the strings within a value, at any depth.
func stringsIn(value cty.Value) []string {
	var texts []string
	for _, v := range cty.DeepValues(value) {
		if isString(v) {
			texts = append(texts, v.AsString())
		}
	}
	return texts
}
