package adapters

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Merge returns the found entry with the given fields as in wanted, and says which of the client's own
// keys had to go. A field that already means the same keeps its spelling.
func Merge(found, wanted *Entry, fields []Field) (merged tree.Value, remarks []string) {
	if found.Value.Kind != tree.Map || wanted.Value.Kind != tree.Map {
		return wanted.Value, nil
	}
	m := merger{dialect: found.dialect, found: found, wanted: wanted, entry: found.Value}
	for _, field := range fields {
		switch {
		case found.Same(wanted, field):
		case field == Connection:
			m.takeConnection()
		default:
			m.take(field, nil)
		}
	}
	m.addRequiredKeys()
	return m.entry, m.remarks
}

type merger struct {
	dialect       *Dialect
	found, wanted *Entry
	entry         tree.Value
	remarks       []string
}

// addRequiredKeys adds what the client requires of every entry, whoever owns it.
func (m *merger) addRequiredKeys() {
	state := m.dialect.Switch
	if state.Required && !m.entry.Get(state.Key).Exists() {
		m.set(Key{state.Key}, m.wanted.Value.Get(state.Key))
	}
	if !m.entry.Get(m.dialect.Keys.Name).Exists() && !m.entry.Equal(m.found.Value) {
		m.entry = m.wanted.NameIn(m.entry)
	}
}

func (m *merger) takeConnection() {
	var under Key
	if m.dialect.isNested(m.entry) {
		under = Key{m.dialect.Keys.Nested}
	}
	if m.found.SameTransport(m.wanted) {
		for _, part := range connectionFields {
			if !m.found.Same(m.wanted, part) {
				m.take(part, under)
			}
		}
	} else {
		for _, key := range m.dialect.keys(Connection) {
			m.set(slices.Concat(under, key), m.wanted.Value.Get(key...))
		}
		m.dropForbidden()
	}
	m.dropLogin(origin(m.found))
}

func (m *merger) dropForbidden() {
	for _, key := range m.dialect.foreignKeys(m.wanted.server.Transport) {
		m.drop(key, "the new transport forbids it")
	}
}

// dropLogin drops a login that was for another origin than the wanted entry has.
func (m *merger) dropLogin(formerOrigin string) {
	if len(m.dialect.Keys.Login) == 0 || formerOrigin == origin(m.wanted) {
		return
	}
	for _, key := range m.dialect.Keys.Login {
		m.drop(Key{key}, "that login was for another origin")
	}
}

// take copies one field from the wanted entry to the place under which the found one has it.
func (m *merger) take(field Field, under Key) {
	if m.dialect.Expansion.Declared && (field == fieldURL || field == fieldHeaders) {
		forward := m.dialect.Keys.Forward
		m.set(Key{forward}, m.wanted.Value.Get(forward))
	}
	wanted := m.wanted.Value
	if field == fieldHeaders {
		wanted = m.withHeadersInPlace(wanted)
	}
	for _, key := range m.dialect.keys(field) {
		at := slices.Concat(under, key)
		old := m.entry.Get(at...)
		m.set(at, m.replacement(field, old, wanted.Get(key...)))
	}
}

// withHeadersInPlace moves the wanted headers into the map that the found entry has for them, if it has one.
func (m *merger) withHeadersInPlace(wanted tree.Value) tree.Value {
	usual, other := m.dialect.Keys.headers(), m.dialect.Keys.OtherHeaders
	if len(other) < 2 || !m.entry.Get(other[0]).Exists() {
		return wanted
	}
	return remove(wanted, usual).With(other, wanted.Get(usual...))
}

// replacement returns what one key of a field becomes.
func (m *merger) replacement(field Field, old, wanted tree.Value) tree.Value {
	isEmpty := (old.Kind == tree.List || old.Kind == tree.Map) && len(old.Items) == 0 && len(old.Members) == 0
	switch {
	case field == fieldURL && old.Exists():
		// The key in use may be what declares the transport.
		return m.wantedURL()
	case field == fieldURL && m.found.server.URL != nil:
		return old
	case isEmpty && !wanted.Exists() && slices.Contains(connectionFields, field):
		return old
	case field.isExtra() && old.Kind == tree.Map && len(wanted.Members) == 0:
		return old
	case field == fieldEnv:
		return m.keepSpellings(spec.Env, old, wanted)
	case field == fieldHeaders:
		return m.keepSpellings(spec.Headers, old, wanted)
	}
	return wanted
}

func (m *merger) wantedURL() tree.Value {
	var address tree.Value
	for _, key := range m.dialect.keys(fieldURL) {
		if v := m.wanted.Value.Get(key...); v.Exists() {
			address = v
		}
	}
	return address
}

// keepSpellings leaves alone the variables or headers that already mean what is wanted.
func (m *merger) keepSpellings(attribute spec.Attribute, old, wanted tree.Value) tree.Value {
	if wanted.Kind == tree.List {
		return keepForwarded(old, wanted)
	}
	former := make(map[string]tree.Member, len(old.Members))
	for _, member := range old.Members {
		former[attribute.Fold(member.Key)] = member
	}
	x := &m.dialect.Expansion
	wanted.Members = slices.Clone(wanted.Members)
	for i, member := range wanted.Members {
		was, found := former[attribute.Fold(member.Key)]
		if !found {
			continue
		}
		wanted.Members[i].Key = was.Key
		meansTheSame := x.parse(attribute, was.Value.Text).Equal(x.parse(attribute, member.Value.Text))
		if meansTheSame && m.dialect.isText(was.Value) {
			wanted.Members[i].Value = was.Value
		}
	}
	return wanted
}

// keepForwarded keeps the order and the form of the variables that are still passed on.
func keepForwarded(old, wanted tree.Value) tree.Value {
	var kept []tree.Value
	missing := slices.Clone(wanted.Items)
	for _, item := range old.Items {
		i := slices.IndexFunc(missing, func(v tree.Value) bool { return v.Text == forwardedName(item) })
		if i >= 0 {
			kept = append(kept, item)
			missing = slices.Delete(missing, i, i+1)
		}
	}
	return tree.ListOf(append(kept, missing...)...)
}

func (m *merger) set(key Key, v tree.Value) {
	if v.Exists() {
		m.entry = m.entry.With(key, v)
	} else {
		m.entry = remove(m.entry, key)
	}
}

func (m *merger) drop(key Key, why string) {
	if m.entry.Get(key...).Exists() && !m.wanted.Value.Get(key...).Exists() {
		m.entry = remove(m.entry, key)
		m.remarks = append(m.remarks, "drops "+strings.Join(key, ".")+": "+why)
	}
}
