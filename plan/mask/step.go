package mask

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
	"github.com/mcpsw/mcpsw/plan"
)

// changedMark tells apart two values that are masked alike.
const changedMark = " (changed)"

// Step returns a step's entry before and after, with whatever may be a secret hidden.
func Step(s *plan.Step) (before, after tree.Value) {
	m := newEntryMasker(s)
	before = m.masked(Hide(s.Before, Exposed(s)))
	after = m.masked(s.After)
	if !before.Exists() {
		return before, after
	}
	if len(s.Secrets) > 0 {
		before = hideFormer(before, after)
	}
	for _, leaf := range tree.Diff(s.Before, s.After) {
		shown := after.Get(leaf.Path...)
		if shown.Exists() && shown.Equal(before.Get(leaf.Path...)) {
			after = after.With(leaf.Path, markChanged(s.Before.Get(leaf.Path...), leaf.Value, shown))
		}
	}
	return before, after
}

// entryMasker masks the entries of one step.
type entryMasker struct {
	// public are the strings that the manifest spells out. They go through own, and all others through found.
	public     stringSet
	own, found Masker
	dialect    *adapters.Dialect
}

func newEntryMasker(s *plan.Step) *entryMasker {
	m := &entryMasker{public: setOf(slices.Clone(s.PublicStrings)), dialect: s.Destination.Dialect}
	known := slices.Concat(s.Secrets, m.credentialsIn(&s.Before, place{}))
	m.own, m.found = ForManifest(known), ForEntry(known)
	return m
}

// holdsPairs reports whether the dialect keeps variables or headers under a key.
func (m *entryMasker) holdsPairs(key string) bool {
	endsInKey := func(path adapters.Key) bool { return path[len(path)-1] == key }
	return slices.ContainsFunc(m.dialect.EnvKeys(), endsInKey) || slices.ContainsFunc(m.dialect.HeaderKeys(), endsInKey)
}

// place is where in an entry a value stands.
type place struct {
	key string
	// private is set within variables, headers and logins. There, only the manifest's own text is shown.
	private bool
	// inList is set for the items of a list, which are mostly the names of tools. Only clear cases are hidden there.
	inList bool
}

// enter returns the place of a member of a map. A map that is named like a login, or like variables or headers
// in another client's spelling, is private too.
func (m *entryMasker) enter(outer place, member *tree.Member) place {
	key := strings.ToLower(member.Key)
	looksPrivate := strings.HasPrefix(key, "env") || strings.Contains(key, "header") ||
		strings.Contains(key, "auth") || strings.Contains(key, "token")
	isMap := member.Value.Kind == tree.Map
	// Variables and headers are private also where someone wrote them as a list or a line.
	isPrivate := isMap && looksPrivate || (isMap || looksPrivate) && m.holdsPairs(member.Key)
	return place{key: member.Key, private: outer.private || isPrivate}
}

// shortestEcho keeps a value such as "true" from being masked all over the entry.
const shortestEcho = 8

// credentialsIn returns the private values under a credential's name, so that they are hidden wherever else they stand.
func (m *entryMasker) credentialsIn(v *tree.Value, at place) []string {
	var values []string
	if at.private && len(v.Text) >= shortestEcho && credential.Named(at.key) && !m.public.has(v.Text) {
		values = append(values, v.Text)
	}
	for i := range v.Members {
		member := &v.Members[i]
		values = append(values, m.credentialsIn(&member.Value, m.enter(at, member))...)
	}
	return values
}

// masked returns a value as it may be shown.
func (m *entryMasker) masked(v tree.Value) tree.Value {
	if hidden := m.value(&v, place{}); hidden != nil {
		return *hidden
	}
	return v
}

// value returns a masked copy, or nil if there is nothing to hide. Most entries are so spared the copying.
func (m *entryMasker) value(v *tree.Value, at place) *tree.Value {
	switch v.Kind {
	case tree.Map:
		return m.members(v.Members, at)
	case tree.List:
		return m.items(v.Items, at)
	case tree.String:
		return unlessSame(v.Text, m.text(v.Text, at))
	case tree.Number, tree.Opaque:
		// A login's callback port is no secret.
		at.private = at.private && !strings.HasSuffix(strings.ToLower(at.key), "port")
		if m.text(v.Text, at) != v.Text {
			return new(tree.Str(credential.Hidden))
		}
	}
	return nil
}

