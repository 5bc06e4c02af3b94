package document

import (
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// delta says how the items of one map or list change.
type delta struct {
	// fates has the new key and value of each old item. The value is absent for one that goes.
	fates []tree.Member
	// added has the new items, by the index of the old one that they precede.
	added map[int][]tree.Member
}

// compare matches the items of two maps or two lists.
func compare(old, want tree.Value, p *patch) delta {
	if old.Kind == tree.List {
		return compareLists(old.Items, want.Items)
	}
	unclaimed := make(map[string]int, len(want.Members))
	for i, m := range want.Members {
		unclaimed[m.Key] = i
	}
	fates := make([]tree.Member, len(old.Members))
	claim := func(i int, key string) {
		if j, ok := unclaimed[key]; ok {
			fates[i] = want.Members[j]
			delete(unclaimed, key)
		}
	}
	if p.isParent() {
		for i, m := range old.Members {
			if key, ok := p.renamed[m.Key]; ok {
				claim(i, key)
			} else if !p.touches(m.Key) {
				fates[i] = m
				delete(unclaimed, m.Key)
			}
		}
	}
	for i, m := range old.Members {
		if !fates[i].Value.Exists() {
			claim(i, m.Key)
		}
	}
	var added []tree.Member
	for _, m := range want.Members {
		if _, ok := unclaimed[m.Key]; ok {
			added = append(added, m)
		}
	}
	return delta{fates, map[int][]tree.Member{len(fates): added}}
}

// maxAligned bounds the quadratic search for common items. Longer stretches are matched by position.
const maxAligned = 2000

// compareLists keeps the items that the lists share, and pairs up the others between them.
func compareLists(old, want []tree.Value) delta {
	d := delta{make([]tree.Member, len(old)), map[int][]tree.Member{}}
	i, j := 0, 0
	pairUp := func(oldEnd, wantEnd int) {
		for ; j < wantEnd; j++ {
			for oldEnd-i > wantEnd-j && old[i].Kind != want[j].Kind {
				i++ // some must go, so let it be those of another kind
			}
			if i < oldEnd {
				d.fates[i].Value = want[j]
				i++
			} else {
				d.added[i] = append(d.added[i], tree.Member{Value: want[j]})
			}
		}
		i = oldEnd
	}
	head, tail, shorter := 0, 0, min(len(old), len(want))
	for head < shorter && old[head].Equal(want[head]) {
		head++
	}
	for head+tail < shorter && old[len(old)-1-tail].Equal(want[len(want)-1-tail]) {
		tail++
	}
	pairUp(head, head)
	oldEnd, wantEnd := head, head
	for _, run := range align(old[head:len(old)-tail], want[head:len(want)-tail]) {
		switch n := utf8.RuneCountInString(run.Text); run.Type {
		case diffmatchpatch.DiffDelete:
			oldEnd += n
		case diffmatchpatch.DiffInsert:
			wantEnd += n
		case diffmatchpatch.DiffEqual:
			pairUp(oldEnd, wantEnd)
			oldEnd, wantEnd = oldEnd+n, wantEnd+n
			pairUp(oldEnd, wantEnd)
		}
	}
	pairUp(len(old)-tail, len(want)-tail)
	pairUp(len(old), len(want))
	return d
}

func align(old, want []tree.Value) []diffmatchpatch.Diff {
	if len(old) == 0 || len(want) == 0 || len(old)+len(want) > maxAligned {
		return nil
	}
	symbols := map[string]rune{}
	spell := func(items []tree.Value) []rune {
		word := make([]rune, len(items))
		for i, item := range items {
			id := item.Fingerprint()
			if symbols[id] == 0 {
				symbols[id] = rune(len(symbols) + 1)
			}
			word[i] = symbols[id]
		}
		return word
	}
	return new(diffmatchpatch.DiffMatchPatch).DiffMainRunes(spell(old), spell(want), false)
}

// unchanged reports whether a value needs no splice. Names that swap equal values still move, with their comments.
func unchanged(old, want tree.Value, p *patch) bool {
	return (!p.isParent() || old.Kind != tree.Map) && old.Equal(want)
}
