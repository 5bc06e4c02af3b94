package plan

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Ledger is what earlier applies left on record.
type Ledger struct {
	// Records are those of every manifest in user scope, or the project's own.
	Records []Record
	// Gone holds the manifests on record that no longer exist.
	Gone   map[string]bool
	Parked map[Parking]tree.Value
	// Unfinished are the changes that an interrupted apply had been allowed to make and did not.
	Unfinished []Step
	// Interrupted is set when the last apply did not end.
	Interrupted bool
}

// Record says that a manifest owns fields of an entry. Manifest and Slot identify it.
type Record struct {
	Slot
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

// EntryKey identifies an entry in a file, and RecordKey a record.
type (
	EntryKey  struct{ file, at string }
	RecordKey struct {
		entry            EntryKey
		manifest, client string
	}
)

// Entry identifies the slot's entry, whichever client it is for.
func (s Slot) Entry() EntryKey { return EntryKey{s.File, keyOf(s.At)} }

// Key identifies the record.
func (r *Record) Key() RecordKey { return RecordKey{r.Entry(), r.Manifest, r.Client} }

// Equal reports whether two records, of which either may be nil, say the same.
func (r *Record) Equal(o *Record) bool {
	if r == nil || o == nil {
		return r == o
	}
	return r.Manifest == o.Manifest && r.Server == o.Server && r.Created == o.Created && r.Client == o.Client &&
		r.Like == o.Like && r.File == o.File && slices.Equal(r.At, o.At) && slices.Equal(r.Fields, o.Fields) &&
		slices.Equal(r.Sensitive, o.Sensitive)
}

// SecretsIn returns the sensitive strings of an entry. The record may be nil.
func (r *Record) SecretsIn(entry tree.Value) []string {
	if r == nil || r.Sensitive == nil {
		return nil
	}
	return slices.DeleteFunc(stringsIn(entry), func(text string) bool { return !slices.Contains(r.Sensitive, tree.Str(text).Fingerprint()) })
}

// sensitive returns the fingerprints of an entry's strings that hold any of the secrets.
func sensitive(entry tree.Value, secrets []string) (fingerprints []string) {
	for text := range entry.Strings() {
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) }) {
			fingerprints = append(fingerprints, tree.Str(text).Fingerprint())
		}
	}
	return fingerprints
}

// fingerprint is empty if the record is nil or does not own the field.
func (r *Record) fingerprint(field string) string {
	if r != nil {
		if i := slices.IndexFunc(r.Fields, func(f Field) bool { return f.Name == field }); i >= 0 {
			return r.Fields[i].Fingerprint
		}
	}
	return ""
}

// Field is the fingerprint of one owned field.
type Field struct {
	Name, Fingerprint string
}

// Parking names the client's own keys of an entry that is out of its file for now.
type Parking struct {
	File, Server string
}
