package draft

import (
	"maps"
	"slices"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Shape is what a server's block says: what any client gets, and what those get that have a block of their own.
type Shape struct {
	Base    manifest.Wanted
	Clients []manifest.Wanted
}

// ShapeOf returns a server's shape, which the caller may change.
func ShapeOf(server *manifest.Declared) Shape {
	return Shape{Base: server.Variants[0], Clients: slices.Clone(server.Variants[1:])}
}

// For returns what a client gets.
func (s Shape) For(client string) manifest.Wanted {
	if i := s.index(client); i >= 0 {
		return s.Clients[i]
	}
	wanted := s.Base
	wanted.Client = client
	return wanted
}

// Put says what a client gets.
func (s *Shape) Put(wanted manifest.Wanted) {
	if i := s.index(wanted.Client); i >= 0 {
		s.Clients[i] = wanted
	} else {
		s.Clients = append(s.Clients, wanted)
	}
}

func (s Shape) index(client string) int {
	return slices.IndexFunc(s.Clients, func(wanted manifest.Wanted) bool { return wanted.Client == client })
}

// Map returns the shape with the base and each client's server passed through change.
func (s Shape) Map(change func(spec.Server) spec.Server) Shape {
	s.Base.Server = change(s.Base.Server)
	s.Clients = slices.Clone(s.Clients)
	for i := range s.Clients {
		s.Clients[i].Server = change(s.Clients[i].Server)
	}
	return s
}

// Reshape adds to a patch what gives a server another shape, and drops what its client blocks merely repeat.
// It reports false if that would replace an expression, or if the local file has a say; the patch is then of no use.
func (d *Draft) Reshape(p *Patch, server *manifest.Declared, to Shape) bool {
	from := ShapeOf(server)
	if !d.IsShared(edit.InServer(server.ID)) || !d.reshapeBase(p, server.ID, from.Base, to.Base) {
		return false
	}
	newTransport := from.Base.Server.Transport != to.Base.Server.Transport
	for _, wanted := range to.Clients {
		o := overrides{
			scope: d.clientScope(server.ID, wanted.Client),
			old:   d.override(from.Base, from.For(wanted.Client)),
			next:  d.override(to.Base, wanted),
		}
		if newTransport && d.main.Has(o.scope) && !d.IsLiteral(o.scope) || !d.reshapeClient(p, o) {
			return false
		}
	}
	return true
}

func (d *Draft) reshapeBase(p *Patch, id string, from, to manifest.Wanted) bool {
	scope := edit.InServer(id)
	for _, c := range differences(d.style, from.Server, to.Server) {
		if !d.main.Get(c.within(scope), c.attribute).Literal() {
			return false
		}
		p.do(scope, func(file *edit.File) { file.SetKey(c.within(scope), c.path(), c.value) })
	}
	if from.Server.Transport != to.Server.Transport {
		// New attributes come last, but people look for the connection first.
		for _, name := range lists.Without(d.main.Names(scope), connectionAttributes) {
			p.Set(scope, name, "")
			p.Set(scope, name, d.main.Get(scope, name).Source())
		}
	}
	if to.Bridge && !from.Bridge {
		p.Set(scope, "bridge", edit.True)
		return d.main.Get(scope, "bridge").Literal()
	}
	return true
}

// overrides is the shortest block for one client, before and after a change.
type overrides struct {
	scope     edit.Scope
	old, next edit.Block
}

func (d *Draft) reshapeClient(p *Patch, o overrides) bool {
	old, next := valuesOf(o.old), valuesOf(o.next)
	var dropped []string
	for _, name := range d.main.Names(o.scope) {
		// With enabled, even the inherited value says something: it overrules the client's own switch.
		repeats := (agreeOn[name] != nil || name == "name") && name != "enabled" && d.main.Get(o.scope, name).Literal()
		if next[name] == "" && (old[name] != "" || repeats) {
			dropped = append(dropped, name)
		}
	}
	var set []edit.Attribute
	for _, attribute := range o.next.Attributes {
		if attribute.Value != "" && attribute.Value != old[attribute.Name] {
			set = append(set, attribute)
		}
	}
	for _, name := range dropped {
		set = append(set, edit.Attribute{Name: name})
	}
	for _, attribute := range set {
		if !d.main.Get(o.scope, attribute.Name).Literal() {
			return false
		}
		p.Set(o.scope, attribute.Name, attribute.Value)
	}
	return d.reshapeOAuth(p, o)
}

func (d *Draft) reshapeOAuth(p *Patch, o overrides) bool {
	sameBlock := func(a, b edit.Block) bool { return maps.Equal(valuesOf(a), valuesOf(b)) }
	repeats := len(o.next.Blocks) == 0 && d.IsLiteral(o.scope.OAuth())
	if slices.EqualFunc(o.old.Blocks, o.next.Blocks, sameBlock) && !repeats {
		return true
	}
	p.do(o.scope, func(file *edit.File) {
		file.Remove(o.scope.OAuth())
		for _, block := range o.next.Blocks {
			file.Add(o.scope, block)
		}
		if file.Blank(o.scope) {
			file.Remove(o.scope)
		}
	})
	return !d.main.Has(o.scope.OAuth()) || d.IsLiteral(o.scope.OAuth())
}

func valuesOf(block edit.Block) map[string]edit.Expr {
	values := map[string]edit.Expr{}
	for _, attribute := range block.Attributes {
		values[attribute.Name] = attribute.Value
	}
	return values
}
