package adapters

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Entry is one server's entry in a client's file, read in that client's dialect.
type Entry struct {
	Value   tree.Value
	dialect *Dialect
	// server is what the client would run: for exec and bridge, that is mcpsw.
	server  spec.Server
	signsIn bool
	faults  []fault
}

// fault is something in a field that the client would refuse.
type fault struct {
	field  Field
	reason string
}

// Fault says why the client would refuse the entry, or is "".
func (e *Entry) Fault() string {
	if len(e.faults) > 0 {
		return e.faults[0].reason
	}
	rules := &e.dialect.Validation
	for _, key := range rules.Forbidden {
		if e.Value.Get(key).Exists() {
			return "it has the key " + key
		}
	}
	if rules.Invalid != nil {
		return rules.Invalid(e.Value)
	}
	return ""
}

// Fatal reports whether the entry keeps the client from loading the others.
func (e *Entry) Fatal() bool {
	rules := &e.dialect.Validation
	if !rules.Fragile || e.Fault() == "" {
		return false
	}
	return rules.Tolerates == nil || !rules.Tolerates(e.Value)
}

// Off reports whether the entry's off switch is set.
func (e *Entry) Off() bool { return e.server.Disabled() }

// AsWritten returns the server that the client starts, which for an exec or bridge entry is mcpsw itself.
func (e *Entry) AsWritten() spec.Server { return e.refined() }

// Server returns the server that the entry stands for, looking through cmd /c, exec and bridge, and the route
// by which it is reached. Its secrets have their source, but no block in any manifest.
func (e *Entry) Server() (spec.Server, Route) { return innerServer(e.refined()) }

// refined is the entry's server with references in place of the raw text that only spells them. Other raw text
// stays whole, since it may be a password, except among mcpsw's arguments, which must be taken apart.
func (e *Entry) refined() spec.Server {
	if !hasPart(&e.server, isRaw) {
		return e.server
	}
	isOuter := runsMcpsw(e.server)
	return e.server.Rewrite(func(site spec.Site, text spec.Text) spec.Text {
		parts := e.dialect.Expansion.refine(site.Attribute, text)
		if slices.ContainsFunc(parts, isReference) || isOuter && site.Attribute == spec.Args {
			return parts
		}
		return text
	})
}

// Fields lists the fields that the entry sets, extra aside.
func (e *Entry) Fields() []Field {
	fields := []Field{Connection}
	blank := &Entry{}
	for _, field := range optionalFields {
		if !e.Same(blank, field) {
			fields = append(fields, field)
		}
	}
	return fields
}

// Rest returns what is left of the entry without those fields: the client's own keys.
func (e *Entry) Rest(fields []Field) tree.Value {
	d := e.dialect
	if e.Value.Kind != tree.Map {
		return tree.MapOf()
	}
	rest := remove(e.Value, Key{d.Keys.Name})
	if (d.Switch.Always || d.Switch.Required) && !e.Off() {
		rest = remove(rest, Key{d.Switch.Key})
	}
	for _, field := range fields {
		for _, key := range d.keys(field) {
			rest = remove(rest, key)
			rest = remove(rest, append(Key{d.Keys.Nested}, key...))
		}
	}
	return rest
}

// WithoutOptions returns the entry less those fields, but for its connection.
func (e *Entry) WithoutOptions(fields []Field) tree.Value {
	rest := e.Value
	for _, field := range fields {
		if field == Connection {
			continue
		}
		for _, key := range e.dialect.keys(field) {
			rest = remove(rest, key)
		}
	}
	return rest
}

// NameIn gives another entry this one's name, where the client repeats it inside.
func (e *Entry) NameIn(other tree.Value) tree.Value {
	key := e.dialect.Keys.Name
	if key == "" {
		return other
	}
	return other.With(Key{key}, e.Value.Get(key))
}

// remove takes a key out, and with it the maps that held nothing else.
func remove(entry tree.Value, key Key) tree.Value {
	if !entry.Get(key...).Exists() {
		return entry
	}
	for len(key) > 1 {
		parent := key[:len(key)-1]
		if len(entry.Get(parent...).Members) > 1 {
			break
		}
		key = parent
	}
	return entry.With(key, tree.Value{})
}
