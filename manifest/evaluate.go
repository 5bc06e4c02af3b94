package manifest

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// value is an evaluated expression. It is unknown after an error, which has then been reported.
type value struct {
	cty.Value
	// name is what messages call it.
	name string
	at   hcl.Range
}

// usable reports whether there is something to convert.
func (v value) usable() bool { return v.IsWhollyKnown() && !v.IsNull() }

func isMap(v cty.Value) bool { return v.Type().IsObjectType() || v.Type().IsMapType() }

// isPresent reports whether a value can be looked into. Its items may yet be unknown.
func isPresent(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

func isString(v cty.Value) bool { return v.Type() == cty.String && isPresent(v) }

// part returns an item or a member of v, which has no place of its own.
func (v value) part(name string, part cty.Value) value {
	return value{Value: part, name: name, at: v.at}
}

// attribute evaluates an attribute of body. It is null when left out.
func (l *loader) attribute(body *hclsyntax.Body, name string) value {
	if attr := body.Attributes[name]; attr != nil {
		return l.evaluate(name, attr.Expr)
	}
	return value{Value: cty.NullVal(cty.DynamicPseudoType), name: name, at: body.SrcRange}
}

func (l *loader) evaluate(name string, expr hclsyntax.Expression) value {
	v := value{name: name, at: expr.Range()}
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		// Most of a manifest is such strings, which need no meter.
		v.Value = template.Parts[0].(*hclsyntax.LiteralValueExpr).Val
	} else if keyword := keyName(expr); keyword != "" {
		v.Value = cty.StringVal(keyword)
	} else {
		v.Value = l.evaluateIn(l.ctx, expr)
	}
	return v
}

// keyName returns the key of an object that is written as a bare name, and otherwise "".
func keyName(expr hclsyntax.Expression) string {
	if key, isKey := expr.(*hclsyntax.ObjectConsKeyExpr); isKey && !key.ForceNonLiteral {
		return hcl.ExprAsKeyword(key.Wrapped)
	}
	return ""
}

func (l *loader) evaluateIn(ctx *hcl.EvalContext, expr hclsyntax.Expression) cty.Value {
	v, faults := l.metered(expr, passedOn).Value(ctx)
	if faults.HasErrors() {
		l.reportEvaluation(expr, faults)
		return cty.DynamicVal
	}
	return v
}

// maxFaultsPerExpression keeps a loop from repeating its error without end.
const maxFaultsPerExpression = 20

func (l *loader) reportEvaluation(expr hclsyntax.Expression, faults hcl.Diagnostics) {
	for _, fault := range faults[:min(len(faults), maxFaultsPerExpression)] {
		at, problem := expr.Range(), fromHCL(fault)
		if fault.Subject != nil {
			at = *fault.Subject
		}
		for _, traversal := range expr.Variables() {
			if traversal.SourceRange().Overlaps(at) {
				problem = l.explainName(traversal, problem)
			}
		}
		l.report(at, problem)
	}
}

// explainName improves on HCL's message where a name is not declared.
func (l *loader) explainName(traversal hcl.Traversal, problem diag.Diagnostic) diag.Diagnostic {
	root, name := splitName(traversal)
	_, isBuiltIn := l.ctx.Variables[root]
	switch {
	case root == "secret" && l.out.Secrets[name] == nil:
		return l.notDeclared(traversal, slices.Collect(maps.Keys(l.out.Secrets)))
	case l.bindings[root] != nil && l.bindings[root][name] == nil:
		return l.notDeclared(traversal, slices.Collect(maps.Keys(l.bindings[root])))
	case isBuiltIn || l.bindings[root] != nil:
		return problem
	case !strings.Contains(l.excerpt(traversal.SourceRange()), root):
		// The name was masked, so it is a credential that lacks its quotes.
		return diag.Errorf(diag.ManifestInvalid, "a value is not in quotes").
			Next("put text in double quotes, and refer to a credential as env.NAME")
	case root == strings.ToUpper(root):
		return problem.Next("write ${env.%[1]s} for the environment variable, or $${%[1]s} for that very text", root)
	case root == "workspaceFolder":
		return problem.Next("write ${workspace} for the folder that the client has open")
	default:
		otherwise := `put text in double quotes, or write raw("$${` + root + `}") for the client to expand`
		return problem.Next("%s", diag.Suggest(root, sortedKeys(l.ctx.Variables), otherwise))
	}
}

func (l *loader) notDeclared(traversal hcl.Traversal, declared []string) diag.Diagnostic {
	root, name := splitName(traversal)
	// The search for a similar name is charged for, since thousands of errors might each start one.
	l.budget.charge(int64(len(declared)) * valueCost * valueCost)
	slices.Sort(declared)
	return diag.Errorf(diag.ManifestInvalid, "%s.%s is not declared", root, name).
		Next("%s", diag.Suggest(name, declared, "declare it, or remove the reference"))
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
