package plan

import "github.com/mcpsw/mcpsw/manifest/tree"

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
}

// Field is the fingerprint of one owned field.
type Field struct {
	Name, Fingerprint string
}

// Parking names the client's own keys of an entry that is out of its file for now.
type Parking struct {
	File, Server string
}