func unlessSame(text, masked string) *tree.Value {
	if masked == text {
		return nil
	}
	return new(tree.Str(masked))
}

func (m *entryMasker) members(members []tree.Member, at place) *tree.Value {
	var copied []tree.Member
	for i := range members {
		hidden := m.value(&members[i].Value, m.enter(at, &members[i]))
		if hidden == nil {
			continue
		}
		if copied == nil {
			copied = slices.Clone(members)
		}
		copied[i].Value = *hidden
	}
	if copied == nil {
		return nil
	}
	return new(tree.MapOf(copied...))
}

func (m *entryMasker) items(items []tree.Value, at place) *tree.Value {
	isCommandLine := !at.private && (at.key == "args" || at.key == "command")
	at.inList = true
	var copied []tree.Value
	var before spec.Preceding
	for i := range items {
		item := &items[i]
		isProgram := i == 0 && at.key == "command"
		var hidden *tree.Value
		if isCommandLine && item.Kind == tree.String && !isProgram {
			hidden = unlessSame(item.Text, m.argument(spec.ArgumentAfter(before), item.Text))
		} else {
			hidden = m.value(item, at)
		}
		before = before.Then(item.Text)
		if hidden == nil {
			continue
		}
		if copied == nil {
			copied = slices.Clone(items)
		}
		copied[i] = *hidden
	}
	if copied == nil {
		return nil
	}
	return new(tree.ListOf(copied...))
}

// text masks a string that is no argument.
func (m *entryMasker) text(text string, at place) string {
	site := spec.Site{Name: at.key}
	switch {
	case at.private:
	case at.key == "command" || at.key == "cmd":
		site.Attribute = spec.Command
	case at.key == "cwd":
		site.Attribute = spec.Cwd
	}
	switch {
	case m.public.has(text) || text == "":
	case at.private:
		return credential.Hidden
	case spec.HasWebScheme(text), !at.inList:
		return m.found.Text(site, spec.Text{{Text: text}})
	}
	return m.own.Text(site, spec.Text{{Text: text}})
}

// argument also hides the variables and headers that are given as flags.
func (m *entryMasker) argument(site spec.Site, word string) string {
	flag := site.Name
	if m.public.has(word) {
		return m.own.Text(site, spec.Text{{Text: word}})
	}
	separator := "="
	if flag == "--header" || flag == "-H" {
		separator = ":"
	}
	name, _, isPair := strings.Cut(word, separator)
	takesPair := separator == ":" || flag == "--env" || flag == "-e"
	if takesPair && isPair && !strings.ContainsAny(name, " ;(") {
		return name + separator + credential.Hidden
	}
	return m.found.Text(site, spec.Text{{Text: word}})
}

// hideFormer hides what stood where an inline secret now stands: most likely, its former value.
func hideFormer(before, after tree.Value) tree.Value {
	isMasked := func(v tree.Value) bool { return strings.Contains(v.Text, credential.Hidden) }
	switch {
	case before.Kind != after.Kind:
	case before.Kind == tree.String && isMasked(after) && before.Text != after.Text:
		return tree.Str(credential.Hidden)
	case before.Kind == tree.Map:
		for _, member := range before.Members {
			before = before.With([]string{member.Key}, hideFormer(member.Value, after.Get(member.Key)))
		}
	case before.Kind == tree.List && slices.ContainsFunc(after.Items, isMasked):
		before.Items = slices.Clone(before.Items)
		kept := stringsOf(after)
		for i, item := range before.Items {
			isRespelled := item.Text == "-y" || kept.has(strings.TrimSuffix(item.Text, "@latest")) ||
				kept.has(item.Text+"@latest")
			isKept := item.Kind == tree.String && (kept.has(item.Text) || isRespelled)
			if !isKept && (i >= len(after.Items) || !item.Equal(after.Items[i])) {
				before.Items[i] = tree.Str(credential.Hidden)
			}
		}
	}
	return before
}

// markChanged marks each string of shown behind which old and changed differ.
func markChanged(old, changed, shown tree.Value) tree.Value {
	if shown.Kind == tree.String {
		return tree.Str(shown.Text + changedMark)
	}
	shown.Items = slices.Clone(shown.Items)
	for i := range shown.Items {
		if !old.Items[i].Equal(changed.Items[i]) {
			shown.Items[i] = markChanged(old.Items[i], changed.Items[i], shown.Items[i])
		}
	}
	return shown
}
