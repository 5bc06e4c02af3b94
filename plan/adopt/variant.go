package adopt

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// variantOf returns a member as the manifest holds it, with its credentials moved into secrets.
func (im *importer) variantOf(m *member, keeper *draft.SecretKeeper, id string) draft.Variant {
	client := m.client()
	keeper.Personal = m.entries[0].personal
	own := launcher.RewriteAllButPackages(m.server, func(site spec.Site, text spec.Text) spec.Text {
		return concealOwn(keeper, m.entries[0], site, text)
	})
	forOthers := launcher.RewriteAllButPackages(m.forOthers, func(site spec.Site, text spec.Text) spec.Text {
		return keeper.Conceal(client, site, text)
	})
	im.listLiterals(id, spec.Server{}, own)
	return draft.Variant{
		Own: manifest.Wanted{
			Client:      client,
			Name:        m.name(),
			Server:      own,
			Bridge:      m.bridged || draft.NeedsBridge(own, client) || draft.NeedsBridge(forOthers, client),
			Directories: m.directories(),
			Package:     packageOf(m.tree),
		},
		ForOthers: forOthers,
	}
}

// concealOwn moves the credentials out of a text that its client keeps. A command that the client runs is none.
func concealOwn(keeper *draft.SecretKeeper, e entry, site spec.Site, text spec.Text) spec.Text {
	if command := e.parsed.CommandIn(site, text); command != nil && !commandHoldsCredential(command) {
		return text
	}
	return keeper.Conceal(e.client, site, withRawDefaults(keeper, text))
}

// runsCredential reports whether the client runs a value that can neither stand in the manifest nor become a secret.
func runsCredential(parsed *adapters.Entry, server spec.Server) bool {
	for site, text := range server.Texts() {
		if command := parsed.CommandIn(site, text); command != nil && commandHoldsCredential(command) {
			return true
		}
	}
	return false
}

func packageOf(tree spec.Tree) manifest.Package {
	settings := manifest.Package{Lazy: tree.Lazy}
	if tree.Scripts {
		settings.InstallScripts = manifest.RunScripts
	}
	return settings
}

// forOthers returns what other clients should get of an entry's server.
func (im *importer) forOthers(e entry, parsed *adapters.Entry, server spec.Server) spec.Server {
	portable := parsed.ForOthers(server, e.secretsDir(im.draft.Manifest))
	// A secret's command stands in the manifest, so one with a credential in it stays the client's own text.
	if slices.ContainsFunc(portable.Refs(), commandHoldsCredential) {
		portable = server
	}
	if ignoredSwitch(parsed) != "" {
		portable.Switch = spec.Off
	}
	return portable
}

func commandHoldsCredential(ref *spec.Ref) bool {
	if ref.Name != "" {
		return false
	}
	for site, word := range (spec.Server{Args: spec.Literals(ref.Command...)}).Texts() {
		if len(credential.Find(site, word, credential.Possible)) > 0 {
			return true
		}
	}
	return false
}

// ignoredSwitch returns the key by which a person has switched an entry off, if its client takes no notice of it.
func ignoredSwitch(parsed *adapters.Entry) string {
	switch {
	case parsed.Off():
		return ""
	case parsed.Value.Get("disabled").Is(true):
		return "disabled"
	case parsed.Value.Get("enabled").Is(false):
		return "enabled"
	default:
		return ""
	}
}

// withRawDefaults leaves a variable to its client where its default is a credential, which a secret block cannot hide.
func withRawDefaults(keeper *draft.SecretKeeper, text spec.Text) spec.Text {
	var out spec.Text
	for _, part := range text {
		if part.Ref == nil || !keeper.HasSecretDefault(part.Ref) {
			out = out.Append(part)
			continue
		}
		syntax := reference.BracedDefault
		out = out.Append(
			spec.Part{Text: syntax.Open + part.Ref.Env + ":-", Raw: true},
			part, // Conceal puts the secret for the default here.
			spec.Part{Text: syntax.Close, Raw: true},
		)
	}
	return out
}

// alignTransports lets a client that cannot tell HTTP from SSE agree with one that can.
func (g *group) alignTransports() {
	var unsure, sure []*member
	for _, m := range g.members {
		switch {
		case m.server.Transport == spec.Stdio:
		case m.writesAlike(spec.HTTP) && m.writesAlike(spec.SSE):
			unsure = append(unsure, m)
		case m.server.Transport == m.forOthers.Transport:
			sure = append(sure, m)
		}
	}
	for _, m := range unsure {
		for _, other := range sure {
			if other.server.URL.Equal(m.server.URL) {
				m.server.Transport = other.server.Transport
				m.forOthers.Transport = other.server.Transport
				break
			}
		}
	}
}

// writesAlike reports whether the member's entry is what its client gets for that transport.
func (m *member) writesAlike(transport spec.Transport) bool {
	server := m.server
	server.Transport = transport
	written := m.deliver(server).Entry
	return written != nil && written.Same(m.entries[0].parsed, adapters.Connection)
}
