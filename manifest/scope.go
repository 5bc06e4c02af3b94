package manifest

import (
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/syntax"
)

// binding is a variable or a local. It is evaluated when first needed, so order does not matter.
type binding struct {
	at            hcl.Range
	evaluate      func() cty.Value
	value         cty.Value
	started, done bool
}

var variableSchema = schema{what: "a variable", attributes: []string{"default", "description", "type"}}

// declareBuiltins starts the evaluation context. What is costly is made only if the manifest uses it.
func (l *loader) declareBuiltins() {
	names := map[string]cty.Value{
		"os":           cty.StringVal(l.Machine.OS),
		"arch":         cty.StringVal(l.Machine.Arch),
		"home":         l.exact(l.Machine.Home),
		"manifest_dir": l.exact(l.out.Dir),
		"workspace":    cty.StringVal(l.marker(spec.DirRef(spec.WorkspaceDir))),
		"env":          cty.ObjectVal(l.env),
	}
	if l.out.Scope == Project {
		names["home"] = cty.StringVal(l.marker(spec.DirRef(spec.HomeDir)))
		names["manifest_dir"] = cty.StringVal(l.marker(spec.DirRef(spec.ProjectDir)))
	}
	if l.usedRoots["hostname"] {
		hostname, _ := os.Hostname() // an unknown name matches no condition
		names["hostname"] = cty.StringVal(hostname)
	}
	if l.usedRoots["installed"] {
		names["installed"] = stringList(l.Catalog.Installed())
	}
	l.ctx = &hcl.EvalContext{Variables: names}
	if l.callsFunctions {
		l.ctx.Functions = l.functions()
	}
}

func stringList(texts []string) cty.Value {
	if len(texts) == 0 {
		return cty.ListValEmpty(cty.String)
	}
	items := make([]cty.Value, len(texts))
	for i, text := range texts {
		items[i] = cty.StringVal(text)
	}
	return cty.ListVal(items)
}

// declareBindings evaluates every variable and local.
func (l *loader) declareBindings(blocks hclsyntax.Blocks) {
	l.bindings = map[string]map[string]*binding{"var": {}, "local": {}}
	variables := map[string]hcl.Range{}
	for _, b := range blocks {
		if b.Type == "variable" && l.unique(variables, b.Labels[0], b) {
			l.check(b.Body, variableSchema)
			evaluate := func() cty.Value { return l.variable(b) }
			l.bindings["var"][b.Labels[0]] = &binding{at: b.DefRange(), evaluate: evaluate}
		}
		if b.Type == "locals" {
			l.declareLocals(b.Body)
		}
	}
	for _, name := range sortedKeys(l.Vars) {
		if l.bindings["var"][name] == nil {
			hint := diag.Suggest(name, sortedKeys(l.bindings["var"]), "add a variable block for it")
			problem := diag.Errorf(diag.ManifestInvalid, "--var sets %q, which the manifest does not declare", name)
			l.diags = append(l.diags, problem.In(l.out.Path).Next("%s", hint))
		}
	}
	for _, root := range []string{"var", "local"} {
		values := map[string]cty.Value{}
		for _, name := range sortedKeys(l.bindings[root]) {
			values[name] = l.resolve(l.bindings[root][name])
		}
		l.ctx.Variables[root] = cty.ObjectVal(values)
	}
}

func (l *loader) declareLocals(body *hclsyntax.Body) {
	l.checkBlocks(body, schema{what: "locals"})
	for name, attr := range body.Attributes {
		first := l.bindings["local"][name]
		if first != nil && first.at.Filename == attr.NameRange.Filename {
			const format = "local.%s is set twice; the first is at %s"
			problem := diag.Errorf(diag.ManifestInvalid, format, name, place(first.at))
			l.report(attr.NameRange, problem.Next("remove one"))
		}
		evaluate := func() cty.Value {
			v := l.dependent(attr.Expr)
			l.notePrivateIn(name, v, fromManifest)
			return v
		}
		l.bindings["local"][name] = &binding{at: attr.NameRange, evaluate: evaluate}
	}
}

// maxChain bounds how many variables and locals may wait for one another, and so the depth of the recursion.
const maxChain = 1000

func (l *loader) resolve(b *binding) cty.Value {
	switch {
	case b.done:
	case b.started:
		l.report(b.at, diag.Errorf(diag.ManifestInvalid, "this value depends on itself").Next("break the cycle"))
		return cty.DynamicVal
	case l.chain >= maxChain:
		l.report(b.at, diag.Errorf(diag.ManifestInvalid, "more locals depend on one another than the limit of 1,000").
			Next("shorten the chain"))
		return cty.DynamicVal
	default:
		b.started = true
		l.chain++
		b.value = b.evaluate()
		l.chain--
		b.done = true
	}
	return b.value
}

