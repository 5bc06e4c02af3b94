package edit

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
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
		block, _ := s.descend(scope)
		for _, b := range append([]*hclsyntax.Block{block}, block.Body.Blocks...) {
			if a := b.Body.Attributes[attribute]; a != nil {
				_ = hclsyntax.VisitAll(a.Expr, func(n hclsyntax.Node) hcl.Diagnostics { // the visitor reports nothing
					if _, quoted := n.(*hclsyntax.TemplateExpr); quoted && s.at(spanOf(n.Range())) == string(String(old)) {
						found = append(found, spanOf(n.Range()))
					}
					return nil
				})
			}
		}
		slices.SortFunc(found, func(a, b span) int { return b.start - a.start })
		for _, at := range found {
			if err := s.replace(at, string(String(replacement))); err != nil {
				return err
			}
		}
		return nil
	})
	return len(found) > 0
}
