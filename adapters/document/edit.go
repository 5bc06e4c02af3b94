package document

import (
	"bytes"
	"errors"
	"slices"
	"sort"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// draft is a proposed change of the source.
type draft struct {
	splices []splice
	// want is what the result must mean.
	want tree.Value
	// stubs shorten the text that is checked, by standing in for values that no edit names. They are in order.
	stubs []splice
}

func (d *file) Edit(edits []Edit) ([][]byte, error) {
	p, err := newPatch(edits)
	if err != nil {
		return nil, err
	}
	change, err := d.propose(p)
	if blocked, ok := errors.AsType[*pathError](err); ok {
		return nil, d.faultAt(blocked.path, blocked.reason)
	}
	if err != nil {
		return nil, err
	}
	if len(edits) > 0 && !d.isFaithful(change, p) {
		return nil, d.refusal(edits)
	}
	pieces := d.src.spliced(change.splices)
	if len(d.bom) > 0 {
		pieces = slices.Insert(pieces, 0, d.bom)
	}
	return pieces, nil
}

func (d *file) propose(p *patch) (*draft, error) {
	if err := d.patchList(p); err != nil {
		return nil, err
	}
	return d.content.draft(p)
}

// isFaithful is the check behind every edit: the result is parsed again, and must mean what was wanted.
func (d *file) isFaithful(change *draft, p *patch) bool {
	if slices.ContainsFunc(change.splices, change.reachesIntoStub) {
		return false
	}
	shortened := d.src.spliced(slices.Concat(change.splices, change.stubs))
	result, err := d.format.parse(bytes.Join(shortened, nil))
	if err != nil {
		return false
	}
	got, want := result.meaning(), change.want
	if d.format.Syntax == TOMLSyntax {
		got, want = p.withoutEmptyParents(got), p.withoutEmptyParents(want)
	}
	return got.Equal(want)
}

// reachesIntoStub reports whether a splice changes text that the check would not see.
func (d *draft) reachesIntoStub(s splice) bool {
	next := sort.Search(len(d.stubs), func(i int) bool { return d.stubs[i].end > s.start })
	return next < len(d.stubs) && d.stubs[next].start < s.end
}

// refusal explains why a draft failed the check.
func (d *file) refusal(edits []Edit) *Error {
	for _, edit := range edits {
		if err := d.format.CanEncode(tree.Value{}.With(edit.Path, edit.Value)); err != nil {
			return d.faultAt(edit.Path, err.Error())
		}
	}
	if c, isYAML := d.content.(*yamlContent); isYAML {
		for _, edit := range edits {
			if err := c.sharingAt(d.writtenPath(edit.Path)); err != nil {
				return err
			}
		}
	}
	const unfaithful = "this part is written in a way that cannot be edited without changing something else"
	return d.faultAt(edits[0].Path, unfaithful)
}
