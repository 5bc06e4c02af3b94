package document

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// draft is a proposed change of the source.
type draft struct {
	splices []splice
	// want is what the result must mean.
	want tree.Value
	// stubs shorten the text that is checked, by standing in for values that no splice touches.
	stubs []splice
	// obstacle, if set, looks for the reason why an entry's edit failed the check.
	obstacle func(path []string) *Error
}

func (d *file) Edit(edits []Edit) ([][]byte, error) {
	p, err := newPatch(edits)
	if err != nil {
		return nil, err
	}
	change, err := d.content.draft(p)
	if misfit := (*misfit)(nil); errors.As(err, &misfit) {
		return nil, d.src.fault(d.content.offset(misfit.path), misfit.Error())
	} else if err != nil {
		return nil, err
	}
	if len(edits) > 0 && !d.holds(change, p) {
		return nil, d.refusal(change, edits)
	}
	pieces := d.src.spliced(change.splices)
	if len(d.bom) > 0 {
		pieces = slices.Insert(pieces, 0, d.bom)
	}
	return pieces, nil
}

// holds is the check behind every edit: the result is parsed again, and must mean what was wanted.
func (d *file) holds(change *draft, p *patch) bool {
	result, err := d.format.parse(bytes.Join(d.src.spliced(slices.Concat(change.splices, change.stubs)), nil))
	if err != nil {
		return false
	}
	got, want := result.meaning(), change.want
	if d.format.Syntax == TOMLSyntax {
		got, want = p.withoutEmptyParents(got), p.withoutEmptyParents(want)
	}
	return got.Equal(want)
}

// refusal explains why a draft failed the check.
func (d *file) refusal(change *draft, edits []Edit) *Error {
	for _, edit := range edits {
		if err := d.format.Holds(tree.Value{}.With(edit.Path, edit.Value)); err != nil {
			return d.src.fault(d.content.offset(edit.Path), err.Error())
		}
	}
	for i := 0; i < len(edits) && change.obstacle != nil; i++ {
		if err := change.obstacle(edits[i].Path); err != nil {
			return err
		}
	}
	return d.src.fault(d.content.offset(edits[0].Path), "this part is written in a way that cannot be edited without changing something else")
}

// patch is a batch of edits as a tree of keys. A leaf carries an edit; any other patch is a parent of edits.
// Below a leaf the patch is nil.
type patch struct {
	edit     *Edit
	keys     []string
	children map[string]*patch
	// renamed gives the new name for a former one.
	renamed map[string]string
}

func newPatch(edits []Edit) (*patch, error) {
	root := &patch{}
	for i, edit := range edits {
		parent, p := root, root
		for _, key := range edit.Path {
			if p.edit != nil {
				break
			}
			parent, p = p, p.grow(key)
		}
		if p == root || p.edit != nil || len(p.keys) > 0 {
			return nil, fmt.Errorf("the edit of %q has no key or overlaps another", edit.Path)
		}
		p.edit = &edits[i]
		if key := edit.Path[len(edit.Path)-1]; edit.From != "" && edit.From != key {
			parent.renamed[edit.From] = key
		}
	}
	return root, nil
}

func (p *patch) grow(key string) *patch {
	if p.children == nil {
		p.children, p.renamed = map[string]*patch{}, map[string]string{}
	}
	if p.children[key] == nil {
		p.keys, p.children[key] = append(p.keys, key), &patch{}
	}
	return p.children[key]
}

func (p *patch) isParent() bool { return p != nil && p.edit == nil }

func (p *patch) child(key string) *patch {
	if p == nil {
		return nil
	}
	return p.children[key]
}

// touches reports whether an edit names the key, as its own or as its former name.
func (p *patch) touches(key string) bool {
	_, renamed := p.renamed[key]
	return renamed || p.children[key] != nil
}

// misfit is a key on an edit's path that cannot be followed.
type misfit struct {
	path   []string
	reason string
}

func (m *misfit) Error() string { return m.reason }

// apply returns what old means after the edits.
func (p *patch) apply(old tree.Value, path ...string) (tree.Value, error) {
	if p.edit != nil {
		return p.edit.Value, nil
	}
	members := make([]tree.Member, 0, len(old.Members)+len(p.keys))
	place := make(map[string]int, len(p.keys))
	for _, m := range old.Members {
		if p.touches(m.Key) {
			if _, twice := place[m.Key]; twice {
				return old, &misfit{append(path, m.Key), duplicate(m.Key)}
			}
			place[m.Key] = len(members)
		}
		members = append(members, m)
	}
	for former := range p.renamed {
		if i, ok := place[former]; ok {
			members[i].Value = tree.Value{}
		}
	}
	for _, key := range p.keys {
		i, ok := place[key]
		if !ok {
			i, members = len(members), append(members, tree.Member{Key: key})
		}
		var err error
		if members[i].Value, err = p.children[key].apply(members[i].Value, append(path, key)...); err != nil {
			return old, err
		}
	}
	members = slices.DeleteFunc(members, func(m tree.Member) bool { return !m.Value.Exists() })
	switch {
	case old.Kind != tree.Map && len(members) == 0:
		return old, nil
	case old.Kind != tree.Map && old.Kind != tree.Null && old.Exists():
		return old, &misfit{path, fmt.Sprintf("%.80q is not a map", path[len(path)-1])}
	default:
		return tree.MapOf(members...), nil
	}
}

// withoutEmptyParents drops the parents of edits that hold nothing. In TOML such a table often has no text.
func (p *patch) withoutEmptyParents(v tree.Value) tree.Value {
	members := make([]tree.Member, 0, len(v.Members))
	for _, m := range v.Members {
		if child := p.children[m.Key]; child.isParent() && m.Value.Kind == tree.Map {
			if m.Value = child.withoutEmptyParents(m.Value); len(m.Value.Members) == 0 {
				continue
			}
		}
		members = append(members, m)
	}
	return tree.MapOf(members...)
}
