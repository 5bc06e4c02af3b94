package manifest

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

var (
	secretSources = []string{"env", "file", "dotenv", "command"}
	secretSchema  = schema{
		what:       "a secret",
		attributes: slices.Concat(secretSources, []string{"default", "key", "inline"}),
	}
)

// declareSecrets makes secret.NAME available before any block is read, and returns the blocks.
func (l *loader) declareSecrets(blocks hclsyntax.Blocks) hclsyntax.Blocks {
	var declared hclsyntax.Blocks
	seen := map[string]hcl.Range{}
	markers := map[string]cty.Value{}
	for _, b := range blocks {
		if b.Type != "secret" || !l.unique(seen, b.Labels[0], b) {
			continue
		}
		secret := &spec.Ref{Name: b.Labels[0]}
		l.out.Secrets[secret.Name] = secret
		markers[secret.Name] = cty.StringVal(l.marker(spec.Part{Ref: secret}))
		declared = append(declared, b)
	}
	l.ctx.Variables["secret"] = cty.ObjectVal(markers)
	return declared
}

func (l *loader) readSecret(b *hclsyntax.Block) {
	l.check(b.Body, secretSchema)
	l.replaceSourceLocally(b.Body)
	secret := l.out.Secrets[b.Labels[0]]
	reported := len(l.diags)
	sources := l.readSource(secret, b.Body)
	l.readInline(secret, b.Body)
	if len(l.diags) > reported {
		return
	}

	invalid := func(cause, next string) {
		l.report(b.DefRange(), diag.Errorf(diag.InvalidSpec, "secret %q %s", secret.Name, cause).Next("%s", next))
	}
	inlined := secret.IsInline()
	switch {
	case !spec.ValidID(secret.Name):
		invalid("has a name that cannot be used", spec.IDRule)
	case sources != 1:
		invalid("needs exactly one source", "give it one of env, file, dotenv and command")
	case secret.Default != nil && secret.Kind != spec.FromEnv:
		invalid("has a default, which goes only with env", "remove default")
	case secret.Key != "" && secret.Kind != spec.FromDotenv:
		invalid("has a key, which goes only with dotenv", "remove key")
	case inlined && secret.Kind == spec.FromCommand:
		invalid("runs a command, so it cannot be inline", "remove inline: plan starts no program")
	case inlined && l.out.Scope == Project:
		invalid("cannot be inline, since a project's files are committed", "remove inline")
	}
}

// replaceSourceLocally lets a source in the local file replace the manifest's, whichever kind that was.
// The manifest's default and key stay only if the source that they belong to does.
func (l *loader) replaceSourceLocally(body *hclsyntax.Body) {
	isLocal := func(name string) bool {
		attr := body.Attributes[name]
		return attr != nil && attr.NameRange.Filename == l.out.LocalPath
	}
	if !slices.ContainsFunc(secretSources, isLocal) {
		return
	}
	dropFrom(body, l.out.Path, secretSources...)
	if !isLocal("env") {
		dropFrom(body, l.out.Path, "default")
	}
	if !isLocal("dotenv") {
		dropFrom(body, l.out.Path, "key")
	}
}

// readSource sets where the secret's value comes from, and returns how many sources the block names.
func (l *loader) readSource(secret *spec.Ref, body *hclsyntax.Body) int {
	sources := 0
	if name := l.word(l.attribute(body, "env")); name != "" {
		secret.Kind, secret.Env = spec.FromEnv, name
		sources++
	}
	if fallback := l.attribute(body, "default"); fallback.usable() {
		secret.Default = new(l.plain(fallback))
		l.warnOfCredential(fallback, spec.Site{Attribute: spec.Env, Name: secret.Env}, spec.Literal(*secret.Default))
	}
	if path := l.path(l.attribute(body, "file"), true); path != "" {
		secret.Kind, secret.Path = spec.FromFile, path
		sources++
	}
	secret.Key = l.word(l.attribute(body, "key"))
	if path := l.path(l.attribute(body, "dotenv"), true); path != "" {
		secret.Kind, secret.Path = spec.FromDotenv, path
		secret.Key = cmp.Or(secret.Key, secret.Name)
		sources++
	}
	if words := l.list(body, "command"); len(words) > 0 {
		secret.Kind = spec.FromCommand
		secret.Command = []string{l.path(words[0], false)}
		for _, word := range words[1:] {
			secret.Command = append(secret.Command, l.plain(word))
		}
		sources++
	}
	return sources
}

func (l *loader) readInline(secret *spec.Ref, body *hclsyntax.Body) {
	inline := l.attribute(body, "inline")
	if inline.usable() && inline.CanIterateElements() {
		secret.InlineFor = l.clientList(l.list(body, "inline"))
	} else {
		secret.InlineAll = l.boolean(inline, false)
	}
}

// dropFrom removes those of the named attributes that come from one file.
func dropFrom(body *hclsyntax.Body, file string, names ...string) {
	for _, name := range names {
		attr := body.Attributes[name]
		if attr != nil && attr.NameRange.Filename == file {
			delete(body.Attributes, name)
		}
	}
}
