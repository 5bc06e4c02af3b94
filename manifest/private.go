package manifest

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// A password that comes through getenv("DB_PASSWORD") or var.db_password may end up where nothing gives it away.
// So it is judged where it comes in, by the name that it has there, and is known by its value from then on.

// How sure the finder must be, by where a value comes from. What the person wrote down, the person has seen.
const (
	fromOutside  = credential.Possible
	fromManifest = credential.Clear
)

// shortestPrivate keeps a value such as "1" from being hidden wherever it occurs.
const shortestPrivate = 4

// notePrivate remembers the credentials in the value of a variable, or of a local, of that name.
func (l *loader) notePrivate(name, value string, level credential.Level) {
	if len(value) < shortestPrivate || !l.budget.charge(int64(len(value))) {
		return
	}
	site := spec.Site{Attribute: spec.Env, Name: name}
	text, _ := l.unmark(value)
	for _, found := range credential.Find(site, text, credential.Clear) {
		l.addPrivate(found.Value, true)
	}
	if level == fromOutside {
		for _, found := range credential.Find(site, text, level) {
			l.addPrivate(found.Value, false)
		}
	}
}

// notePrivateIn is notePrivate for each string and number within a value. A member of a map goes by its own key too.
func (l *loader) notePrivateIn(name string, v cty.Value, level credential.Level) {
	switch {
	case !isPresent(v) || v.Type() == cty.Bool:
	case v.Type().IsPrimitiveType():
		l.notePrivate(name, l.stringOf(v), level)
	default:
		for key, item := range v.Elements() {
			if isMap(v) && !credential.Named(name) {
				l.notePrivateIn(key.AsString(), item, level)
			} else {
				l.notePrivateIn(name, item, level)
			}
		}
	}
}

func (l *loader) addPrivate(value string, isClear bool) {
	if len(value) >= shortestPrivate {
		l.private[value] = l.private[value] || isClear
	}
}

// privateIn reports whether a text holds a private value, and whether that is a clear case.
func (l *loader) privateIn(text string) (holds, isClear bool) {
	if !l.budget.charge(int64(len(l.private)) * int64(1+len(text)/valueCost)) {
		return false, false
	}
	for value, clear := range l.private {
		if strings.Contains(text, value) {
			holds, isClear = true, isClear || clear
		}
	}
	return holds, isClear
}

// followPrivate makes a function's result private if a private value went in and came out changed, as by replace().
func (l *loader) followPrivate(args []cty.Value, result cty.Value) {
	if len(l.private) == 0 || result.Type() == cty.Bool {
		return
	}
	holdsPrivate := func(text string) bool {
		holds, _ := l.privateIn(text)
		return holds
	}
	given := stringsIn(cty.TupleVal(args))
	results := stringsIn(result)
	if !slices.ContainsFunc(given, holdsPrivate) || slices.ContainsFunc(results, holdsPrivate) {
		return
	}
	for _, text := range results {
		// One of the other arguments, as coalesce() or lookup() may return, says nothing about the private one.
		if !slices.Contains(given, text) {
			l.addPrivate(text, false)
		}
	}
}

// privateValues lists the longest first, so that none is hidden only in part.
func (l *loader) privateValues() []string {
	values := sortedKeys(l.private)
	slices.SortStableFunc(values, func(a, b string) int { return len(b) - len(a) })
	return values
}

// hidePrivate takes the private values out of the diagnostics, some of which quote a value or a line.
func (l *loader) hidePrivate() {
	if len(l.private) == 0 || len(l.diags) == 0 {
		return
	}
	var pairs []string
	for _, value := range l.privateValues() {
		pairs = append(pairs, value, credential.Hidden)
	}
	hide := strings.NewReplacer(pairs...).Replace
	for i := range l.diags {
		d := &l.diags[i]
		d.Message, d.Hint, d.Excerpt = hide(d.Message), hide(d.Hint), hide(d.Excerpt)
	}
}
