package draft

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Secrets says what is secret about a new server.
type Secrets struct {
	// Values are those of its references to secrets, by name.
	Values map[string]string
	// Public, if set, reports whether text that looks like a credential was published, and so is none.
	Public func(text string) bool
}

// Add writes a server's block, and returns it as written.
// The secrets' values go to files, as does all its text that may be a credential, and none is inline.
func (d *Draft) Add(server edit.Server, secrets Secrets, replace bool) (edit.Server, error) {
	if !spec.ValidID(server.ID) {
		return server, diag.Errorf(diag.InvalidServerID, "%q is not a valid server ID", credential.MaskLine(server.ID)).
			Next("%s", spec.IDRule)
	}
	scope := edit.InServer(server.ID)
	if d.has(scope) && !replace {
		return server, diag.Errorf(diag.InvalidServerID, "the manifest has a server %q already", server.ID).
			For("", server.ID).In(d.Source.Path).Next("choose another ID, or replace it with --replace")
	}

	file := d.fileOfBlock(scope)
	a := &addition{keeper: &SecretKeeper{draft: d, id: server.ID, Personal: true}, secrets: secrets}
	ids := []string{server.ID}
	if file == d.main {
		a.spare = d.unusedWithout(ids, ids)
		d.local.Remove(scope) // it would override what replaces it
	} else {
		a.spare = d.unusedWithout(ids, nil)
	}
	server.Server = launcher.RewriteAllButPackages(server.Server, a.conceal)
	server.Bridge = server.Bridge || NeedsBridge(server.Server, "")

	block := d.style.Server(server)
	if file == d.local {
		d.hideInherited(scope, block.Attributes)
	}
	a.keeper.declareBefore(file, server.Server.Refs())
	file.Put(block)
	return server, nil
}

// hideInherited sets to null what a block of the local file lacks, and what would show through from the manifest.
func (d *Draft) hideInherited(scope edit.Scope, attributes []edit.Attribute) {
	for i, attribute := range attributes {
		if attribute.Value == "" && d.main.Get(scope, attribute.Name).Exists() {
			attributes[i].Value = edit.Null
		}
	}
}

// addition takes the credentials out of a server that is being added.
type addition struct {
	keeper  *SecretKeeper
	secrets Secrets
	// spare are the secrets of the server that it replaces, which nothing else uses.
	spare []*spec.Ref
}

func (a *addition) conceal(site spec.Site, text spec.Text) spec.Text {
	k := a.keeper
	if len(text) == 0 && site.Attribute != spec.Args && credential.Named(site.Name) {
		return spec.Text{k.variable(site, site.Name)}
	}
	var given spec.Text
	for _, part := range text {
		switch {
		case part.Ref == nil:
			given = given.Append(part)
		case a.secrets.Values[part.Ref.Name] != "":
			given = given.Append(a.keep(part.Ref.Name, a.secrets.Values[part.Ref.Name]))
		case part.Ref.Name == "":
			given = given.Append(k.declareSources(site, spec.Text{part}, a.keepFound)...)
		default:
			given = given.Append(part)
		}
	}
	return k.replaceCredentials(site, given, credential.Possible, a.keepFound)
}

func (a *addition) keepFound(found credential.Found) spec.Part {
	if a.secrets.Public != nil && a.secrets.Public(found.Value) {
		return spec.Part{Text: found.Value}
	}
	return a.keep(a.keeper.nameFor(found.Name), found.Value)
}

// keep returns the secret for a value. The replaced server's secret of that name gets the new value.
func (a *addition) keep(name, value string) spec.Part {
	k := a.keeper
	if secret := k.secretWithValue(value); secret != nil {
		return spec.Part{Ref: secret}
	}
	i := slices.IndexFunc(a.spare, func(secret *spec.Ref) bool { return k.canHold(secret.Name, value) })
	if i >= 0 {
		k.own = append(k.own, a.spare[i].Name)
		return spec.Part{Ref: a.spare[i]}
	}
	i = slices.IndexFunc(a.spare, func(secret *spec.Ref) bool { return secret.Name == name })
	if i < 0 || !k.draft.IsStored(a.spare[i]) || slices.Contains(k.own, name) {
		return spec.Part{Ref: k.store(name, "", value)}
	}
	k.draft.SetValue(a.spare[i], value)
	k.own = append(k.own, name)
	return spec.Part{Ref: a.spare[i]}
}
