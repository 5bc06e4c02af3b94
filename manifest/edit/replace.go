package edit

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/syntax"
)

// ReplaceString changes a string wherever it is written out within attributes of that name, in a top-level block and
// the blocks inside it. It reports whether there was any.
func (f *File) ReplaceString(header Header, attribute, old, replacement string) bool {
	scope := Scope{header}
	if !f.Has(scope) {
		return false
	}
	var found []span
	f.change(scope, func(s *source) error {
		block := s.block(scope)
		for _, b := range append([]*hclsyntax.Block{block}, block.Body.Blocks...) {
			if a := b.Body.Attributes[attribute]; a != nil {
				found = append(found, s.occurrences(String(old), a.Expr)...)
			}
		}
		return s.replaceAll(found, string(String(replacement)))
	})
	return len(found) > 0
}

// occurrences returns where a quoted string stands within an expression.
func (s *source) occurrences(quoted Expr, within hclsyntax.Expression) []span {
	var found []span
	syntax.Visit(within, func(n hclsyntax.Node) {
		_, isString := n.(*hclsyntax.TemplateExpr)
		if isString && s.at(spanOf(n.Range())) == string(quoted) {
			found = append(found, spanOf(n.Range()))
		}
	})
	return found
}

// ReplaceSecret makes the references to one secret in a top-level block refer to another.
func (f *File) ReplaceSecret(header Header, old, replacement *spec.Ref) {
	scope := Scope{header}
	f.change(scope, func(s *source) error {
		found := referencesTo("secret", old.Name, s.block(scope))
		return s.replaceAll(found, string(reference(replacement)))
	})
}

// ReplaceVariable changes each env.NAME in the file to a reference to that secret, whose name must be an identifier.
// It reports whether there was any.
func (f *File) ReplaceVariable(name, secret string) bool {
	var found []span
	f.changeWhole(func(s *source) error {
		found = referencesTo("env", name, s.body)
		return s.replaceAll(found, "secret."+secret)
	})
	return len(found) > 0
}

// referencesTo returns where root.NAME stands within a node.
func referencesTo(root, name string, within hclsyntax.Node) []span {
	var found []span
	syntax.Visit(within, func(node hclsyntax.Node) {
		if memberIn(node, root) == name {
			found = append(found, spanOf(node.Range()))
		}
	})
	return found
}

// memberIn returns the NAME of root.NAME or root["NAME"], or "" for any other node.
func memberIn(node hclsyntax.Node, root string) string {
	e, isTraversal := node.(*hclsyntax.ScopeTraversalExpr)
	if !isTraversal || e.Traversal.RootName() != root || len(e.Traversal) != 2 {
		return ""
	}
	switch step := e.Traversal[1].(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString()
		}
	}
	return ""
}
