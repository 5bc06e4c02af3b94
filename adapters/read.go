package adapters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Read interprets an entry as the client would. It never fails: see Entry.Fault.
func (d *Dialect) Read(value tree.Value) *Entry {
	e := &Entry{Value: value, dialect: d}
	if value.Kind != tree.Map {
		e.refuse(fieldTransport, "it is not a map")
		return e
	}
	connection := value
	if d.isNested(value) {
		connection = value.Get(d.Keys.Nested)
	}
	e.readConnection(connection)
	if d.Validation.StrictKeys {
		e.refuseForeignKeys()
	}
	e.readSwitch()
	e.readTimeouts()
	e.readFilter()
	e.readOAuth()
	return e
}

func (d *Dialect) isNested(entry tree.Value) bool {
	return d.Keys.Nested != "" && entry.Get(d.Keys.Nested).Kind == tree.Map
}

// foreignKeys lists the keys that only the other kind of transport has.
func (d *Dialect) foreignKeys(transport spec.Transport) []Key {
	k := &d.Keys
	if transport == spec.Stdio {
		return slices.Concat([]Key{{"url"}, k.headers()}, paths(k.Bearer, k.HeaderVars), paths(k.RemoteOnly...))
	}
	return paths(k.command(), k.args(), k.env(), k.Forward, k.cwd())
}

func (e *Entry) refuseForeignKeys() {
	for _, key := range e.dialect.foreignKeys(e.server.Transport) {
		if e.Value.Get(key...).Exists() {
			e.refuse(fieldTransport, "%s does not go with its transport", strings.Join(key, "."))
		}
	}
}

func (e *Entry) refuse(field Field, format string, args ...any) {
	e.faults = append(e.faults, fault{field: field, reason: fmt.Sprintf(format, args...)})
}

func (e *Entry) readConnection(v tree.Value) {
	var address tree.Value
	var implied spec.Transport
	for _, url := range e.dialect.Keys.urls() {
		if found := v.Get(url.Key); found.Exists() {
			address, implied = found, url.Means
		}
	}
	e.server.Transport = cmp.Or(implied, e.declaredTransport(v))
	if e.server.Transport == "" {
		e.server.Transport = e.undeclaredTransport(address.Exists())
	}
	if e.server.Transport == spec.Stdio {
		e.readCommand(v)
		e.readEnv(v)
		e.server.Cwd = e.text(fieldCwd, spec.Cwd, v.Get(e.dialect.Keys.cwd()))
	} else {
		e.readRemote(v, address)
	}
}

// declaredTransport returns the transport that the entry names, or "".
func (e *Entry) declaredTransport(v tree.Value) spec.Transport {
	// The first key that declares kinds is the client's own, and must be right. Any other is only a fallback.
	own := ""
	for _, kind := range e.dialect.Kinds {
		own = cmp.Or(own, kind.Key)
		found := v.Get(kind.Key)
		counts := kind.Key == own || !v.Get(own).Exists()
		if found.Exists() && found.Text == kind.Value && counts {
			return kind.Means
		}
	}
	if !v.Get(own).Exists() {
		return ""
	}
	e.refuse(fieldTransport, "its %s is not one that the client knows", own)
	meant, _ := spec.ParseTransport(v.Get(own).Text)
	return meant
}

func (e *Entry) undeclaredTransport(hasURL bool) spec.Transport {
	switch {
	case hasURL && e.dialect.Bare != "":
		return e.dialect.Bare
	case hasURL:
		e.refuse(fieldTransport, "it has a URL and names no transport")
		return spec.HTTP
	case e.dialect.Validation.NeedsKind:
		e.refuse(fieldTransport, "it names no transport")
	}
	return spec.Stdio
}

func (e *Entry) readCommand(v tree.Value) {
	d, s := e.dialect, &e.server
	command, args := d.commandAndArgs(v)
	s.Command = e.text(fieldCommand, spec.Command, command)
	if len(s.Command) == 0 {
		e.refuse(fieldCommand, "it has neither a command nor a URL")
	}
	e.expect(fieldCommand, "args", args, tree.List)
	if d.Validation.NeedsArgs && !args.Exists() {
		e.refuse(fieldCommand, "it has no args")
	}
	s.Args = make([]spec.Text, len(args.Items))
	for i, arg := range args.Items {
		s.Args[i] = e.text(fieldCommand, spec.Args, arg)
	}
	s.Command, s.Args = d.Process.Shell.unquote(s.Command, s.Args)
	s.Command, s.Args = unwrapShim(s.Command, s.Args)
}

