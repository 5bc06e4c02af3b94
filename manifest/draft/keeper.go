package draft

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// SecretKeeper gives the credentials of one server their secrets.
type SecretKeeper struct {
	// Returning is set for a server that the manifest had before. Any secret with the right value may then be its own.
	Returning bool
	// Personal is set while the text is the person's own, and does not come from a project's files.
	Personal bool

	draft *Draft
	id    string
	// own names the server's secrets, and added those of them that have no block yet.
	own, added []string
}

// KeeperOf returns the keeper of a server, which need not be declared yet.
func (d *Draft) KeeperOf(id string) *SecretKeeper {
	k := &SecretKeeper{draft: d, id: id}
	for _, secret := range SecretsOf(d.Declared(id)) {
		k.own = append(k.own, secret.Name)
	}
	return k
}

// SecretsOf lists the secret blocks that a server refers to, in any of its clients. The server may be nil.
func SecretsOf(server *manifest.Declared) []*spec.Ref {
	if server == nil {
		return nil
	}
	var refs []*spec.Ref
	for _, variant := range server.Variants {
		refs = append(refs, variant.Server.Refs()...)
	}
	var secrets []*spec.Ref
	for _, ref := range refs {
		if ref.Name != "" {
			secrets = lists.AppendNew(secrets, ref)
		}
	}
	return secrets
}

// SecretFor returns the secret for a value that stands in a client's file, where it may stay.
// A new secret gets that name if it is free.
func (k *SecretKeeper) SecretFor(client, name, value string) *spec.Ref {
	secret := k.secretWithValue(value)
	if secret == nil {
		secret = k.store(name, client, value)
	}
	return k.Inline(secret, client)
}

// secretWithValue returns a secret that has this value and that the server can call its own, or nil.
// Another server's is not taken, since two passwords may be equal by chance and change apart.
func (k *SecretKeeper) secretWithValue(value string) *spec.Ref {
	d := k.draft
	for _, name := range k.own {
		if k.canHold(name, value) {
			return d.secrets[name]
		}
	}
	for _, name := range d.secretsByValue()[value] {
		isFree := k.Returning || !d.secretUsers().beyond(name, nil, nil)
		if isFree && k.canHold(name, value) {
			k.own = append(k.own, name)
			return d.secrets[name]
		}
	}
	return nil
}

func (k *SecretKeeper) canHold(name, value string) bool {
	d := k.draft
	// The shared file must not come to need a secret that only the local one declares.
	isLocal := d.local.Has(edit.InSecret(name)) && !d.main.Has(edit.InSecret(name))
	if isLocal && d.fileOfBlock(edit.InServer(k.id)) == d.main || !isReadable(d.secrets[name]) {
		return false
	}
	held, err := d.Reveal(d.secrets[name])
	return err == nil && held == value
}

// isReadable reports whether a secret's value may be looked at: no program is started for it,
// and a variable counts only where the person has its value written into files anyway.
func isReadable(secret *spec.Ref) bool {
	return secret.Kind == spec.FromFile || secret.IsInline() && secret.Kind != spec.FromCommand
}

// secretsByValue returns the names of the manifest's secrets by the value that they have on this machine.
func (d *Draft) secretsByValue() map[string][]string {
	if d.byValue != nil {
		return d.byValue
	}
	d.byValue = map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(d.Manifest.Secrets)) {
		secret := d.Manifest.Secrets[name]
		if !isReadable(secret) {
			continue
		}
		if value, err := d.Reveal(secret); err == nil {
			d.byValue[value] = append(d.byValue[value], name)
		}
	}
	return d.byValue
}

// nameFor names a secret after its server and the key that held it: github_token, exa_api_key.
func (k *SecretKeeper) nameFor(key string) string {
	server := strings.ToLower(spec.Identifier(k.id))
	key = strings.ToLower(spec.Identifier(key))
	key = strings.TrimPrefix(strings.Trim(key, "_"), "x_")
	if len(key) <= 1 || key == "authorization" {
		key = "token"
	}
	words := strings.Split(key, "_")
	for len(words) > 1 && slices.Contains(strings.Split(server, "_"), words[0]) {
		words = words[1:]
	}
	return server + "_" + strings.Join(words, "_")
}

