package adopt

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/edit"
)

// write puts one change in the manifest's text: in the server's own block if all its entries have it, else in the client's.
func (im *importer) write(s *manifest.Declared, r *revision, c change, all []*revision) bool {
	base, own := edit.InServer(s.ID), im.clientScope(s.ID, r.client.Name)
	scope, value := own, c.overriding()
	if im.shared(s, r, c, all) {
		if r != all[slices.IndexFunc(all, func(o *revision) bool { return !im.overrides(s, o, c) })] {
			return true // the first of them wrote it
		}
		scope, value = base, c.value
	} else if c.value == "" && !im.get(c.within(base), c.path...).Exists() {
		value = ""
	}
	holder := im.get(c.within(own), c.path...)
	if !holder.Exists() && c.path[0] != "extra" {
		holder = im.get(c.within(base), c.path...)
	}
	items, listed := holder.Items()
	piecewise := c.path[0] == "args" && !c.afresh && listed && len(items) == len(r.wanted.Args) && len(r.next.Args) > 0
	if !piecewise && !holder.Literal() || piecewise && !keepsExpressions(items, r) {
		r.refuse("%s is computed in the manifest", c.path[0])
		return false
	}

	scope = c.within(scope)
	file := im.fileOf(scope, c.path[0])
	if file == im.local && im.main.Get(scope, c.path...).Exists() && len(c.path) == 1 {
		value = c.overriding()
	}
	// The local file replaces an attribute as a whole, and a client block a list, so each starts from a copy.
	if !file.Get(scope, c.path[0]).Exists() && piecewise {
		file.Set(scope, "args", holder.Source())
	} else if !file.Get(scope, c.path[0]).Exists() && len(c.path) > 1 {
		file.Set(scope, c.path[0], im.main.Get(scope, c.path[0]).Source())
	}
	switch {
	case piecewise:
		im.splice(file, scope, items, r)
	case c.path[0] == "oauth":
		file.Remove(scope.OAuth())
		file.Set(scope, "oauth", value)
	case c.inOAuth:
		file.Ensure(scope)
		fallthrough
	default:
		file.SetKey(scope, c.path, value)
	}
	if r.next.Transport == manifest.Stdio && c.afresh {
		file.Remove(scope.OAuth())
	}
	return true
}

func (c change) within(scope edit.Scope) edit.Scope {
	if c.inOAuth {
		return scope.OAuth()
	}
	return scope
}

// overrides reports whether a client's block decides what a change is about.
func (im *importer) overrides(s *manifest.Declared, r *revision, c change) bool {
	own := im.clientScope(s.ID, r.client.Name)
	inherits := r.wanted.Transport == s.Base.Transport || !slices.Contains(connectionAttributes, c.path[0])
	return c.path[0] == "extra" || !inherits || im.get(c.within(own), c.path...).Exists() ||
		c.afresh && slices.ContainsFunc(connectionAttributes, func(name string) bool { return im.get(own, name).Exists() })
}

// shared reports whether every entry that inherits from the server's own block has had this very change.
func (im *importer) shared(s *manifest.Declared, r *revision, c change, all []*revision) bool {
	if im.overrides(s, r, c) || slices.ContainsFunc(s.Targets, func(t manifest.Target) bool { return !im.HasClient(t.Client) || slices.Contains(im.broken, t.Client) }) {
		return false
	}
	return !slices.ContainsFunc(all, func(o *revision) bool {
		if c.afresh {
			return connection(o.next) != connection(r.next) || o.next.Transport != r.next.Transport || len(o.changes) != len(r.changes) || !o.has(c)
		}
		return !im.overrides(s, o, c) && !o.has(c)
	})
}

func (r *revision) has(c change) bool {
	return slices.ContainsFunc(r.changes, func(o change) bool { return o.key() == c.key() && o.value == c.value })
}

// keepsExpressions reports whether every computed argument is still there, or is gone with nothing in its place.
func keepsExpressions(items []edit.Node, r *revision) bool {
	for i, source := range align(r.wanted.Args, r.next.Args) {
		if source >= 0 && !items[source].Literal() && !r.wanted.Args[source].Equal(r.next.Args[i]) {
			return false
		}
	}
	return true
}

// splice rewrites the arguments between the first and the last that differ.
func (im *importer) splice(file *edit.File, scope edit.Scope, items []edit.Node, r *revision) {
	old, next := r.wanted.Args, r.next.Args
	exprs := im.style.Texts(next)
	for i, source := range align(old, next) {
		if source >= 0 && old[source].Equal(next[i]) {
			exprs[i] = items[source].Source()
		}
	}
	head, tail := 0, 0
	for head < min(len(old), len(next)) && old[head].Equal(next[head]) {
		head++
	}
	for head+tail < min(len(old), len(next)) && old[len(old)-1-tail].Equal(next[len(next)-1-tail]) {
		tail++
	}
	file.Splice(scope, "args", head, len(old)-head-tail, exprs[head:len(next)-tail]...)
}
