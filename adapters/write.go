package adapters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

const (
	authorization = "Authorization"
	bearer        = "Bearer "
)

// writer spells one server in a client's own keys, and gathers what keeps the entry from being exact.
type writer struct {
	dialect *Dialect
	// rawRule, unless nil, judges the raw text that is written.
	rawRule *rawRule
	// secrets are the inline values that the server's texts may hold.
	secrets []string

	entry  tree.Value
	fields []Field
	gaps   []gap
	// notes say what was left out or rounded without harm to the server. Each completes "CLIENT ...".
	notes []string
	// secretStrings are the strings of the entry in which one of the secrets stands.
	secretStrings []string
}

func (w *writer) write(name string, s *spec.Server) {
	d := w.dialect
	w.entry = tree.MapOf(make([]tree.Member, 0, 4)...)
	w.fields = []Field{Connection}
	state := tree.Boolean(s.Disabled() == d.Switch.Off)
	if d.Switch.Always || d.Switch.Required {
		w.put(d.Switch.Key, state)
	}
	w.transport(s.Transport)
	w.put(d.Keys.Name, tree.Str(name))
	if s.Transport == spec.Stdio {
		w.command(s)
		w.env(s.Env)
		w.cwd(s.Cwd)
	} else {
		w.remote(s)
	}
	if d.Validation.Cannot != nil {
		if what := d.Validation.Cannot(*s); what != "" {
			w.lack(routeFor(s.Transport), what)
		}
	}
	if d.Validation.Caveat != nil {
		if what := d.Validation.Caveat(*s); what != "" {
			w.note("%s", what)
		}
	}
	if variables := d.ignoredDefaults(s); variables != nil {
		w.note("takes a default only while %s is unset, and not while it is empty", variables[0])
	}
	if d.Switch.Key != "" && s.Switch != spec.LeftToClient {
		w.own(FieldEnabled, Key{d.Switch.Key}, state)
	}
	w.timeouts(s)
	w.filter(s.AllowTools, s.DenyTools)
	w.oauth(s.OAuth)
}

// put adds a key that the entry does not have yet, if the client has such a key.
func (w *writer) put(key string, v tree.Value) {
	if key != "" {
		w.entry.Members = append(w.entry.Members, tree.Member{Key: key, Value: v})
	}
}

func (w *writer) putUnlessEmpty(key string, v tree.Value) {
	if len(v.Items) > 0 || len(v.Members) > 0 {
		w.put(key, v)
	}
}

// own sets an optional field, which the manifest then owns.
func (w *writer) own(field Field, key Key, v tree.Value) {
	w.entry = w.entry.With(key, v)
	w.fields = append(w.fields, field)
}

// lack records a thing that the client cannot do, and that route can.
func (w *writer) lack(route Route, what string) {
	w.gaps = append(w.gaps, gap{code: diag.UnsupportedField, what: what, route: route})
}

func (w *writer) note(format string, args ...any) {
	w.notes = append(w.notes, fmt.Sprintf(format, args...))
}

// text spells one string of the entry, and records a gap if the client would not deliver it exactly.
func (w *writer) text(attribute spec.Attribute, text spec.Text) tree.Value {
	x := &w.dialect.Expansion
	quoted, quotable := text, true
	if attribute == spec.Command || attribute == spec.Args {
		quoted, quotable = w.dialect.Process.Shell.quote(text)
	}
	spelled, exact := x.spell(attribute, quoted)
	if !exact || !quotable {
		w.lackText(attribute, text)
	}
	if w.rawRule != nil {
		w.gaps = append(w.gaps, w.rawRule.judge(attribute, text)...)
	}
	if holdsSecret(text, w.secrets) {
		w.secretStrings = append(w.secretStrings, spelled)
	}
	return tree.Str(spelled)
}

func (w *writer) lackText(attribute spec.Attribute, text spec.Text) {
	what := fmt.Sprintf("would alter text in %s", attribute)
	for _, part := range text {
		if part.Ref != nil && !w.dialect.Expansion.resolves(attribute, part.Ref) {
			what = fmt.Sprintf("cannot resolve %s in %s", part.Ref, attribute)
		}
	}
	if slices.Contains(RemoteAttributes, attribute) {
		w.lack(Bridge, what)
	} else {
		w.lack(Exec, what)
	}
}

// alters reports whether the client would expand any of these words, which are written as they are.
func (w *writer) alters(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return !w.dialect.Expansion.parse("", word).Equal(spec.Literal(word))
	})
}

func (w *writer) transport(transport spec.Transport) {
	kind, speaks := w.dialect.kindOf(transport)
	if !speaks {
		what := "does not speak " + string(transport)
		w.gaps = append(w.gaps, gap{code: diag.UnsupportedTransport, what: what, route: Bridge})
	}
	w.put(kind.Key, tree.Str(kind.Value))
}