// store declares a secret with that value. It takes another name, first with the client's after it,
// sooner than replace a value that a block or another manifest may need.
func (k *SecretKeeper) store(name, client, value string) *spec.Ref {
	d := k.draft
	if namesake := d.secrets[name]; namesake != nil && namesake.Inlined(client) {
		client = "" // both are that client's, so its name tells nothing
	}
	for attempt := 1; ; attempt++ {
		candidate := name
		if attempt == 2 && client != "" {
			candidate += "_" + spec.Identifier(client)
		} else if attempt > 1 {
			candidate += fmt.Sprintf("_%d", attempt)
		}
		if d.secrets[candidate] != nil {
			continue
		}
		secret := &spec.Ref{Kind: spec.FromFile, Name: candidate, Path: d.storedPath(candidate)}
		held, err := d.Reveal(secret)
		if err != nil || held == value {
			d.SetValue(secret, value)
			return k.add(secret)
		}
	}
}

// declare returns the block for a source that an entry names itself: a file, a command, or a variable with a default.
func (k *SecretKeeper) declare(source *spec.Ref, name string) *spec.Ref {
	for _, own := range k.own {
		if k.draft.secrets[own].SameSource(source) {
			return k.draft.secrets[own]
		}
	}
	secrets := k.draft.secrets
	hasOtherSource := func(name string) bool { return secrets[name] != nil && !secrets[name].SameSource(source) }
	secret := *source
	secret.Name = spec.FreeName(name, "_", hasOtherSource)
	if declared := secrets[secret.Name]; declared != nil {
		return declared
	}
	return k.add(&secret)
}

func (k *SecretKeeper) add(secret *spec.Ref) *spec.Ref {
	k.draft.secrets[secret.Name] = secret
	k.own = append(k.own, secret.Name)
	k.added = append(k.added, secret.Name)
	return secret
}

// Inline lets a client's file keep a secret's value, and returns the secret as it then is.
// A project's files are committed, so there the next apply takes the value out.
func (k *SecretKeeper) Inline(secret *spec.Ref, client string) *spec.Ref {
	d := k.draft
	secret = d.secrets[secret.Name]
	scope := edit.InSecret(secret.Name)
	if secret.Inlined(client) || d.Manifest.Scope == manifest.Project || !d.get(scope, "inline").Literal() {
		return secret
	}
	inlined := *secret
	inlined.InlineFor = append(slices.Clip(secret.InlineFor), client)
	d.secrets[secret.Name] = &inlined
	if d.has(scope) {
		d.fileOf(scope, "inline").Set(scope, "inline", edit.Strings(inlined.InlineFor))
	}
	return &inlined
}

// takeBlocks returns the blocks of the secrets that were added and that are used, and forgets the others.
func (k *SecretKeeper) takeBlocks(isUsed func(secret string) bool) []edit.Block {
	d := k.draft
	var blocks []edit.Block
	for _, name := range k.added {
		if isUsed(name) {
			blocks = append(blocks, edit.Style{Machine: d.Machine()}.Secret(d.secrets[name]))
			continue
		}
		delete(d.Values, d.PathOfSecret(d.secrets[name]))
		delete(d.secrets, name)
		k.own = slices.DeleteFunc(k.own, func(own string) bool { return own == name })
	}
	k.added = nil
	return blocks
}

// declareBefore writes the blocks of the new secrets among those that a server, whose own block is about to
// follow, uses.
func (k *SecretKeeper) declareBefore(file *edit.File, used []*spec.Ref) {
	blocks := k.takeBlocks(func(secret string) bool {
		return slices.ContainsFunc(used, func(ref *spec.Ref) bool { return ref.Name == secret })
	})
	file.Append(blocks...)
}

// declareAfter writes the blocks of those new secrets that the server's block has come to use.
func (k *SecretKeeper) declareAfter() {
	d := k.draft
	scope := edit.InServer(k.id)
	blocks := k.takeBlocks(func(secret string) bool {
		return d.main.Uses(scope[0], secret) || d.local.Uses(scope[0], secret)
	})
	d.fileOfBlock(scope).Append(blocks...)
}
