package apply

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// withheldKey makes a map stand for a value that a saved plan must not hold: its one member is the fingerprint.
const withheldKey = "\x00withheld"

// withhold replaces each scalar that the manifest does not spell out, or that shown, the same value as views show it, hides.
func withhold(v, shown tree.Value, declared []string) tree.Value {
	switch v.Kind {
	case tree.Map:
		v.Members = slices.Clone(v.Members)
		for i, m := range v.Members {
			v.Members[i].Value = withhold(m.Value, shown.Get(m.Key), declared)
		}
	case tree.List:
		v.Items = slices.Clone(v.Items)
		for i, item := range v.Items {
			v.Items[i] = withhold(item, shown.Items[i], declared)
		}
	default:
		if !v.Equal(shown) || v.Kind == tree.String && !slices.Contains(declared, v.Text) {
			return tree.MapOf(tree.Member{Key: withheldKey, Value: tree.Str(v.Fingerprint())})
		}
	}
	return v
}

// scalars are values by their fingerprints.
type scalars map[string]tree.Value

func (s scalars) learn(v tree.Value) {
	for _, m := range v.Members {
		s.learn(m.Value)
	}
	for _, item := range v.Items {
		s.learn(item)
	}
	if v.Exists() && v.Kind != tree.Map && v.Kind != tree.List {
		s[v.Fingerprint()] = v
	}
}

// supply is the reverse of withhold. What find does not have stays withheld.
func supply(v tree.Value, find func(fingerprint string) tree.Value) tree.Value {
	if fingerprint := v.Get(withheldKey); fingerprint.Exists() {
		if found := find(fingerprint.Text); found.Exists() {
			return found
		}
		return v
	}
	v.Members, v.Items = slices.Clone(v.Members), slices.Clone(v.Items)
	for i, m := range v.Members {
		v.Members[i].Value = supply(m.Value, find)
	}
	for i, item := range v.Items {
		v.Items[i] = supply(item, find)
	}
	return v
}
