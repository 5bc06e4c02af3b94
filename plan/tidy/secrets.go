package tidy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// equalSecrets replaces each secret by an equal one with a name that is no longer.
func (t *tidier) equalSecrets() []proposal {
	users := map[string][]*manifest.Declared{}
	for _, server := range t.servers() {
		for _, secret := range draft.SecretsOf(server) {
			users[secret.Name] = append(users[secret.Name], server)
		}
	}
	names := slices.Sorted(maps.Keys(users))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(a), len(b)) })

	var proposals []proposal
	first := map[string]*spec.Ref{}
	for _, name := range names {
		secret := t.draft.Manifest.Secrets[name]
		if !t.draft.IsLiteral(edit.InSecret(name)) {
			continue
		}
		identity, how := t.identityOf(secret)
		kept := first[identity]
		if kept == nil {
			first[identity] = secret
			continue
		}
		proposals = append(proposals, proposal{
			summary: fmt.Sprintf("Use %s in place of %s", kept, secret),
			reason:  "Both " + how + ", so there is one secret to set on the next machine.",
			patch:   t.replaceSecret(secret, kept, users[name]),
		})
	}
	return proposals
}

// identityOf is equal for secrets that are one, and says how they are. Only mcpsw's own files are compared by value:
// two of the person's own may differ on another machine.
func (t *tidier) identityOf(secret *spec.Ref) (identity, how string) {
	if t.draft.IsStored(secret) {
		if value, err := t.draft.Reveal(secret); err == nil {
			return "value " + value, "have the same value"
		}
	}
	source := *secret
	source.Name, source.InlineAll, source.InlineFor = "", false, nil
	return "source " + edit.Style{}.Secret(&source).Source(), "read the same source"
}

func (t *tidier) replaceSecret(old, kept *spec.Ref, users []*manifest.Declared) *draft.Patch {
	patch := &draft.Patch{}
	var ids []string
	for _, server := range users {
		if !t.draft.IsShared(edit.InServer(server.ID)) {
			return &draft.Patch{}
		}
		ids = append(ids, server.ID)
		patch.ReplaceSecret(edit.InServer(server.ID), old, kept)
	}
	if t.draft.UsedBeyond(old.Name, ids) {
		return &draft.Patch{}
	}
	// The clients that have the value in their files keep it there.
	inline := lists.Union(kept.InlineFor, old.InlineFor)
	switch {
	case kept.InlineAll:
	case old.InlineAll:
		patch.Set(edit.InSecret(kept.Name), "inline", edit.True)
	case len(inline) > len(kept.InlineFor):
		patch.Set(edit.InSecret(kept.Name), "inline", edit.Strings(inline))
	}
	t.draft.MergeAway(patch, edit.InSecret(old.Name), edit.InSecret(kept.Name))
	return patch
}

// unusedSecrets removes the blocks of the secrets that nothing refers to, on any machine.
// One with a comment stays: no other block could take that over.
func (t *tidier) unusedSecrets() []proposal {
	var proposals []proposal
	for _, name := range slices.Sorted(maps.Keys(t.draft.Manifest.Secrets)) {
		scope := edit.InSecret(name)
		if !t.draft.IsShared(scope) || t.draft.UsedBeyond(name, nil) || t.draft.HasComments(scope) {
			continue
		}
		patch := &draft.Patch{}
		patch.Remove(scope)
		proposals = append(proposals, proposal{
			summary: "Drop secret." + name,
			reason:  "Nothing uses it. Its value stays where it is.",
			patch:   patch,
		})
	}
	return proposals
}
