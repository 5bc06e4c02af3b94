package adapters

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Filter is the keys that hide tools.
type Filter struct {
	Allow, Deny Key
	// AllowWins is set when the deny list is ignored, or refused, beside an allow list.
	AllowWins bool
	// AllowsNone is set when an empty allow list hides every tool.
	AllowsNone bool
	// Globs is set when * in a name is a wildcard.
	Globs bool
}

func (e *Entry) readFilter() {
	keys := &e.dialect.Filter
	allowed := e.names(keys.Allow)
	allowsAll := slices.Contains(allowed, "*") || len(allowed) == 0 && !keys.AllowsNone
	if !allowsAll {
		e.server.AllowTools = allowed
	}
	e.server.DenyTools = e.names(keys.Deny)
}

func (w *writer) filter(allow, deny []string) {
	keys := &w.dialect.Filter
	if slices.Contains(allow, "*") {
		allow = nil
	}
	oneListOnly := keys.AllowWins || keys.Deny == nil
	if allow != nil && oneListOnly && !hasWildcard(allow) {
		allow = lists.Drop(allow, func(tool string) bool { return spec.Covers(deny, tool) })
		deny = nil
	}
	if w.alters(allow...) || w.alters(deny...) {
		w.lack(Bridge, "would alter the name of a tool")
	}
	if allow != nil {
		w.allow(allow)
	}
	if len(deny) > 0 {
		w.deny(deny, allow != nil)
	}
}

func (w *writer) allow(tools []string) {
	keys := &w.dialect.Filter
	switch {
	case keys.Allow == nil:
		w.lack(Bridge, "cannot enforce allow_tools")
	case len(tools) == 0 && !keys.AllowsNone:
		w.lack(Bridge, "cannot enforce an empty allow_tools")
	case !keys.Globs && hasWildcard(tools):
		w.lack(Bridge, "has no wildcards in allow_tools")
	default:
		w.own(FieldAllowTools, keys.Allow, tree.Strs(tools))
	}
}

func (w *writer) deny(tools []string, besideAllowList bool) {
	keys := &w.dialect.Filter
	switch {
	case keys.Deny == nil || keys.AllowWins && besideAllowList:
		w.lack(Bridge, "cannot enforce deny_tools")
	case !keys.Globs && hasWildcard(tools):
		w.lack(Bridge, "has no wildcards in deny_tools")
	default:
		if keys.AllowWins {
			// An allow list that the client stored would cancel ours, so its absence is owned too.
			w.own(FieldAllowTools, keys.Allow, tree.Value{})
		}
		w.own(FieldDenyTools, keys.Deny, tree.Strs(tools))
	}
}

func hasWildcard(tools []string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool { return strings.Contains(tool, "*") })
}