// commandAndArgs separates the program from its arguments, wherever the client has them in one value.
func (d *Dialect) commandAndArgs(v tree.Value) (command, args tree.Value) {
	command, args = v.Get(d.Keys.command()), v.Get(d.Keys.args())
	var words []tree.Value
	switch {
	case d.Keys.OrText && command.Kind == tree.String:
		return command, args
	case d.Keys.CommandIsList && len(command.Items) == 0:
		return tree.Value{}, command
	case d.Keys.CommandIsList:
		words = command.Items
	case d.Process.Splits == SplitsUnlessList && len(command.Items) > 0:
		words = slices.Concat(command.Items, args.Items)
	case d.Process.Splits == SplitsUnlessList:
		if split, ok := splitWords(command.Text); ok && len(split) > 0 {
			words = slices.Concat(tree.Strs(split).Items, args.Items)
		}
	case d.Process.Splits == SplitsWithoutArgs && len(args.Items) == 0 && !strings.ContainsAny(command.Text, `"'`):
		if split := strings.Fields(command.Text); len(split) > 1 {
			words = tree.Strs(split).Items
		}
	}
	if words == nil {
		return command, args
	}
	return words[0], tree.ListOf(words[1:]...)
}

func (e *Entry) readEnv(v tree.Value) {
	keys, s := &e.dialect.Keys, &e.server
	s.Env = e.pairs(fieldEnv, spec.Env, v.Get(keys.env()))
	if s.Env == nil {
		s.Env = e.pairs(fieldEnv, spec.Env, v.Get(keys.OtherEnv))
	}
	for i, variable := range s.Env {
		if e.dialect.Process.FillsEmpty && len(variable.Value) == 0 {
			s.Env[i].Value = spec.Text{spec.EnvRef(variable.Name)}
		}
	}
	for _, item := range v.Get(keys.Forward).Items {
		name := forwardedName(item)
		if _, set := s.Env.Get(name); !set {
			s.Env = append(s.Env, spec.Pair{Name: name, Value: spec.Text{spec.EnvRef(name)}})
		}
	}
}

// forwardedName reads an item under Keys.Forward: a name, or a map with one.
func forwardedName(item tree.Value) string { return cmp.Or(item.Get("name").Text, item.Text) }

func (e *Entry) readRemote(v, address tree.Value) {
	keys, s := &e.dialect.Keys, &e.server
	s.URL = e.text(fieldURL, spec.URL, address)
	if len(s.URL) == 0 {
		e.refuse(fieldURL, "it has no URL")
	}
	s.Headers = e.pairs(fieldHeaders, spec.Headers, v.Get(keys.headers()...))
	if s.Headers == nil {
		s.Headers = e.pairs(fieldHeaders, spec.Headers, valueAt(v, keys.OtherHeaders))
	}
	for _, header := range v.Get(keys.HeaderVars).Members {
		value := spec.Text{spec.EnvRef(header.Value.Text)}
		s.Headers = s.Headers.Set(spec.Headers, spec.Pair{Name: header.Key, Value: value})
	}
	if variable := v.Get(keys.Bearer).Text; variable != "" {
		value := spec.Text{{Text: bearer}, spec.EnvRef(variable)}
		s.Headers = s.Headers.Set(spec.Headers, spec.Pair{Name: authorization, Value: value})
	}
	if e.dialect.Expansion.Declared {
		for _, name := range argv.Variables(*s) {
			if !slices.Contains(v.Get(keys.Forward).Texts(), name) {
				e.refuse(fieldHeaders, "%s does not list %s", keys.Forward, name)
			}
		}
	}
}

func (e *Entry) readSwitch() {
	key := e.dialect.Switch
	state := e.Value.Get(key.Key)
	if e.expect(FieldEnabled, key.Key, state, tree.Bool) {
		e.server.Switch = spec.OffIf(state.Is(key.Off))
	}
	if key.Required && !state.Exists() {
		e.refuse(fieldTransport, "it has no %s", key.Key)
	}
}

// names reads a list of names, which some clients let be a single one.
func (e *Entry) names(key Key) []string {
	v := valueAt(e.Value, key)
	if v.Kind == tree.String {
		return []string{v.Text}
	}
	return v.Texts()
}

// expect reports whether v is of that kind. A value of another kind is a fault, unless it is absent or null.
func (e *Entry) expect(field Field, what string, v tree.Value, kind tree.Kind) bool {
	if v.Kind != kind && v.Kind != tree.Absent && v.Kind != tree.Null {
		remark := ""
		if kind == tree.String && v.Kind != tree.Map && v.Kind != tree.List {
			remark = ": it needs quotes"
		}
		e.refuse(field, "%s has a value of the wrong type%s", what, remark)
	}
	return v.Kind == kind
}

func (d *Dialect) isText(v tree.Value) bool {
	return v.Kind == tree.String || d.Validation.LooseText && (v.Kind == tree.Number || v.Kind == tree.Bool)
}

func (e *Entry) text(field Field, attribute spec.Attribute, v tree.Value) spec.Text {
	if !e.dialect.isText(v) {
		e.expect(field, string(attribute), v, tree.String)
	}
	return e.dialect.Expansion.parse(attribute, v.Text)
}

func (e *Entry) pairs(field Field, attribute spec.Attribute, v tree.Value) spec.Pairs {
	if !e.expect(field, string(attribute), v, tree.Map) {
		return nil
	}
	pairs := make(spec.Pairs, len(v.Members))
	for i, member := range v.Members {
		pairs[i] = spec.Pair{Name: member.Key, Value: e.text(field, attribute, member.Value)}
	}
	return pairs
}
