package draft

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Patch is an edit of the manifest's own file that can be looked at before it is made.
type Patch struct {
	// blocks and attributes are what it touches at the top level.
	blocks     []edit.Header
	attributes []string
	steps      []func(*edit.File)
	removed    []edit.Scope
	// merged are those of the removed blocks whose comments another block gets.
	merged []edit.Header
}

// Set gives an attribute a value, or none.
func (p *Patch) Set(scope edit.Scope, name string, value edit.Expr) {
	if len(scope) == 0 {
		p.attributes = append(p.attributes, name)
	}
	p.do(scope, func(file *edit.File) { file.Set(scope, name, value) })
}

// ReplaceSecret makes a top-level block refer to another secret.
func (p *Patch) ReplaceSecret(scope edit.Scope, old, replacement *spec.Ref) {
	p.do(scope, func(file *edit.File) { file.ReplaceSecret(scope[0], old, replacement) })
}

// Remove takes a top-level block out.
func (p *Patch) Remove(scope edit.Scope) {
	p.touch(scope)
	p.removed = append(p.removed, scope)
}

// MergeAway takes out a top-level block whose work another has taken over, and moves its comments into that one.
func (d *Draft) MergeAway(p *Patch, gone, kept edit.Scope) {
	comments := d.main.Comments(gone[0])
	if len(comments) == 0 {
		p.Remove(gone)
		return
	}
	heading := "From " + gone[0].Label + ", which was merged into this block:"
	p.do(kept, func(file *edit.File) { file.AddComments(kept, heading, comments) })
	p.Remove(gone)
	p.merged = append(p.merged, gone[0])
}

// HasComments reports whether a top-level block has comments above it, in it or beside it.
func (d *Draft) HasComments(scope edit.Scope) bool { return len(d.main.Comments(scope[0])) > 0 }

func (p *Patch) do(scope edit.Scope, step func(*edit.File)) {
	p.touch(scope)
	p.steps = append(p.steps, step)
}

func (p *Patch) touch(scope edit.Scope) {
	if len(scope) > 0 && !slices.Contains(p.blocks, scope[0]) {
		p.blocks = append(p.blocks, scope[0])
	}
}

// Blocks lists the top-level blocks that the patch changes or removes.
func (p *Patch) Blocks() []edit.Header { return p.blocks }

// Empty reports whether the patch does nothing.
func (p *Patch) Empty() bool { return len(p.steps) == 0 && len(p.removed) == 0 }

// Excerpt is a block, or some top-level attributes, as they are and as they would be. After is empty for a
// removed block.
type Excerpt struct {
	Before, After string
}

// Preview returns each part of the manifest that a patch touches.
func (d *Draft) Preview(p *Patch) ([]Excerpt, error) {
	text := assignments(d.main, p.attributes)
	for _, header := range p.blocks {
		text += d.main.Text(header) + "\n"
	}
	patched, err := edit.Parse(d.Source.Path, []byte(text))
	if err != nil {
		return nil, err
	}
	applyPatches(patched, []*Patch{p})
	var excerpts []Excerpt
	if len(p.attributes) > 0 {
		excerpts = append(excerpts, Excerpt{
			Before: assignments(d.main, p.attributes),
			After:  assignments(patched, p.attributes),
		})
	}
	for _, header := range p.blocks {
		excerpts = append(excerpts, Excerpt{Before: d.main.Text(header), After: patched.Text(header)})
	}
	return excerpts, nil
}

// assignments returns a line for each of those top-level attributes that a file has.
func assignments(file *edit.File, names []string) string {
	var text strings.Builder
	for _, name := range names {
		if value := file.Get(nil, name); value.Exists() {
			text.WriteString(name + " = " + string(value.Source()) + "\n")
		}
	}
	return text.String()
}

// Apply makes patches, of which no two may touch the same block, as the only edits since the last Load.
// A manifest that was laid out as fmt leaves it stays so.
func (d *Draft) Apply(patches []*Patch) {
	formatted, err := edit.Format(d.Source.Path, d.Source.Text)
	applyPatches(d.main, patches)
	if err == nil && bytes.Equal(formatted, d.Source.Text) {
		d.main.Format()
	}
	for _, p := range patches {
		for _, scope := range p.removed {
			// A secret that goes before it was ever saved needs no file.
			if secret := d.secrets[scope[0].Label]; secret != nil && scope[0] == edit.InSecret(secret.Name)[0] {
				delete(d.Values, d.PathOfSecret(secret))
			}
		}
	}
}

// applyPatches removes all blocks at once, since each removal parses the whole file.
func applyPatches(file *edit.File, patches []*Patch) {
	var removed []edit.Scope
	var merged []edit.Header
	for _, p := range patches {
		for _, step := range p.steps {
			step(file)
		}
		removed = append(removed, p.removed...)
		merged = append(merged, p.merged...)
	}
	file.RemoveWithComments(merged...)
	file.Remove(removed...)
}

// Written returns an attribute's expression in the manifest's own file.
func (d *Draft) Written(scope edit.Scope, name string) edit.Node { return d.main.Get(scope, name) }

// IsShared reports whether a block is the same on every machine: it is in the manifest, and not in the local file.
func (d *Draft) IsShared(scope edit.Scope) bool { return d.main.Has(scope) && !d.local.Has(scope) }

// IsLiteral reports whether a shared block's value says all about it, because nothing in it is computed or conditional.
func (d *Draft) IsLiteral(scope edit.Scope) bool {
	if !d.IsShared(scope) {
		return false
	}
	for _, name := range d.main.Names(scope) {
		if name == "when" || !d.main.Get(scope, name).Literal() {
			return false
		}
	}
	for _, client := range d.main.Labels(scope, "client") {
		if !d.IsLiteral(scope.Client(client)) {
			return false
		}
	}
	return !d.main.Has(scope.OAuth()) || d.IsLiteral(scope.OAuth())
}
