package edit

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Node is an expression in a file. The zero Node is one that is not there.
type Node struct {
	text string
	expr hclsyntax.Expression
}

// Exists reports whether the expression is there.
func (n Node) Exists() bool { return n.expr != nil }

// Source returns the expression as it is written.
func (n Node) Source() Expr {
	if !n.Exists() {
		return ""
	}
	return Expr(n.text[n.expr.Range().Start.Byte:n.expr.Range().End.Byte])
}

// Literal reports whether the value says all there is to say about the expression: it is missing or is written out,
// with no variable, condition or function in it but references, home and raw.
func (n Node) Literal() bool {
	plain := func(e hclsyntax.Expression) bool { return Node{n.text, e}.Literal() }
	all := func(exprs []hclsyntax.Expression) bool {
		return !slices.ContainsFunc(exprs, func(e hclsyntax.Expression) bool { return !plain(e) })
	}
	switch e := n.expr.(type) {
	case nil, *hclsyntax.LiteralValueExpr:
		return true
	case *hclsyntax.UnaryOpExpr:
		return plain(e.Val)
	case *hclsyntax.ScopeTraversalExpr:
		return slices.Contains([]string{"home", "env", "secret"}, e.Traversal.RootName())
	case *hclsyntax.TemplateWrapExpr:
		return plain(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return all(e.Parts)
	case *hclsyntax.TupleConsExpr:
		return all(e.Exprs)
	case *hclsyntax.FunctionCallExpr:
		return e.Name == "raw" && all(e.Args)
	case *hclsyntax.ObjectConsExpr:
		return !slices.ContainsFunc(e.Items, func(item hclsyntax.ObjectConsItem) bool { return !plain(item.ValueExpr) })
	}
	return false
}

// Items returns the items of a list that is written out in brackets.
func (n Node) Items() ([]Node, bool) {
	list, ok := n.expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil, false
	}
	items := make([]Node, len(list.Exprs))
	for i, e := range list.Exprs {
		items[i] = Node{n.text, e}
	}
	return items, true
}

// key returns a member of an object. Where the object is computed, the computation stands for each of its members.
func (n Node) key(name string) Node {
	object, ok := n.expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		if _, null := n.expr.(*hclsyntax.LiteralValueExpr); null {
			return Node{}
		}
		return n
	}
	for _, item := range slices.Backward(object.Items) {
		if keyName(item) == name {
			return Node{n.text, item.ValueExpr}
		}
	}
	return Node{}
}

func keyName(item hclsyntax.ObjectConsItem) string {
	if name, problems := item.KeyExpr.Value(nil); !problems.HasErrors() && name.Type() == cty.String {
		return name.AsString()
	}
	return ""
}
