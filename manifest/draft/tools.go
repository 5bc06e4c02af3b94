package draft

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// SwitchTools shows or hides tools in the given clients, or else in all.
func (d *Draft) SwitchTools(server *manifest.Declared, clients, tools []string, on bool) error {
	for _, client := range clients {
		if !slices.Contains(server.Clients, client) {
			return notItsClient(server, client)
		}
	}
	base := server.Base.Filter()
	inherited := base
	if len(clients) == 0 {
		var err error
		inherited, err = switched(base, server, tools, on)
		if err != nil {
			return err
		}
		if err := d.setToolLists(edit.InServer(server.ID), base, inherited, spec.Filter{}); err != nil {
			return err
		}
		clients = clientsWithBlocks(server)
	}
	for _, client := range clients {
		old := base
		if i := slices.IndexFunc(server.Variants, func(v manifest.Wanted) bool { return v.Client == client }); i >= 0 {
			old = server.Variants[i].Server.Filter()
		}
		next, err := switched(old, server, tools, on)
		if err != nil {
			return err
		}
		if err := d.setToolLists(d.clientScope(server.ID, client), old, next, inherited); err != nil {
			return err
		}
	}
	return nil
}

func clientsWithBlocks(server *manifest.Declared) []string {
	var clients []string
	for _, variant := range server.Variants {
		if variant.Client != "" {
			clients = append(clients, variant.Client)
		}
	}
	return clients
}

// switched returns the filter with the tools shown or hidden. A tool's name may itself have a wildcard.
func switched(f spec.Filter, server *manifest.Declared, tools []string, on bool) (spec.Filter, error) {
	f = spec.Filter{Allow: slices.Clone(f.Allow), Deny: slices.Clone(f.Deny)}
	for _, tool := range tools {
		isMeant := func(listed string) bool { return spec.Matches(tool, listed) }
		if !on {
			f.Allow = slices.DeleteFunc(f.Allow, isMeant)
			mayPass := f.Allow == nil || slices.ContainsFunc(f.Allow, hasWildcard)
			if mayPass && !spec.Covers(f.Deny, tool) {
				f.Deny = append(f.Deny, tool)
			}
			continue
		}
		f.Deny = slices.DeleteFunc(f.Deny, isMeant)
		if i := slices.IndexFunc(f.Deny, func(pattern string) bool { return spec.Matches(pattern, tool) }); i >= 0 {
			const format = "%q in deny_tools hides %s along with other tools"
			return f, diag.Errorf(diag.InvalidSpec, format, f.Deny[i], tool).For("", server.ID).At(server.Place).
				Next("enable all that it hides, and disable those that you do not want")
		}
		if f.Allow != nil && !spec.Covers(f.Allow, tool) {
			f.Allow = append(f.Allow, tool)
		}
	}
	return f, nil
}

func hasWildcard(pattern string) bool { return strings.Contains(pattern, "*") }

// setToolLists changes a block's lists from old to next. Inherited is what the block has without lists of its own.
func (d *Draft) setToolLists(scope edit.Scope, old, next, inherited spec.Filter) error {
	if next.Allow != nil {
		inherits := inherited.Allow != nil && slices.Equal(next.Allow, inherited.Allow)
		if err := d.setToolList(scope, "allow_tools", old.Allow, next.Allow, inherits); err != nil {
			return err
		}
	}
	return d.setToolList(scope, "deny_tools", old.Deny, next.Deny, slices.Equal(next.Deny, inherited.Deny))
}

// setToolList leaves out a list that the block would inherit, so that switching back restores the text.
// It edits item by item, which keeps the comments.
func (d *Draft) setToolList(scope edit.Scope, name string, old, next []string, inherits bool) error {
	exists := d.get(scope, name).Exists()
	file := d.fileOf(scope, name)
	hidesMain := file == d.local && d.main.Get(scope, name).Exists()
	items, isWrittenOut := file.Get(scope, name).Items()
	switch {
	case exists && slices.Equal(old, next), !exists && inherits:
		return nil
	case inherits && !hidesMain:
		return d.Set(scope, name, "")
	case !isWrittenOut || len(items) != len(old) || !d.get(scope, name).Literal():
		return d.Set(scope, name, edit.Strings(next))
	}
	kept := len(old)
	for i, tool := range slices.Backward(old) {
		if !slices.Contains(next, tool) {
			file.Splice(scope, name, i, 1)
			kept--
		}
	}
	for i, tool := range next[kept:] {
		file.Splice(scope, name, kept+i, 0, edit.String(tool))
	}
	return nil
}

// AllowBridge sets bridge = true on a server, unless the manifest has decided that. It reports whether it did.
func (d *Draft) AllowBridge(id string) (bool, error) {
	if d.get(edit.InServer(id), "bridge").Exists() || d.get(nil, "bridge").Exists() {
		return false, nil
	}
	return true, d.Set(edit.InServer(id), "bridge", edit.True)
}
