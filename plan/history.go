package plan

import (
	"slices"
	"time"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Past is one apply in the history.
type Past struct {
	Number int
	Time   time.Time
	// Manifest, Project and Undoes are the plan's.
	Manifest, Project string
	Undoes            int
	Steps             []Done
}

// Done is a step as it is remembered: with the entry that it replaced, and only fingerprints of what it wrote.
type Done struct {
	// Step has no After, Secrets or Declared.
	Step
	Wrote []Mark
}

// Mark is the fingerprint of the value at a path inside an entry; it is empty for a key that is absent.
type Mark struct {
	Path        []string
	Fingerprint string
}

// FingerprintOf is empty for an absent value.
func FingerprintOf(v tree.Value) string {
	if !v.Exists() {
		return ""
	}
	return v.Fingerprint()
}

// In reports whether the entry has the marked value.
func (m Mark) In(entry tree.Value) bool {
	return FingerprintOf(entry.Get(m.Path...)) == m.Fingerprint
}

// Remember returns what the history keeps of a step.
func (s Step) Remember() Done {
	before := s.Before
	if !before.Exists() && s.After.Kind == tree.Map {
		before = tree.MapOf() // key by key, so that a key which the client adds is no edit
	}
	d := Done{Step: s}
	if s.Action != Keep {
		for _, leaf := range tree.Diff(before, s.After) {
			d.Wrote = append(d.Wrote, Mark{leaf.Path, FingerprintOf(leaf.Value)})
		}
	}
	d.After, d.Secrets, d.Declared = tree.Value{}, nil, nil
	return d
}

// Landed reports whether an interrupted step reached its file, given the entry now at its slot.
// One value is proof enough, since a file is replaced whole and the others may have been edited since.
func (d Done) Landed(found tree.Value) bool {
	switch {
	case d.Action == Keep:
		return true
	case d.From != "":
		return found.Exists()
	default:
		return slices.ContainsFunc(d.Wrote, func(m Mark) bool { return m.In(found) })
	}
}
