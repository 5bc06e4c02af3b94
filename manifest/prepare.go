package manifest

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/text/unicode/norm"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/syntax"
)

// prepare readies parsed text for evaluation. It notes the names that are used, keeps references out of comparisons,
// and protects the spelling of literals.
func (l *loader) prepare(root hclsyntax.Node) {
	syntax.Visit(root, func(node hclsyntax.Node) {
		switch n := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			l.prepareName(n.Traversal)
		case *hclsyntax.FunctionCallExpr:
			l.callsFunctions = true
		case *hclsyntax.LiteralValueExpr:
			l.prepareNumber(n)
		case *hclsyntax.UnaryOpExpr:
			l.prepareNegation(n)
		case *hclsyntax.BinaryOpExpr:
			if n.Op == hclsyntax.OpEqual || n.Op == hclsyntax.OpNotEqual {
				comparison := *n.Op
				comparison.Impl = l.guarded("", n.Op.Impl, everyArgument)
				n.Op = &comparison
			}
		case *hclsyntax.TemplateExpr:
			l.prepareTemplate(n)
		}
	})
}

func (l *loader) prepareName(traversal hcl.Traversal) {
	root, name := splitName(traversal)
	l.usedRoots[root] = true
	if _, declared := l.env[name]; root == "env" && name != "" && !declared {
		l.env[name] = cty.StringVal(l.marker(spec.EnvRef(name)))
	}
}

func (l *loader) prepareNumber(literal *hclsyntax.LiteralValueExpr) {
	switch {
	case literal.Val.Type() != cty.Number:
	case isHuge(literal.Val):
		l.report(literal.SrcRange, hugeNumber())
		literal.Val = cty.DynamicVal
	default:
		l.rememberSpelling(literal.Val, string(l.source(literal.SrcRange)))
	}
}

// prepareNegation has -1.10 keep its spelling, which to HCL is arithmetic on 1.10.
func (l *loader) prepareNegation(negation *hclsyntax.UnaryOpExpr) {
	literal, isLiteral := negation.Val.(*hclsyntax.LiteralValueExpr)
	if !isLiteral || negation.Op != hclsyntax.OpNegate || literal.Val.Type() != cty.Number || isHuge(literal.Val) {
		return
	}
	negative := literal.Val.Negate()
	l.rememberSpelling(negative, "-"+string(l.source(literal.SrcRange)))
	constant := *negation.Op
	constant.Impl = function.New(&function.Spec{
		Params: negation.Op.Impl.Params(),
		Type:   function.StaticReturnType(cty.Number),
		Impl:   func([]cty.Value, cty.Type) (cty.Value, error) { return negative, nil },
	})
	negation.Op = &constant
}

func (l *loader) prepareTemplate(template *hclsyntax.TemplateExpr) {
	quoted := bytes.HasPrefix(l.source(template.SrcRange), []byte(`"`))
	for i, part := range template.Parts {
		literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		if isLiteral && literal.Val.Type() == cty.String {
			afterDirectory := i > 0 && isDirectory(template.Parts[i-1])
			l.prepareString(literal, quoted, afterDirectory)
		}
	}
}

// prepareString reports a literal that cannot be what was meant, and keeps one from being normalised.
func (l *loader) prepareString(literal *hclsyntax.LiteralValueExpr, quoted, afterDirectory bool) {
	at, source, value := literal.SrcRange, l.source(literal.SrcRange), literal.Val.AsString()
	switch {
	case strings.Contains(value, markerEdge):
		l.report(at, diag.Errorf(diag.InvalidSpec, "a string holds a NUL, which no program can be given").
			Next("remove it"))
		literal.Val = cty.StringVal("?")
	case quoted && (strings.Contains(value, "”, “") || strings.Contains(value, "”,“")):
		l.report(at, diag.Errorf(diag.ManifestInvalid, "curly quotes join two strings into one").Next(curlyQuotesHint))
	case value == string(source):
	case quoted && isMisreadPath(source, afterDirectory):
		l.report(at, diag.Errorf(diag.ManifestInvalid, `a single backslash in this path reads as \t, \n or \r`).
			Next(spec.BackslashHint))
	default:
		written := unnormalised(source, quoted)
		if written != value && norm.NFC.String(written) == value {
			literal.Val = l.exact(written)
		}
	}
}

// unnormalised returns a literal's text as it was before the parser normalised it.
func unnormalised(source []byte, quoted bool) string {
	text := strings.ReplaceAll(strings.ReplaceAll(string(source), "$${", "${"), "%%{", "%{")
	if unquoted, err := strconv.Unquote(`"` + text + `"`); quoted && err == nil {
		return unquoted
	}
	return text
}

// isMisreadPath reports whether a literal is a Windows path whose single backslashes happen to be valid escapes.
func isMisreadPath(source []byte, afterDirectory bool) bool {
	before, after, _ := strings.Cut(strings.ReplaceAll(string(source), `\\`, "/"), `\`)
	if len(after) < 2 || !strings.ContainsRune("tnr", rune(after[0])) {
		return false
	}
	head := before[strings.LastIndexByte(before, '=')+1:]
	switch head {
	case ".", "..", "~":
		return true
	case "":
		return afterDirectory
	}
	hasDrive := len(head) >= 2 && head[1] == ':' && unicode.IsLetter(rune(head[0])) &&
		(len(head) == 2 || head[2] == '/')
	return hasDrive || bytes.HasPrefix(source, []byte(`\\`))
}

func isDirectory(expr hclsyntax.Expression) bool {
	switch spec.Dir(hcl.ExprAsKeyword(expr)) {
	case spec.HomeDir, spec.ProjectDir, spec.WorkspaceDir:
		return true
	}
	return false
}

// splitName splits var.x or var["x"] into its two names.
func splitName(t hcl.Traversal) (root, name string) {
	if len(t) > 1 {
		switch step := t[1].(type) {
		case hcl.TraverseAttr:
			name = step.Name
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				name = step.Key.AsString()
			}
		}
	}
	return t.RootName(), name
}
