package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

var clientSchema = schema{
	what:       "a top-level client block",
	attributes: []string{"path", "when", "like", "os", "plugin_state"},
}

func (l *loader) readClients(blocks hclsyntax.Blocks) {
	seen := map[string]hcl.Range{}
	for _, b := range blocks {
		if b.Type != "client" {
			continue
		}
		l.check(b.Body, clientSchema)
		if c, ok := l.readClient(b); ok && l.unique(seen, c.Name, b) {
			l.out.Clients[c.Name] = c
		}
	}
}

// readClient reads a top-level client block. It reports false for one that names no client.
func (l *loader) readClient(b *hclsyntax.Block) (Client, bool) {
	builtIn := l.Catalog.Canonical(b.Labels[0])
	c := Client{Name: cmp.Or(builtIn, b.Labels[0]), Like: builtIn}
	c.Off = !l.boolean(l.attribute(b.Body, "when"), true)
	defer l.switchOffIf(c.Off)()
	c.Path = l.path(l.attribute(b.Body, "path"), true)
	c.OS = l.system(l.attribute(b.Body, "os"))
	c.PluginState = l.boolean(l.attribute(b.Body, "plugin_state"), false)

	invalid := func(cause, next string) {
		l.report(b.DefRange(), diag.Errorf(diag.InvalidSpec, "client %q %s", c.Name, cause).Next("%s", next))
	}
	switch like := l.attribute(b.Body, "like"); {
	case like.IsNull() && builtIn == "":
		l.unknownClient(b.LabelRanges[0], c.Name, l.Catalog.Names)
		return c, false
	case like.IsNull():
	case builtIn != "":
		invalid("is built in, so it cannot be like another", "give the new client a name of its own")
	case !spec.ValidID(c.Name):
		invalid("has a name that cannot be used", spec.IDRule)
	case b.Body.Attributes["path"] == nil:
		invalid("needs a path", "set path to its config file")
	case like.usable():
		c.Like = l.Catalog.Canonical(l.plain(like))
		if c.Like == "" {
			l.unknownClient(like.at, l.plain(like), l.Catalog.Names)
		}
	}
	if c.PluginState && (l.out.Scope == Project || !slices.Contains(l.Catalog.PluginState, c.Like)) {
		takers := strings.Join(l.Catalog.PluginState, " and ")
		invalid("has no plugin state here", "plugin_state is for "+takers+" in user scope: remove it")
	}
	if c.Path != "" && l.out.Scope == Project {
		invalid("cannot have a path in a project", "remove it: a project's files have fixed names")
	}
	return c, true
}

// system converts the name of an operating system to Go's.
func (l *loader) system(v value) string {
	if !v.usable() {
		return ""
	}
	name := strings.ToLower(l.plain(v))
	switch name {
	case "macos":
		return "darwin"
	case "linux", "darwin", "windows":
	default:
		l.mistyped(v, `"linux", "darwin" or "windows"`, `os = "windows"`)
	}
	return name
}

// clientName resolves a spelling to a declared or built-in client, or reports it and returns "".
func (l *loader) clientName(spelling string, at hcl.Range) string {
	name := l.out.ClientName(spelling, l.Catalog)
	if name == "" {
		l.unknownClient(at, spelling, append(sortedKeys(l.out.Clients), l.Catalog.Names...))
	}
	return name
}

// ClientName resolves a spelling to a declared or built-in client. It returns "" for an unknown one.
func (m *Manifest) ClientName(spelling string, catalog Catalog) string {
	for name := range m.Clients {
		if strings.EqualFold(name, spelling) {
			return name
		}
	}
	return catalog.Canonical(spelling)
}

func (l *loader) unknownClient(at hcl.Range, spelling string, known []string) {
	const otherwise = "`mcpsw clients --all` lists them, and a top-level client block with `like` adds one"
	hint := diag.Suggest(spelling, known, otherwise)
	l.report(at, diag.Errorf(diag.ManifestInvalid, "there is no client %q", spelling).Next("%s", hint))
}

func (l *loader) clientList(items []value) []string {
	names := []string{}
	for _, item := range items {
		if !item.usable() {
			continue
		}
		name := l.clientName(l.plain(item), item.at)
		if name != "" {
			names = lists.AppendNew(names, name)
		}
	}
	return names
}

// clientsAttribute reads a list of clients, which is nil when left out. Only a computed list may be empty.
func (l *loader) clientsAttribute(body *hclsyntax.Body) []string {
	items := l.list(body, "clients")
	if items == nil {
		return nil
	}
	if expr := body.Attributes["clients"].Expr; isEmptyList(expr) {
		l.report(expr.Range(), diag.Errorf(diag.InvalidSpec, "clients is empty").
			Next("name at least one client; enabled = false switches a server off"))
	}
	return l.clientList(items)
}

// isEmptyList reports whether an expression is [] as written.
func isEmptyList(expr hclsyntax.Expression) bool {
	tuple, ok := expr.(*hclsyntax.TupleConsExpr)
	return ok && len(tuple.Exprs) == 0
}
