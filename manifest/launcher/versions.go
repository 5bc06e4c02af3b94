package launcher

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/pattern"
)

var (
	// A comparison has an operator, the numbers of a version, and a wildcard or a suffix.
	comparison = pattern.Lazy(`(===|[<>=!~]=|~>|[<>=~^])?\s*v?(\d+(?:\.\d+)*)((?:\.[xX*])*)([^\s,]*)`)
	hyphen     = pattern.Lazy(`(\S+)\s+-\s+(\S+)`)
	npmTag     = pattern.Lazy(`^(?:v?\d+(?:\.\d+)?[^\d.\s|]|v\D|[^\dv<>=~^\s])`)
	// A suffix is made of words with their numbers, such as rc1 and .post2.
	suffixWord = pattern.Lazy(`([a-z]+)[._-]?0*(\d*)`)
)

// Admits reports whether a release of a registry's package may be the one that is asked for. A range is judged by the
// numbers of a version alone, and a tag admits any, since only the registry knows where it has pointed.
func (p Package) Admits(version string) bool {
	switch {
	case p.kind == PyPI && p.Exact() != "":
		return spellPython(p.Exact()) == spellPython(version)
	case p.Exact() != "":
		return p.Exact() == version
	case p.kind == NPM && npmTag().MatchString(p.Version), strings.Contains(version, "!"):
		return true
	}
	for alternative := range strings.SplitSeq(hyphen().ReplaceAllString(p.Version, ">=$1 <=$2"), "||") {
		fails := func(found []string) bool { return !boundOf(p.kind, found).admits(version) }
		if !slices.ContainsFunc(comparison().FindAllStringSubmatch(alternative, -1), fails) {
			return true
		}
	}
	return false
}

// bound is one comparison of a range.
type bound struct {
	kind     Kind
	operator string
	numbers  []int
	// isPrefix is set if it stands for all versions that start with its numbers.
	isPrefix  bool
	hasSuffix bool
}

func boundOf(kind Kind, found []string) bound {
	numbers, _ := splitVersion(found[2])
	return bound{
		kind: kind, operator: found[1], numbers: numbers,
		isPrefix: kind == NPM || found[3] != "", hasSuffix: found[4] != "",
	}
}

func (b bound) admits(version string) bool {
	numbers, suffix := splitVersion(version)
	order := func(length int) int { return slices.Compare(padded(numbers, length), padded(b.numbers, length)) }
	length := len(b.numbers)
	if !b.isPrefix {
		length = max(length, len(numbers))
	}
	whole := order(length)
	if whole == 0 && (b.hasSuffix || suffix != "") {
		return true
	}
	switch b.operator {
	case ">":
		return whole > 0
	case ">=":
		return whole >= 0
	case "<":
		return whole < 0
	case "<=":
		return whole <= 0
	case "!=":
		return whole != 0
	case "~", "~>":
		return whole >= 0 && order(min(2, length)) == 0
	case "~=":
		return whole >= 0 && order(len(b.numbers)-1) == 0
	case "^":
		throughFirstNonZero := slices.IndexFunc(b.numbers, func(number int) bool { return number > 0 }) + 1
		return whole >= 0 && order(cmp.Or(throughFirstNonZero, length)) == 0
	default:
		return whole == 0
	}
}

// splitVersion returns the numbers that start a version, and the rest.
func splitVersion(version string) (numbers []int, suffix string) {
	version = strings.TrimPrefix(version, "v")
	suffix = strings.TrimLeft(version, "0123456789.")
	for digits := range strings.SplitSeq(strings.TrimSuffix(version, suffix), ".") {
		number, _ := strconv.Atoi(digits)
		numbers = append(numbers, number)
	}
	return numbers, suffix
}

// padded cuts numbers to a length, or fills them up with zeros.
func padded(numbers []int, length int) []int {
	result := make([]int, length)
	copy(result, numbers)
	return result
}

// spellPython spells a Python version in one way, in which 1.02-alpha.1 is 1.2.0a1. It drops a local label.
func spellPython(version string) string {
	version, _, _ = strings.Cut(strings.ToLower(version), "+")
	numbers, suffix := splitVersion(version)
	var spelled string
	for _, number := range numbers {
		spelled += strconv.Itoa(number) + "."
	}
	for strings.HasSuffix(spelled, ".0.") {
		spelled = strings.TrimSuffix(spelled, "0.")
	}
	synonyms := map[string]string{
		"alpha": "a", "beta": "b", "c": "rc", "pre": "rc", "preview": "rc", "r": "post", "rev": "post",
	}
	return spelled + suffixWord().ReplaceAllStringFunc(suffix, func(word string) string {
		found := suffixWord().FindStringSubmatch(word)
		return cmp.Or(synonyms[found[1]], found[1]) + found[2]
	})
}
