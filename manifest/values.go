package manifest

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

func (l *loader) mistyped(v value, want, example string) {
	l.report(v.at, diag.Errorf(diag.InvalidSpec, "%s must be %s", v.name, want).Next("write it like %s", example))
}

// text converts a string, number or boolean.
func (l *loader) text(v value) spec.Text {
	if !v.usable() {
		return nil
	}
	if !v.Type().IsPrimitiveType() || v.Type() == cty.Number && v.AsBigFloat().IsInf() {
		example := `"text"`
		if v.name == "command" {
			example = `command = "npx", with the other words in args`
		}
		l.mistyped(v, "text", example)
		return nil
	}
	s := l.stringOf(v.Value)
	text, unset := l.unmark(s)
	if unset != "" && !l.switchedOff {
		l.report(v.at, unsetVariable(unset))
	}
	if !l.afford(v.at, textCost*len(s)) {
		return nil
	}
	return text
}

// stringOf spells a string, number or boolean. A number keeps its spelling, so that 1.10 and 007 arrive whole.
func (l *loader) stringOf(v cty.Value) string {
	if written, spelled := l.spelling(v); spelled {
		return written
	}
	switch v.Type() {
	case cty.Number:
		return printed(v)
	case cty.Bool:
		return strconv.FormatBool(v.True())
	default:
		return v.AsString()
	}
}

// plain converts a string that is needed now, and so can hold no reference.
func (l *loader) plain(v value) string { return l.plainText(v, l.text(v)) }

func (l *loader) plainText(v value, text spec.Text) string {
	s, ok := text.Plain()
	if !ok {
		l.report(v.at, diag.Errorf(diag.InvalidSpec, "%s cannot hold a reference or raw()", v.name).
			Next(`write the value out, or use getenv("NAME", "default")`))
	}
	return s
}

func (l *loader) boolean(v value, otherwise bool) bool {
	if !v.usable() {
		return otherwise
	}
	b, err := convert.Convert(v.Value, cty.Bool)
	if err != nil {
		l.mistyped(v, "true or false", v.name+" = true")
		return otherwise
	}
	return b.True()
}

func (l *loader) timeout(v value) time.Duration {
	if !v.usable() {
		return 0
	}
	d, err := time.ParseDuration(l.plain(v))
	if err != nil || d <= 0 {
		l.mistyped(v, "a positive duration with its unit", `"30s", "500ms" or "2m"`)
	}
	return d
}

// age converts min_release_age, which may also be zero or a number of days.
func (l *loader) age(v value) time.Duration {
	if !v.usable() {
		return defaultMinReleaseAge
	}
	text := l.plain(v)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		if days, err := strconv.ParseUint(number, 10, 16); err == nil {
			return time.Duration(days) * 24 * time.Hour
		}
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		l.mistyped(v, "a duration with its unit", `"24h" or "7d", or "0s" for no delay`)
	}
	return d
}

// list evaluates a list attribute. It is nil when left out.
func (l *loader) list(body *hclsyntax.Body, name string) []value {
	attr := body.Attributes[name]
	if attr == nil {
		return nil
	}
	items := l.items(name, attr.Expr)
	for _, item := range items {
		if item.IsNull() {
			l.report(item.at, diag.Errorf(diag.InvalidSpec, "%s holds a null", name).
				Next("remove it; concat() joins lists that may be empty"))
		}
	}
	return items
}

// items evaluates a list that is written out item by item, so that each has its own place.
func (l *loader) items(name string, expr hclsyntax.Expression) []value {
	items, itemName := []value{}, "each item of "+name
	if tuple, writtenOut := expr.(*hclsyntax.TupleConsExpr); writtenOut {
		for _, item := range tuple.Exprs {
			items = append(items, l.evaluate(itemName, item))
		}
		return items
	}
	v := l.evaluate(name, expr)
	if !v.usable() {
		return nil
	}
	if isMap(v.Value) || !v.CanIterateElements() {
		l.mistyped(v, "a list", name+` = ["one", "two"]`)
		return nil
	}
	for _, item := range v.Elements() {
		items = append(items, v.part(itemName, item))
	}
	return items
}

func (l *loader) plains(body *hclsyntax.Body, name string) []string {
	items := l.list(body, name)
	if items == nil {
		return nil
	}
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = l.plain(item)
	}
	return words
}

// members evaluates a map in the order in which it is written; each value's name is its key.
func (l *loader) members(name string, expr hclsyntax.Expression) (members []value, null bool) {
	if object, ok := expr.(*hclsyntax.ObjectConsExpr); ok {
		seen := map[string]bool{}
		for _, item := range object.Items {
			key := l.evaluate("a key of "+name, item.KeyExpr)
			member := l.evaluate(l.plain(key), item.ValueExpr)
			if seen[member.name] {
				l.report(key.at, diag.Errorf(diag.InvalidSpec, "%s sets %q twice", name, member.name).
					Next("remove one"))
			}
			seen[member.name] = true
			members = append(members, member)
		}
		return members, false
	}
	v := l.evaluate(name, expr)
	if v.usable() && !isMap(v.Value) {
		l.mistyped(v, "a map", name+` = { NAME = "value" }`)
		return nil, false
	}
	return l.membersOf(v), v.IsNull()
}

func (l *loader) membersOf(v value) (members []value) {
	if !v.usable() {
		return nil
	}
	for key, member := range v.Elements() {
		name := l.plain(v.part("a key of "+v.name, key))
		members = append(members, v.part(name, member))
	}
	return members
}

// oneLine converts text that cannot be empty or hold a control character.
func (l *loader) oneLine(v value) spec.Text {
	reported := len(l.diags)
	text := l.text(v)
	if v.usable() && v.Type() == cty.String && len(l.diags) == reported {
		l.reportError(v.at, spec.CheckOneLine(v.name, text.String()))
	}
	return text
}

// word converts plain text on one line.
func (l *loader) word(v value) string { return l.plainText(v, l.oneLine(v)) }

// anchored converts a path: a leading ~/ is the home, and a relative one starts at the manifest if relative is set.
// In a project both stay references, so that no entry holds a path of one machine.
func (l *loader) anchored(v value, relative bool) spec.Text {
	text := l.oneLine(v)
	if len(text) == 0 || text[0].Ref != nil || text[0].Raw {
		return text
	}
	path := text[0].Text
	base, ref := l.out.Dir, spec.ProjectDir
	switch {
	case l.Machine.Expand(path) != path:
		base, ref, path = l.Machine.Home, spec.HomeDir, path[1:]
	case !relative || spec.IsAbs(path):
		return text
	case path == ".":
		path = ""
	default:
		path = "/" + strings.TrimPrefix(path, "./")
	}
	if l.out.Scope == Project {
		return spec.Text{spec.DirRef(ref)}.Append(spec.Part{Text: path}).Append(text[1:]...)
	}
	if len(text) == 1 {
		return spec.Literal(filepath.Join(base, path))
	}
	return spec.Literal(base + filepath.FromSlash(path)).Append(text[1:]...)
}

// path converts the path of a file. In a project it starts with ~ or is relative to the project.
func (l *loader) path(v value, relative bool) string {
	text := l.anchored(v, relative)
	if len(text) > 0 && text[0].Ref != nil {
		switch text[0].Ref.Dir {
		case spec.HomeDir:
			text = spec.Literal("~").Append(text[1:]...)
		case spec.ProjectDir:
			text = spec.Literal(".").Append(text[1:]...)
		}
	}
	return l.plainText(v, text)
}

// directory converts the path of a directory. One that is absolute on another system only is kept as written.
func (l *loader) directory(v value) string {
	path := l.path(v, true)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return path
}
