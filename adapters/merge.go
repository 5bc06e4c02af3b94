package adapters

import (
	"net/url"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Merge returns the found entry with the given fields as in wanted, and says which of the client's own
// keys had to go. A field that already means the same keeps its spelling.
func Merge(found, wanted *Entry, fields []Field) (merged tree.Value, remarks []string) {
	if found.Value.Kind != tree.Map || wanted.Value.Kind != tree.Map {
		return wanted.Value, nil
	}
	m := merger{Dialect: found.dialect, found: found, wanted: wanted, entry: found.Value}
	for _, field := range fields {
		switch {
		case found.Same(wanted, field):
		case field == Connection:
			m.connection()
		default:
			m.take(field, nil)
		}
	}
	// What the client requires of every entry must be there, whoever owns it.
	if key := m.Switch.Key; m.Switch.Required && !m.entry.Get(key).Exists() {
		m.set(Key{key}, wanted.Value.Get(key))
	}
	if !m.entry.Get(m.NameKey).Exists() && !m.entry.Equal(found.Value) {
		m.entry = wanted.NameIn(m.entry)
	}
	return m.entry, m.remarks
}

type merger struct {
	*Dialect
	found, wanted *Entry
	entry         tree.Value
	remarks       []string
}

func (m *merger) connection() {
	var under Key
	if m.isNested(m.entry) {
		under = Key{m.Nested}
	}
	if !m.found.Same(m.wanted, fieldTransport) {
		for _, key := range m.keys(Connection) {
			m.set(slices.Concat(under, key), m.wanted.Value.Get(key...))
		}
		m.dropForbidden()
	} else {
		for _, field := range connectionFields {
			if !m.found.Same(m.wanted, field) {
				m.take(field, under)
			}
		}
	}
	m.dropLogin(origin(m.found))
}

func (m *merger) dropForbidden() {
	for _, key := range m.foreignKeys(m.wanted.server.Transport) {
		m.drop(key, "the new transport forbids it")
	}
}

func (m *merger) dropLogin(former string) {
	for _, key := range m.Login {
		if former != origin(m.wanted) {
			m.drop(key, "that login was for another origin")
		}
	}
}

// take copies one field from the wanted entry.
func (m *merger) take(field Field, under Key) {
	if m.Expansion.Declared && (field == fieldURL || field == fieldHeaders) {
		m.set(Key{m.ForwardKey}, m.wanted.Value.Get(m.ForwardKey))
	}
	for _, key := range m.keys(field) {
		at := slices.Concat(under, key)
		old, v := m.entry.Get(at...), m.wanted.Value.Get(key...)
		switch empty := old.Kind >= tree.List && len(old.Items)+len(old.Members) == 0; {
		case field == fieldURL && old.Exists():
			// The key in use may be what declares the transport.
			v = m.wantedURL()
		case field == fieldURL && m.found.server.URL != nil:
			continue
		case !v.Exists() && empty && slices.Contains(connectionFields, field):
			continue
		case old.Kind == tree.Map && len(v.Members) == 0 && strings.HasPrefix(field, fieldExtra):
			continue
		case field == fieldEnv || field == fieldHeaders:
			v = m.keepSpellings(field, old, v)
		}
		m.set(at, v)
	}
}

func (m *merger) wantedURL() (address tree.Value) {
	for _, key := range m.keys(fieldURL) {
		if v := m.wanted.Value.Get(key...); v.Exists() {
			address = v
		}
	}
	return address
}

// keepSpellings leaves alone the variables or headers that already mean what is wanted.
func (m *merger) keepSpellings(attribute string, old, wanted tree.Value) tree.Value {
	if wanted.Kind == tree.List {
		return keepForwarded(old, wanted)
	}
	wanted.Members = slices.Clone(wanted.Members)
	for i, member := range wanted.Members {
		for _, was := range old.Members {
			if was.Key != member.Key && (attribute != fieldHeaders || !strings.EqualFold(was.Key, member.Key)) {
				continue
			}
			wanted.Members[i].Key = was.Key
			if m.isText(was.Value) && m.Expansion.parse(attribute, was.Value.Text).Equal(m.Expansion.parse(attribute, member.Value.Text)) {
				wanted.Members[i].Value = was.Value
			}
		}
	}
	return wanted
}

// keepForwarded keeps the order and the form of the variables that are still passed on.
func keepForwarded(old, wanted tree.Value) tree.Value {
	kept, missing := tree.ListOf(), slices.Clone(wanted.Items)
	for _, item := range old.Items {
		if i := slices.IndexFunc(missing, func(v tree.Value) bool { return v.Text == forwardedName(item) }); i >= 0 {
			kept.Items, missing = append(kept.Items, item), slices.Delete(missing, i, i+1)
		}
	}
	kept.Items = append(kept.Items, missing...)
	return kept
}

func (m *merger) set(key Key, v tree.Value) {
	if v.Exists() {
		m.entry = m.entry.With(key, v)
	} else {
		m.entry = remove(m.entry, key)
	}
}

func (m *merger) drop(key, why string) {
	if m.entry.Get(key).Exists() && !m.wanted.Value.Get(key).Exists() {
		m.entry = remove(m.entry, Key{key})
		m.remarks = append(m.remarks, "drops "+key+": "+why)
	}
}

// origin returns the scheme and host that an entry's login would be for.
func origin(e *Entry) string {
	s, _ := e.Server()
	if u, err := url.Parse(s.URL.String()); err == nil {
		return strings.ToLower(u.Scheme + "://" + u.Host)
	}
	return s.URL.String()
}
