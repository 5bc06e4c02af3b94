package manifest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/unicode/norm"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// While HCL evaluates, what is no ordinary text travels inside strings as a marker: its index in loader.marked
// between two NULs. No literal may hold a NUL, so a marker cannot be written by mistake.
const markerEdge = "\x00"

// marked is what a marker stands for: a part of a text, or the lack of a variable's value.
type marked struct {
	part spec.Part
	// unset names a variable that getenv did not find.
	unset string
}

func (l *loader) marker(part spec.Part) string { return l.markerFor(marked{part: part}) }

func (l *loader) unsetMarker(variable string) string { return l.markerFor(marked{unset: variable}) }

func (l *loader) markerFor(m marked) string {
	// A marker is short, so its text is charged for here.
	l.budget.charge(int64(valueCost + len(m.part.Text)))
	l.marked = append(l.marked, m)
	return markerEdge + strconv.Itoa(len(l.marked)-1) + markerEdge
}

// exact returns s as a value that evaluation leaves as it is; cty would normalise it to NFC.
func (l *loader) exact(s string) cty.Value {
	if !norm.NFC.IsNormalString(s) {
		s = l.marker(spec.Part{Text: s})
	}
	return cty.StringVal(s)
}

// unmark turns an evaluated string into Text. It also names an unset variable that the string depends on, if any.
func (l *loader) unmark(s string) (text spec.Text, unset string) {
	if !strings.Contains(s, markerEdge) {
		return spec.Literal(s), ""
	}
	pieces := strings.Split(s, markerEdge)
	parts := make([]spec.Part, 0, len(pieces))
	for i, piece := range pieces {
		index, err := strconv.Atoi(piece)
		switch {
		case i%2 == 0 || err != nil || index < 0 || index >= len(l.marked):
			parts = append(parts, spec.Part{Text: piece})
		case l.marked[index].unset != "":
			unset = l.marked[index].unset
		case l.budget.charge(int64(len(l.marked[index].part.Text))):
			parts = append(parts, l.marked[index].part)
		}
	}
	return text.Append(parts...), unset
}

func (l *loader) holdsReference(value cty.Value) bool {
	return slices.ContainsFunc(stringsIn(value), func(s string) bool {
		text, _ := l.unmark(s)
		_, plain := text.Plain()
		return !plain
	})
}

// withoutUnset makes each unset variable in a value empty, and leaves a marker for one of them in found.
// The value holds no reference.
func (l *loader) withoutUnset(value cty.Value, found *string) cty.Value {
	return changeStrings(value, func(s string) string {
		text, unset := l.unmark(s)
		if unset == "" {
			return s
		}
		*found = l.unsetMarker(unset)
		return l.exact(text.String()).AsString()
	})
}

// changeStrings passes each string within a value through change.
func changeStrings(value cty.Value, change func(string) string) cty.Value {
	changed, _ := cty.Transform(value, func(_ cty.Path, v cty.Value) (cty.Value, error) { // it never fails
		if !isString(v) {
			return v, nil
		}
		return cty.StringVal(change(v.AsString())), nil
	})
	return changed
}