// dependent evaluates an expression after the variables and locals that it uses.
func (l *loader) dependent(expr hclsyntax.Expression) cty.Value {
	used := map[string]map[string]cty.Value{"var": {}, "local": {}}
	for _, traversal := range expr.Variables() {
		root, name := splitName(traversal)
		if b := l.bindings[root][name]; b != nil {
			used[root][name] = l.resolve(b)
		}
	}
	ctx := l.ctx.NewChild()
	ctx.Variables = map[string]cty.Value{"var": cty.ObjectVal(used["var"]), "local": cty.ObjectVal(used["local"])}
	return l.evaluateIn(ctx, expr)
}

// variable takes --var, else MCPSW_VAR_name, else the default.
func (l *loader) variable(b *hclsyntax.Block) cty.Value {
	name := b.Labels[0]
	want := l.declaredType(b.Body)
	given, isGiven := l.Vars[name]
	if !isGiven {
		given = l.Machine.Getenv("MCPSW_VAR_" + name)
		isGiven = given != ""
	}
	fallback := cty.DynamicVal
	if attr := b.Body.Attributes["default"]; attr != nil {
		fallback = l.dependent(attr.Expr)
	} else if !isGiven {
		l.report(b.DefRange(), diag.Errorf(diag.ManifestInvalid, "variable %q has no value", name).
			Next("give it a default, pass --var %[1]s=VALUE, or set MCPSW_VAR_%[1]s", name))
	}
	if !isGiven {
		l.notePrivateIn(name, fallback, fromManifest)
		return l.convertVariable(b, fallback, want)
	}

	if want == cty.DynamicPseudoType {
		want = typeLike(fallback)
	}
	v := l.parseGiven(b, given, want)
	l.notePrivateIn(name, v, fromOutside)
	return l.convertVariable(b, v, want)
}

func (l *loader) declaredType(body *hclsyntax.Body) cty.Type {
	attr := body.Attributes["type"]
	if attr == nil {
		return cty.DynamicPseudoType
	}
	declared, faults := typeexpr.TypeConstraint(attr.Expr)
	l.reportEvaluation(attr.Expr, faults)
	return declared
}

// typeLike returns the type that a given value is read as, where only the default tells.
func typeLike(fallback cty.Value) cty.Type {
	switch t := fallback.Type(); {
	case t.IsTupleType():
		return cty.List(cty.String)
	case t.IsObjectType():
		return cty.Map(cty.String)
	default:
		return t
	}
}

// parseGiven reads the text that was given for a variable. What does not parse stays text, for the conversion
// to refuse.
func (l *loader) parseGiven(b *hclsyntax.Block, given string, want cty.Type) cty.Value {
	text := l.exact(given)
	switch {
	case want == cty.Number:
		if isHugeNumberText(text) {
			l.report(b.DefRange(), hugeNumber())
			return cty.DynamicVal
		}
		if number, err := cty.ParseNumberVal(given); err == nil {
			l.rememberSpelling(number, given)
			return number
		}
	case !want.IsPrimitiveType() && want != cty.DynamicPseudoType && strings.ContainsAny(given, "[{"):
		origin := "--var " + b.Labels[0]
		l.files[origin] = []byte("value = " + given)
		body, faults := syntax.Parse(l.files[origin], origin)
		if faults.HasErrors() {
			return text
		}
		l.prepare(body)
		if parsed, faults := l.metered(body.Attributes["value"].Expr, passedOn).Value(nil); !faults.HasErrors() {
			return parsed
		}
	}
	return text
}

func (l *loader) convertVariable(b *hclsyntax.Block, v cty.Value, want cty.Type) cty.Value {
	if want == cty.DynamicPseudoType {
		return v
	}
	if !l.admit(b.DefRange(), v, converted) {
		return cty.DynamicVal
	}
	if roleOf(want) == madeText {
		v = l.spellNumbers(v)
	}
	result, err := convert.Convert(v, want)
	if err != nil {
		problem := diag.Errorf(diag.ManifestInvalid, "the value of variable %q does not fit: %v", b.Labels[0], err)
		l.report(b.DefRange(), problem.Next("give a %s, written as in the manifest", want.FriendlyNameForConstraint()))
		return cty.DynamicVal
	}
	if problem := l.lostSpelling(l.spelledIn(v), result); problem != nil {
		l.report(b.DefRange(), *problem)
	}
	if want == cty.Number && isString(v) && !isHuge(result) {
		l.rememberSpelling(result, v.AsString())
	}
	return result
}
