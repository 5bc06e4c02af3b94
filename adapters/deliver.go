package adapters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Recipient is all that a delivery knows about the client that gets the entry.
type Recipient struct {
	// Name is what the manifest calls the client.
	Name    string
	Dialect *Dialect
	// Format is that of the file that will hold the entry.
	Format   document.Format
	NameRule func(name string) string
	// OS is the system that the client runs on. HostOS and Home are those of the machine that evaluated the manifest.
	OS, HostOS, Home string
	// ForTeam is set for a file that other machines use too.
	ForTeam bool
	// Program is asked only for an entry that runs mcpsw.
	Program func() Program
}

// Order is a server to be delivered.
type Order struct {
	Wanted manifest.Wanted
	// Reveal returns the value of an inline secret. If it is nil or returns "", a stand-in is written.
	Reveal func(*spec.Ref) string
	// Exists is set when the file has an entry of this name already, so that the rule for new names does not apply.
	Exists bool
}

// Delivery is a server as one client gets it.
type Delivery struct {
	// Entry is nil when the server is left out: it is switched off, or Unsupported.
	Entry *Entry
	// Fields are those that the manifest owns.
	Fields []Field
	Route  Route
	// Reason says why the route is not native, or why the server is Unsupported.
	Reason      string
	Unsupported bool
	// Hold is set beside Unsupported when an entry that the client already has must stay as it is.
	Hold bool
	// Concern is a warning about the entry on which a person must decide before it is written.
	Concern *diag.Diagnostic

	// SecretValues are the inline values in the entry, and SecretStrings the strings that hold them, perhaps escaped.
	SecretValues  []string
	SecretStrings []string

	// Diagnostics, like Concern, have no client, server or place yet.
	Diagnostics diag.List
}

// delivery is one run of Deliver.
type delivery struct {
	to    Recipient
	order Order
	// server is the wanted one with its inline secrets filled in, and secrets holds their values.
	server  spec.Server
	secrets []string
	// rawRule is nil for a server without raw text.
	rawRule *rawRule
}

// Deliver spells a server for a client by the first route that is exact. It depends on nothing but its arguments.
func Deliver(to Recipient, order Order) Delivery {
	if order.Wanted.Server.Disabled() && to.Dialect.Switch.Key == "" {
		return Delivery{Route: Native}
	}
	d := delivery{to: to, order: order, server: order.Wanted.Server}
	nameProblems := d.checkName()
	if nameProblems.Err() != nil {
		return Delivery{Route: Native, Diagnostics: nameProblems}
	}
	d.fillInline()
	if hasPart(&d.server, isRaw) {
		d.rawRule = newRawRule(to.Dialect, &order.Wanted)
		d.server = d.rawRule.protectOwnVariables(d.server)
	}
	unlocked := d.unlockAcrossSystems()

	out := d.route()
	out.Diagnostics = slices.Concat(out.Diagnostics, nameProblems, unlocked)
	return out
}

func (d *delivery) checkName() diag.List {
	if d.to.NameRule == nil {
		return nil
	}
	client, name := d.to.Name, d.order.Wanted.Name
	rule := d.to.NameRule(name)
	if rule == "" {
		return nil
	}
	problem := diag.Errorf(diag.InvalidServerID, "%s refuses the name %q: it %s", client, name, rule)
	if d.order.Exists {
		problem = diag.Notef(diag.InvalidServerID, "the name %q stays as it is, although %s %s", name, client, rule)
	}
	return diag.List{problem.Next(`give it another name there: client %q { name = "..." }`, client)}
}

func (d *delivery) route() Delivery {
	native := d.writeNative()
	gaps := append(d.requirements(), native.gaps...)
	if len(gaps) == 0 {
		return d.finish(native, Delivery{Route: Native})
	}
	decisive := widest(gaps)
	if decisive.route == noRoute {
		return d.refuse(decisive)
	}
	outer := d.writeBehindMcpsw(decisive.route)
	if decisive.route == Bridge && !d.bridgeAllowed() {
		decisive.remedy = d.bridgeRemedy()
		if len(outer.gaps) > 0 {
			decisive.remedy = "set bridge = true and " + widest(outer.gaps).remedy
		}
		return d.refuse(decisive)
	}
	if len(outer.gaps) > 0 {
		return d.refuse(widest(outer.gaps))
	}
	return d.finish(outer, Delivery{
		Route:       decisive.route,
		Reason:      d.to.Name + " " + decisive.what,
		Diagnostics: d.to.Program().caveats(),
	})
}

