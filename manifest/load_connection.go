package manifest

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

var (
	stdioAttributes  = []string{"command", "args", "env", "cwd"}
	remoteAttributes = []string{"url", "headers"}
)

// readConnection lays a block's connection over s. Another transport inherits none of it.
func (l *loader) readConnection(s *spec.Server, b *hclsyntax.Block) {
	body := b.Body
	l.switchTransportLocally(body)
	command := l.attribute(body, "command")
	address := l.attribute(body, "url")
	transport := l.transport(s.Transport, l.attribute(body, "type"), !command.IsNull(), !address.IsNull())
	changed := transport != s.Transport
	if changed {
		s.Transport = transport
		s.Command, s.Args, s.Env, s.Cwd = nil, nil, nil, nil
		s.URL, s.Headers, s.OAuth = nil, nil, nil
	}

	required := command
	if transport == spec.Stdio {
		l.refuseAttributes(body, remoteAttributes, transport)
		l.readStdio(s, body, command)
	} else {
		required = address
		l.refuseAttributes(body, stdioAttributes, transport)
		l.readRemote(s, body, address)
	}
	if required.IsNull() && (changed || body.Attributes[required.name] != nil) {
		l.report(b.DefRange(), spec.Missing(transport, spec.Attribute(required.name)))
	}
}

func (l *loader) readStdio(s *spec.Server, body *hclsyntax.Body, command value) {
	if body.Attributes["command"] != nil {
		s.Command = l.command(command)
	}
	if body.Attributes["args"] != nil {
		s.Args = l.arguments(body)
	}
	if attr := body.Attributes["env"]; attr != nil {
		s.Env = l.pairs(s.Env, attr)
	}
	if body.Attributes["cwd"] != nil {
		s.Cwd = l.anchored(l.attribute(body, "cwd"), true)
	}
}

func (l *loader) readRemote(s *spec.Server, body *hclsyntax.Body, address value) {
	if body.Attributes["url"] != nil {
		s.URL = l.textAt(spec.Site{Attribute: spec.URL}, address)
	}
	if attr := body.Attributes["headers"]; attr != nil {
		s.Headers = l.pairs(s.Headers, attr)
	}
}

// refuseAttributes reports those of the names that are set, since they belong to another transport.
func (l *loader) refuseAttributes(body *hclsyntax.Body, names []string, transport spec.Transport) {
	for _, name := range names {
		if l.attribute(body, name).IsNull() {
			continue
		}
		problem := diag.Errorf(diag.InvalidSpec, "%s does not belong in a server of type %s", name, transport).
			Next("a server has either command, args, env and cwd, or url and headers")
		l.report(body.Attributes[name].NameRange, problem)
	}
}

// switchTransportLocally lets the local file turn a command into a URL, or the reverse.
func (l *loader) switchTransportLocally(body *hclsyntax.Body) {
	command, address := body.Attributes["command"], body.Attributes["url"]
	if command == nil || address == nil || command.NameRange.Filename == address.NameRange.Filename {
		return
	}
	dropFrom(body, l.out.Path, "type")
	if address.NameRange.Filename == l.out.LocalPath {
		dropFrom(body, l.out.Path, stdioAttributes...)
		return
	}
	dropFrom(body, l.out.Path, remoteAttributes...)
	body.Blocks = slices.DeleteFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "oauth" })
}

func (l *loader) transport(inherited spec.Transport, declared value, hasCommand, hasURL bool) spec.Transport {
	if declared.usable() {
		if t, ok := spec.ParseTransport(l.plain(declared)); ok {
			return t
		}
		l.mistyped(declared, `"stdio", "http" or "sse"`, `type = "http"`)
	}
	switch {
	case hasURL && inherited != spec.SSE:
		return spec.HTTP
	case hasCommand || inherited == "":
		return spec.Stdio
	default:
		return inherited
	}
}

func (l *loader) command(v value) spec.Text {
	text := l.anchored(v, false)
	l.warnOfCredential(v, spec.Site{Attribute: spec.Command}, text)
	program, _, hasSpace := strings.Cut(text.String(), " ")
	if hasSpace && spec.ValidID(program) {
		l.report(v.at, diag.Notef(diag.InvalidSpec, "command is one program's name, spaces and all").
			Next("put its arguments in args"))
	}
	return text
}

func (l *loader) arguments(body *hclsyntax.Body) []spec.Text {
	var args []spec.Text
	var before spec.Preceding
	for _, item := range l.list(body, "args") {
		arg := l.textAt(spec.ArgumentAfter(before), item)
		args = append(args, arg)
		before = before.Then(arg.String())
	}
	return args
}

// textAt converts a value, and reports what is wrong with it at that site.
func (l *loader) textAt(site spec.Site, v value) spec.Text {
	reported := len(l.diags)
	text := l.text(v)
	if v.usable() && len(l.diags) == reported {
		l.reportError(v.at, site.Check(text))
		l.warnOfCredential(v, site, text)
	}
	return text
}

// pairs merges env or headers into the inherited ones, where null removes a name.
func (l *loader) pairs(inherited spec.Pairs, attr *hclsyntax.Attribute) spec.Pairs {
	members, null := l.members(attr.Name, attr.Expr)
	if null {
		return nil
	}
	attribute := spec.Attribute(attr.Name)
	// Pairs.Set would do, but for the time that it takes on thousands of names.
	pairs := slices.Clone(inherited)
	positions := map[string]int{}
	for i, pair := range pairs {
		positions[attribute.Fold(pair.Name)] = i
	}
	spellings := map[string]string{}
	removed := map[string]bool{}
	for _, member := range members {
		key := attribute.Fold(member.name)
		if first, twice := spellings[key]; twice && first != member.name {
			l.report(member.at, spec.SameHeader(first, member.name))
		}
		spellings[key] = member.name
		removed[member.name] = member.IsNull()

		site := spec.Site{Attribute: attribute, Name: member.name}
		pair := spec.Pair{Name: member.name, Value: l.textAt(site, member)}
		if i, known := positions[key]; known {
			pairs[i] = pair
		} else {
			positions[key] = len(pairs)
			pairs = append(pairs, pair)
		}
	}
	return slices.DeleteFunc(pairs, func(pair spec.Pair) bool { return removed[pair.Name] })
}
