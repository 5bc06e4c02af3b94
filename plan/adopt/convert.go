package adopt

import (
	"cmp"
	"errors"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// member is what one client has of a server, in the manifest's terms. Its credentials are still in it.
type member struct {
	// entries has more than one where several directories share the server.
	entries []entry
	// server writes the same entry again, and forOthers is what other clients should get.
	server, forOthers spec.Server
	bridged           bool
	tree              spec.Tree
}

func (m *member) client() string   { return m.entries[0].client }
func (m *member) name() string     { return m.entries[0].name }
func (m *member) formerID() string { return m.entries[0].formerID }

// id returns the ID that its server would have.
func (m *member) id() string { return cmp.Or(m.formerID(), spec.ToID(m.name())) }

// directories is nil for a server that the client has everywhere.
func (m *member) directories() []string {
	var directories []string
	for _, e := range m.entries {
		if e.directory != "" {
			directories = append(directories, e.directory)
		}
	}
	return directories
}

// deliver spells a server for the member's client, whose own text all raw parts are.
func (m *member) deliver(server spec.Server) adapters.Delivery {
	wanted := manifest.Wanted{Client: m.client(), Name: m.name(), Server: server, Bridge: m.bridged}
	for _, text := range server.Texts() {
		for _, part := range text {
			if part.Raw {
				wanted.OwnRaw = append(wanted.OwnRaw, part.Text)
			}
		}
	}
	return m.entries[0].deliver(wanted)
}

// meaning is the server that an entry stands for, with its client's settings as extra.
type meaning struct {
	server spec.Server
	// bridged is set when it takes bridge = true to write the entry again.
	bridged bool
	// tree is what the entry says of a lock, which server then knows nothing of.
	tree spec.Tree
	// private names the settings that were left out because they hold a credential.
	private []string
}

func meaningOf(parsed *adapters.Entry, machine host.Machine) meaning {
	server, route := parsed.Portable()
	server = withNamesRead(parsed, server)
	// The manifest would expand a ~, and start a relative directory at itself, where the client does something else.
	if len(server.Command) > 0 && machine.Expand(server.Command[0].Text) != server.Command[0].Text {
		server.Command = startingRaw(server.Command)
	}
	if len(server.Cwd) > 0 && server.Cwd[0].Ref == nil && !spec.IsAbs(server.Cwd[0].Text) {
		server.Cwd = startingRaw(server.Cwd)
	}
	settings := server.Extra.Leaves()
	server.Extra = tree.Value{}
	var private []string
	for _, leaf := range settings {
		if holdsCredential(leaf.Path[len(leaf.Path)-1], leaf.Value) {
			private = append(private, strings.Join(leaf.Path, "."))
		} else if leaf.Value.Kind != tree.Opaque {
			server.Extra = server.Extra.With(leaf.Path, leaf.Value)
		}
	}
	meant := meaning{server: server, private: private, tree: server.Tree}
	meant.server.Tree = spec.Tree{}
	meant.bridged = route == adapters.Bridge && (!server.Tree.Lazy || server.Filtered())
	return meant
}

func startingRaw(text spec.Text) spec.Text {
	return spec.Text{{Text: text[0].Text, Raw: true}}.Append(text[1:]...)
}

// holdsCredential reports whether a client's setting may have a credential anywhere in it.
func holdsCredential(key string, value tree.Value) bool {
	return len(credential.FindInSetting(key, value, credential.Possible)) > 0
}

// convert reads an entry, or says why it stays unmanaged.
func (im *importer) convert(e entry) (*member, bool) {
	if e.isBundled() {
		im.skip(e, diag.Note, "%s installed it, and keeps it up to date", e.client)
		return nil, false
	}
	parsed := bestReading(e)
	if fault := parsed.Fault(); fault != "" {
		warning := leftUnmanaged(e, diag.Warning, "it is not a server that %s can start: %s", e.client, fault)
		im.report(warning.Next("repair it there, and run `mcpsw import`"))
		return nil, false
	}
	if err := parsed.AsWritten().CheckSize(); err != nil {
		im.skip(e, diag.Warning, "a manifest cannot hold it: %v", err)
		return nil, false
	}
	meant := meaningOf(parsed, im.draft.Machine())
	if runsCredential(parsed, meant.server) {
		const format = "%s runs a command for one of its values, and that command holds a credential"
		im.skip(e, diag.Warning, format, e.client)
		return nil, false
	}
	m := &member{
		entries:   []entry{e},
		server:    meant.server,
		forOthers: im.forOthers(e, parsed, meant.server),
		bridged:   meant.bridged,
		tree:      meant.tree,
	}
	if reason := m.obstacle(); reason != "" {
		im.skip(e, diag.Warning, "%s", reason)
		return nil, false
	}
	for _, warning := range warnOfWhatStays(e.client, parsed, meant.private) {
		im.report(e.about(warning))
	}
	if file := im.request.DeniesTools(e.destination, e.name); file != "" {
		const format = "%s denies some of this server's tools in %s, and that rule stays with it"
		warning := diag.Warningf(diag.NotImported, format, e.client, im.draft.Machine().Abbreviate(file))
		im.report(e.about(warning.Next("to hide them from other clients too, use `mcpsw disable ID --tool NAME`")))
	}
	return m, true
}

// bestReading allows for a stranded entry that is in its client's own dialect, and only in the wrong place.
func bestReading(e entry) *adapters.Entry {
	if !e.isStranded() {
		return e.parsed
	}
	unknownKeys := func(parsed *adapters.Entry) int { return len(parsed.Rest(parsed.Fields()).Members) }
	own := e.readAsClient(e.parsed.Value)
	if own.Fault() == "" && (e.parsed.Fault() != "" || unknownKeys(own) < unknownKeys(e.parsed)) {
		return own
	}
	return e.parsed
}

// obstacle says why the manifest cannot stand for the member, or is "".
func (m *member) obstacle() string {
	if m.name() == "" {
		return "it has no name"
	}
	problems := diag.From(errors.Join(spec.CheckOneLine("its name", m.name()), m.server.Validate()))
	if len(problems) == 0 {
		delivery := m.deliver(m.server)
		if delivery.Unsupported && !delivery.Hold {
			return delivery.Reason
		}
		problems = delivery.Diagnostics
	}
	for _, problem := range problems {
		if problem.Severity == diag.Error {
			return "a manifest cannot hold it: " + problem.Message
		}
	}
	return ""
}