// write spells a server, which may be mcpsw itself, in the client's own keys.
func (d *delivery) write(s *spec.Server) *writer {
	w := &writer{dialect: d.to.Dialect, rawRule: d.rawRule, secrets: d.secrets}
	w.write(d.order.Wanted.Name, s)
	return w
}

func (d *delivery) writeNative() *writer {
	if d.to.OS != "windows" || !d.to.Dialect.Windows.WrapsShims || !isShim(d.server.Command) {
		return d.write(&d.server)
	}
	if d.to.ForTeam {
		w := d.write(&d.server)
		w.note("needs cmd /c before %s on Windows, which a project's file cannot have for one system", d.server.Command)
		return w
	}
	wrapped, ok := wrapShim(d.server)
	w := d.write(&wrapped)
	if !ok {
		w.lack(Exec, "needs cmd /c, which would alter an argument")
	}
	return w
}

func (d *delivery) refuse(g gap) Delivery {
	out := Delivery{Reason: d.to.Name + " " + g.what}
	if d.server.Disabled() {
		return out
	}
	remedy := g.remedy
	if g.override != "" {
		without := fmt.Sprintf("do without it there: client %q { %s }", d.to.Name, g.override)
		remedy = strings.TrimPrefix(remedy+"; "+without, "; ")
	}
	warning := diag.Warningf(g.code, "%s, so it does not get this server", out.Reason)
	out.Diagnostics = diag.List{warning.Next("%s, or leave %s out of the server's clients", remedy, d.to.Name)}
	out.Unsupported = true
	out.Hold = g.holds
	return out
}

// finish completes a delivery whose route is settled.
func (d *delivery) finish(w *writer, out Delivery) Delivery {
	out.Diagnostics = append(out.Diagnostics, d.checkSignIn(out.Route)...)
	for _, note := range w.notes {
		out.Diagnostics = append(out.Diagnostics, diag.Notef(diag.UnsupportedField, "%s %s", d.to.Name, note))
	}
	out.Diagnostics = append(out.Diagnostics, d.addExtra(w)...)
	out.Diagnostics = append(out.Diagnostics, d.checkEssentials()...)

	out.Entry = d.to.Dialect.Read(w.entry)
	out.Diagnostics = append(out.Diagnostics, d.checkPolicy(out.Entry)...)
	out.Fields = w.fields
	out.SecretValues = d.secrets
	out.SecretStrings = stringsAmong(w.entry, w.secretStrings)
	out.Concern = d.checkPaths(out.Route)
	if d.server.Extra.Exists() && out.Entry.Fatal() {
		const format = "with this extra, %s would load no server: %s"
		problem := diag.Errorf(diag.InvalidSpec, format, d.to.Name, out.Entry.Fault())
		out.Diagnostics = append(out.Diagnostics, problem.Next("remove that key from extra"))
	}
	return out
}

// checkPolicy warns about an entry that the client would skip.
func (d *delivery) checkPolicy(entry *Entry) diag.List {
	skips := d.to.Dialect.Validation.Skips
	if skips == nil {
		return nil
	}
	why := skips(entry.AsWritten())
	if why == "" {
		return nil
	}
	warning := diag.Warningf(diag.Blocked, "%s will not start this server: %s", d.to.Name, why)
	return diag.List{warning.Next("change that in the server, or leave %s out of its clients", d.to.Name)}
}

// PluginState is the entry that marks a server as an enabled plugin in a client's settings.
func (d *Dialect) PluginState() Delivery {
	return Delivery{Entry: d.Read(tree.Boolean(true)), Fields: []Field{fieldExtra}, Route: Native}
}
