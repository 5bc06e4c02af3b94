package ledger

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Record says that a manifest owns fields of an entry.
type Record struct {
	Slot
	// Manifest is the manifest's real path.
	Manifest string
	Server   string
	// Created is false for an entry that was there before any manifest wanted it.
	Created bool
	// Fields are the owned fields as last written, in a fixed order.
	Fields []Field
	// Sensitive are the fingerprints of the strings that were written with an inline secret in them,
	// so that they stay masked when the manifest no longer says so.
	Sensitive []string
}

// Field is the fingerprint of one owned field.
type Field struct {
	Name        adapters.Field
	Fingerprint string
}

// RecordKey identifies a record.
type RecordKey struct {
	entry            EntryKey
	manifest, client string
}

// Key identifies the record.
func (r *Record) Key() RecordKey {
	return RecordKey{entry: r.Entry(), manifest: r.Manifest, client: r.Client}
}

// Equal reports whether two records, of which either may be nil, say the same.
func (r *Record) Equal(o *Record) bool {
	if r == nil || o == nil {
		return r == o
	}
	return r.SameMap(o.Slot) && r.Name == o.Name && r.Manifest == o.Manifest && r.Server == o.Server &&
		r.Created == o.Created && slices.Equal(r.Fields, o.Fields) && slices.Equal(r.Sensitive, o.Sensitive)
}

// Fingerprints returns what a record keeps of an entry's fields.
func Fingerprints(e *adapters.Entry, fields []adapters.Field) []Field {
	prints := make([]Field, len(fields))
	for i, name := range fields {
		prints[i] = Field{Name: name, Fingerprint: e.Fingerprint(name)}
	}
	return prints
}

// Fingerprint is empty if the record is nil or does not own the field.
func (r *Record) Fingerprint(field adapters.Field) string {
	if r == nil {
		return ""
	}
	for _, f := range r.Fields {
		if f.Name == field {
			return f.Fingerprint
		}
	}
	return ""
}

// Owned returns the given fields followed by the others that the record, which may be nil, owns.
func (r *Record) Owned(also ...adapters.Field) []adapters.Field {
	if r == nil {
		return also
	}
	fields := slices.Clip(also)
	for _, f := range r.Fields {
		fields = lists.AppendNew(fields, f.Name)
	}
	return fields
}

// Edited returns the owned fields that the entry no longer has as they were written.
func (r *Record) Edited(found *adapters.Entry) []adapters.Field {
	var edited []adapters.Field
	for _, f := range r.Fields {
		if !found.HasFingerprint(f.Name, f.Fingerprint) {
			edited = append(edited, f.Name)
		}
	}
	return edited
}

// SecretsIn returns the sensitive strings of an entry. The record may be nil.
func (r *Record) SecretsIn(entry tree.Value) []string {
	if r == nil || r.Sensitive == nil {
		return nil
	}
	var secrets []string
	for text := range entry.Strings() {
		if slices.Contains(r.Sensitive, tree.Str(text).Fingerprint()) {
			secrets = append(secrets, text)
		}
	}
	return secrets
}

// Sensitive returns the fingerprints of an entry's strings that hold any of the secrets.
func Sensitive(entry tree.Value, secrets []string) []string {
	if len(secrets) == 0 {
		return nil
	}
	var fingerprints []string
	for text := range entry.Strings() {
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) }) {
			fingerprints = append(fingerprints, tree.Str(text).Fingerprint())
		}
	}
	return fingerprints
}
