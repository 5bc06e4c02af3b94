package edit

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Path spells a text where a leading ~/ is the home.
func (st Style) Path(t spec.Text) Expr {
	if path, plain := t.Plain(); plain && st.Machine.Home != "" {
		if short := st.Machine.Abbreviate(path); st.Machine.Expand(short) == path {
			return String(short)
		}
	}
	return st.Text(t)
}

// Texts spells each text.
func (st Style) Texts(texts []spec.Text) []Expr {
	exprs := make([]Expr, len(texts))
	for i, t := range texts {
		exprs[i] = st.Text(t)
	}
	return exprs
}

// Text spells a string with its references.
func (st Style) Text(t spec.Text) Expr {
	var pieces []piece
	for _, p := range t {
		switch {
		case p.Ref != nil:
			pieces = append(pieces, piece{code: reference(p.Ref)})
		case p.Raw:
			pieces = append(pieces, piece{code: "raw(" + template(st.withHome(p.Text)) + ")"})
		default:
			pieces = append(pieces, st.withHome(p.Text)...)
		}
	}
	return template(pieces)
}

// Value spells a value of a client's file.
func (st Style) Value(v tree.Value) Expr {
	switch v.Kind {
	case tree.Absent:
		return ""
	case tree.Null:
		return Null
	case tree.Bool, tree.Number:
		return Expr(v.Text)
	case tree.List:
		items := make([]Expr, len(v.Items))
		for i, item := range v.Items {
			items[i] = st.Value(item)
		}
		return listOf(items)
	case tree.Map:
		members := make([]Attribute, len(v.Members))
		for i, m := range v.Members {
			members[i] = Attribute{Name: m.Key, Value: st.Value(m.Value)}
		}
		return Object(members)
	default:
		return st.Text(spec.Literal(v.Text))
	}
}

// pairs spells variables or headers, and is no value if there are none.
func (st Style) pairs(pairs spec.Pairs) Expr {
	if len(pairs) == 0 {
		return ""
	}
	members := make([]Attribute, len(pairs))
	for i, p := range pairs {
		members[i] = Attribute{Name: p.Name, Value: st.Text(p.Value)}
	}
	return Object(members)
}

// piece is literal text or an expression.
type piece struct {
	text string
	code Expr
}

func template(pieces []piece) Expr {
	if len(pieces) == 1 && pieces[0].code != "" {
		return pieces[0].code
	}
	var b strings.Builder
	for i, p := range pieces {
		if p.code != "" {
			b.WriteString("${" + string(p.code) + "}")
		}
		b.WriteString(escape(p.text, i+1 < len(pieces)))
	}
	return Expr(`"` + b.String() + `"`)
}

// withHome splits text wherever a path starts with the home.
func (st Style) withHome(text string) []piece {
	var pieces []piece
	for _, part := range spec.Literal(text).WithDir(spec.HomeDir, st.Machine.Home) {
		if part.Ref != nil {
			pieces = append(pieces, piece{code: reference(part.Ref)})
		} else {
			pieces = append(pieces, piece{text: part.Text})
		}
	}
	return pieces
}

func reference(s *spec.Ref) Expr {
	root, _, _ := strings.Cut(s.String(), ".")
	if name := cmp.Or(s.Name, s.Env); name != "" && !hclsyntax.ValidIdentifier(name) {
		return Expr(root) + "[" + String(name) + "]"
	}
	return Expr(s.String())
}

func optionalText(text spec.Text) Expr {
	if len(text) == 0 {
		return ""
	}
	return Style{}.Text(text)
}

func optional(s string) Expr {
	if s == "" {
		return ""
	}
	return String(s)
}