func (w *writer) command(s *spec.Server) {
	d := w.dialect
	command := w.text(spec.Command, s.Command)
	args := make([]tree.Value, len(s.Args))
	for i, arg := range s.Args {
		args[i] = w.text(spec.Args, arg)
	}
	switch {
	case d.Keys.CommandIsList:
		w.put(d.Keys.command(), tree.ListOf(slices.Insert(args, 0, command)...))
		return
	case d.Process.Splits == SplitsUnlessList && !isShellWord(command.Text):
		command = tree.ListOf(command)
	case d.Process.Splits == SplitsWithoutArgs && len(args) == 0 && !s.Command[0].Raw:
		if strings.ContainsAny(command.Text, " \t\"'") {
			w.lack(Exec, "splits a command that has no args at its spaces")
		}
	}
	w.put(d.Keys.command(), command)
	if len(args) > 0 || d.Validation.NeedsArgs {
		w.put(d.Keys.args(), tree.ListOf(args...))
	}
}

func (w *writer) env(variables spec.Pairs) {
	d := w.dialect
	values, forwarded := tree.MapOf(), tree.ListOf()
	for _, variable := range variables {
		if d.forwardsByName(variable) {
			forwarded.Items = append(forwarded.Items, tree.Str(variable.Name))
		} else {
			value := w.text(spec.Env, variable.Value)
			values.Members = append(values.Members, tree.Member{Key: variable.Name, Value: value})
		}
		if !d.Process.sets(variable) {
			w.lack(Exec, "will not set "+variable.Name)
		}
	}
	w.putUnlessEmpty(d.Keys.env(), values)
	w.putUnlessEmpty(d.Keys.Forward, forwarded)
}

// forwardsByName reports whether a variable can stand in the list under Keys.Forward.
func (d *Dialect) forwardsByName(variable spec.Pair) bool {
	if d.Keys.Forward == "" || variableOf(variable.Value) != variable.Name {
		return false
	}
	return !d.Expansion.Declared || variable.Name == strings.ToUpper(variable.Name)
}

// sets reports whether the client would give the server a variable that the entry sets.
func (p *Process) sets(variable spec.Pair) bool {
	return !p.drops(variable.Name) && (len(variable.Value) > 0 || !p.DropsEmpty)
}

func (p *Process) drops(name string) bool {
	return len(p.Drops) > 0 && spec.Covers(p.Drops, strings.ToUpper(name))
}

func (w *writer) cwd(cwd spec.Text) {
	if len(cwd) == 0 {
		return
	}
	if w.dialect.Keys.Cwd == "" {
		w.lack(Exec, "has no cwd")
		return
	}
	w.put(w.dialect.Keys.Cwd, w.text(spec.Cwd, cwd))
}

func (w *writer) remote(s *spec.Server) {
	d := w.dialect
	for _, url := range d.Keys.urls() {
		if url.Means == "" || url.Means == s.Transport {
			w.put(url.Key, w.text(spec.URL, s.URL))
			break
		}
	}
	w.headers(s.Headers)
	if d.Expansion.Declared {
		w.putUnlessEmpty(d.Keys.Forward, tree.Strs(argv.Variables(*s)))
	}
	if d.Validation.NeedsCommand {
		w.put(d.Keys.command(), tree.Str(""))
		w.put(d.Keys.args(), tree.ListOf())
	}
}

func (w *writer) headers(headers spec.Pairs) {
	keys := &w.dialect.Keys
	values, variables := tree.MapOf(), tree.MapOf()
	for _, header := range headers {
		token, variable := BearerVariable(header), variableOf(header.Value)
		switch {
		case keys.Bearer != "" && token != "":
			w.put(keys.Bearer, tree.Str(token))
		case keys.HeaderVars != "" && variable != "":
			variables.Members = append(variables.Members, tree.Member{Key: header.Name, Value: tree.Str(variable)})
		default:
			value := w.text(spec.Headers, header.Value)
			values.Members = append(values.Members, tree.Member{Key: header.Name, Value: value})
		}
	}
	if len(values.Members) > 0 {
		w.entry = w.entry.With(keys.headers(), values)
	}
	w.putUnlessEmpty(keys.HeaderVars, variables)
}

// BearerVariable returns the variable of a header "Authorization: Bearer VARIABLE", and "" for any other header.
func BearerVariable(header spec.Pair) string {
	value := header.Value
	if len(value) != 2 || value[0] != (spec.Part{Text: bearer}) || !strings.EqualFold(header.Name, authorization) {
		return ""
	}
	return variableOf(value[1:])
}
