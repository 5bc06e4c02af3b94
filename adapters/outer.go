package adapters

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// An entry on the exec or bridge route has two servers in it. The outer one is what the client starts: mcpsw.
// The inner one is the real server, and stands in mcpsw's arguments.

// writeBehindMcpsw spells the entry that runs the server through mcpsw exec or mcpsw bridge.
func (d *delivery) writeBehindMcpsw(route Route) *writer {
	dialect := d.to.Dialect
	variables := argv.Variables(d.server)
	outer := spec.Server{
		Transport:      spec.Stdio,
		Command:        d.mcpswCommand(),
		Switch:         d.server.Switch,
		StartupTimeout: d.server.StartupTimeout,
		ToolTimeout:    d.server.ToolTimeout,
	}
	if route != Bridge {
		outer.AllowTools = d.server.AllowTools
		outer.DenyTools = d.server.DenyTools
	}
	inner := dialect.withOwnWorkspace(d.server)
	outer.Env, inner.Env = dialect.divideEnv(inner.Env, slices.Concat(variables, homeVariables(inner)))
	// Among arguments order counts, where in the manifest it does not.
	inner.Env = sortedByName(inner.Env)
	inner.Headers = sortedByName(inner.Headers)
	outer.Args = argv.Encode(argv.Mode(route), inner, dialect.keepsArgument)

	var unforwarded []string
	required := requiredVariables(d.server)
	for _, variable := range variables {
		forwarding, ok := dialect.forward(variable, !slices.Contains(required, variable))
		outer.Env = append(outer.Env, forwarding...)
		if !ok {
			unforwarded = append(unforwarded, variable)
		}
	}
	outer.Env = append(outer.Env, dialect.forwardWorkspace(inner)...)
	outer.Env = append(outer.Env, d.networkEnv(outer.Env)...)

	w := d.write(&outer)
	for i, g := range w.gaps {
		if g.remedy == "" {
			w.gaps[i].remedy = "set mcpsw_path to a plainer path"
		}
	}
	if unforwarded != nil {
		w.gaps = append(w.gaps, gap{
			code:   diag.UnsupportedField,
			what:   "cannot pass the variable " + strings.Join(unforwarded, " or ") + " on to a server",
			route:  noRoute,
			remedy: "keep the value in a file, dotenv or command secret",
		})
	}
	if dialect.Process.Inherits == Unknown && len(variables) > 0 && !dialect.refersTo(variables[0]) {
		w.note("is not known to pass its environment on; a file or command secret is sure to arrive")
	}
	return w
}

// mcpswCommand names mcpsw. Windows takes forward slashes too, which suit a client that would alter a backslash.
func (d *delivery) mcpswCommand() spec.Text {
	path := d.to.Program().Path
	if !d.to.Dialect.Expansion.keeps(spec.Command, path) {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	return spec.Literal(path)
}

func (d *Dialect) keepsArgument(literal string) bool {
	return d.Process.Shell.canQuote(literal) && d.Expansion.keeps(spec.Args, literal)
}

// divideEnv gives the entry's own env all that it can hold, since arguments are in sight of other users.
// forwarded lists the variables that mcpsw reads, which the entry's env must not overwrite.
func (d *Dialect) divideEnv(env spec.Pairs, forwarded []string) (outer, inner spec.Pairs) {
	for _, variable := range env {
		_, exact := d.Expansion.spell(spec.Env, variable.Value)
		refers := slices.ContainsFunc(variable.Value, isReference)
		if exact && !refers && d.Process.sets(variable) && !slices.Contains(forwarded, variable.Name) {
			outer = append(outer, variable)
		} else {
			inner = append(inner, variable)
		}
	}
	return outer, inner
}

func sortedByName(pairs spec.Pairs) spec.Pairs {
	return slices.SortedFunc(slices.Values(pairs), func(a, b spec.Pair) int { return strings.Compare(a.Name, b.Name) })
}

// requiredVariables lists the variables to which some reference has no default.
func requiredVariables(s spec.Server) []string {
	var required []string
	for _, ref := range s.Refs() {
		if ref.Kind == spec.FromEnv && ref.Default == nil {
			required = append(required, ref.Env)
		}
	}
	return required
}

// forward returns what an entry's env needs so that a variable reaches mcpsw, and reports whether it can.
func (d *Dialect) forward(variable string, optional bool) (spec.Pairs, bool) {
	inherits := d.Process.Inherits
	ref := spec.EnvRef(variable)
	pair := spec.Pair{Name: variable, Value: spec.Text{ref}}
	switch {
	case inherits == Everything && !optional && d.forwardsByName(pair) && !d.Process.drops(variable):
		// A client may look for a listed variable in a store of its own too.
		return spec.Pairs{pair}, true
	case inherits == Everything, inherits == Unknown && !d.refersTo(variable):
		return nil, true
	case inherits == EitherWay:
		value := raw(spellReference(d.Expansion.Doubtful, ref.Ref))
		return spec.Pairs{{Name: argv.AliasPrefix + variable, Value: value}}, true
	}
	if d.Process.drops(variable) {
		pair.Name = argv.AliasPrefix + variable
	}
	if unset := d.Expansion.Unset; unset == LosesAll || unset == FailsServer && optional {
		// With a default, a variable that is not set is mcpsw's business.
		ref.Ref.Default = new("")
	}
	if !d.forwardsByName(pair) && !d.Expansion.resolves(spec.Env, ref.Ref) {
		// An optional variable may yet be inherited, and the default covers the case that it is not.
		return nil, inherits == Unknown && optional
	}
	return spec.Pairs{pair}, true
}

// refersTo reports whether an entry's env has any way to ask for a variable.
func (d *Dialect) refersTo(variable string) bool {
	return d.Keys.Forward != "" || d.Expansion.resolves(spec.Env, spec.EnvRef(variable).Ref)
}

// runsMcpsw recognises mcpsw by its name or, since mcpsw_path may be anything, by its arguments.
func runsMcpsw(s spec.Server) bool {
	versioned := len(s.Args) > 1 && strings.HasPrefix(s.Args[1].String(), "--format=")
	return versioned || ProgramOf(s) == ProgramName
}

// innerServer returns the inner server of an entry that runs mcpsw, and any other server as it is.
func innerServer(outer spec.Server) (spec.Server, Route) {
	if !runsMcpsw(outer) {
		return outer, Native
	}
	mode, s, err := argv.Decode(outer.Args)
	if err != nil {
		return outer, Native
	}
	if s.Transport == spec.Stdio {
		s.Env = append(inheritedEnv(outer.Env, s), s.Env...)
	}
	if s.Cwd == nil {
		s.Cwd = outer.Cwd
	}
	if !s.Filtered() {
		s.AllowTools = outer.AllowTools
		s.DenyTools = outer.DenyTools
	}
	s.Switch = outer.Switch
	s.StartupTimeout = outer.StartupTimeout
	s.ToolTimeout = outer.ToolTimeout
	return s, Route(mode)
}

// inheritedEnv returns the variables of mcpsw's env that are meant for the inner server.
func inheritedEnv(env spec.Pairs, inner spec.Server) spec.Pairs {
	forwarded := argv.Variables(inner)
	return lists.Drop(env, func(variable spec.Pair) bool {
		_, overridden := inner.Env.Get(variable.Name)
		isForwarded := slices.Contains(forwarded, strings.TrimPrefix(variable.Name, argv.AliasPrefix))
		return overridden || isForwarded || variable.Name == argv.WorkspaceVariable
	})
}
