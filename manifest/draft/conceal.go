package draft

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/placeholder"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Conceal returns a text of a client's file as the manifest may hold it: each credential is a secret that stays inline
// for that client, and each source that the text names has its block.
func (k *SecretKeeper) Conceal(client string, site spec.Site, text spec.Text) spec.Text {
	keep := func(found credential.Found) spec.Part {
		return spec.Part{Ref: k.SecretFor(client, k.nameFor(found.Name), found.Value)}
	}
	return k.replaceCredentials(site, k.declareSources(site, text, keep), k.levelOfFound(), keep)
}

// levelOfFound says how sure the finder must be of a value in a client's file. The whole team has those of a project
// already, and each one that moves is a secret that all of them must set.
func (k *SecretKeeper) levelOfFound() credential.Level {
	if k.draft.Manifest.Scope == manifest.Project && !k.Personal {
		return credential.Clear
	}
	return credential.Possible
}

// HasSecretDefault reports whether a variable that an entry names has a default with a credential in it.
func (k *SecretKeeper) HasSecretDefault(ref *spec.Ref) bool {
	if ref.Default == nil || ref.Name != "" || placeholder.InPlaceOfCredential(*ref.Default) {
		return false
	}
	site := spec.Site{Attribute: spec.Env, Name: ref.Env}
	return len(credential.Find(site, spec.Literal(*ref.Default), k.levelOfFound())) > 0
}

// declareSources gives a block to each reference that the manifest can only spell as secret.NAME.
// A default that may not stand in the manifest goes through keep, and takes its variable's place.
func (k *SecretKeeper) declareSources(site spec.Site, text spec.Text, keep func(credential.Found) spec.Part) spec.Text {
	text = slices.Clone(text)
	for i, part := range text {
		ref := part.Ref
		if ref == nil || ref.Kind == spec.Directory {
			continue
		}
		switch {
		case ref.Name != "":
			text[i].Ref = k.declare(ref, ref.Name)
		case k.HasSecretDefault(ref):
			text[i] = keep(credential.Found{Name: ref.Env, Value: *ref.Default})
		case ref.Default != nil:
			text[i].Ref = k.declare(ref, strings.ToLower(ref.Env))
		case ref.Kind != spec.FromEnv:
			text[i].Ref = k.declare(ref, k.nameFor(publicName(site)))
		}
	}
	return text
}

// replaceCredentials passes each credential through keep. A placeholder is no secret:
// one for a credential becomes a variable, and any other stays, to be reported.
func (k *SecretKeeper) replaceCredentials(
	site spec.Site, text spec.Text, level credential.Level, keep func(credential.Found) spec.Part,
) spec.Text {
	filledIn := placeholder.Replace(site, text, func(string) spec.Part { return spec.Part{Text: "sample"} })
	onlyHintsStandOut := !filledIn.Equal(text) && len(credential.Find(site, filledIn, level)) == 0
	if !onlyHintsStandOut {
		original := text
		text = credential.Replace(site, text, level, func(found credential.Found) spec.Part {
			if found.Name == strings.TrimLeft(site.Name, "-") {
				found.Name = publicName(site)
			}
			if site.Attribute == spec.URL && found.Value == original.String() {
				found.Name = "url"
			}
			switch {
			case placeholder.InPlaceOfCredential(found.Value) && isClear(site, original, found):
				return k.variable(site, found.Name)
			case slices.Contains(placeholder.In(site, original), found.Value):
				return spec.Part{Text: found.Value}
			default:
				return keep(found)
			}
		})
	}
	text = placeholder.Replace(site, text, func(hint string) spec.Part {
		if placeholder.NamesCredential(hint) {
			return k.variable(site, publicName(site))
		}
		return spec.Part{Text: hint}
	})
	return k.draft.withoutMachinePaths(text)
}

// withoutMachinePaths lets the paths in a project's manifest start at the project or the home, wherever a
// teammate has them.
func (d *Draft) withoutMachinePaths(text spec.Text) spec.Text {
	if d.Manifest.Scope != manifest.Project {
		return text
	}
	return text.WithDir(spec.ProjectDir, d.Manifest.Dir).WithDir(spec.HomeDir, d.Machine().Home)
}

// publicName returns a site's name if a secret may be named after it. The flag before an argument may hold
// a credential itself.
func publicName(site spec.Site) string {
	if site.Attribute != spec.Args {
		return site.Name
	}
	doubts := credential.Find(spec.Site{Attribute: spec.Args}, spec.Literal(site.Name), credential.Possible)
	if len(doubts) > 0 || strings.Contains(site.Name, "=") {
		return ""
	}
	return site.Name
}

func isClear(site spec.Site, text spec.Text, found credential.Found) bool {
	return slices.ContainsFunc(credential.Find(site, text, credential.Clear), func(clear credential.Found) bool {
		return clear.Value == found.Value
	})
}

// variable stands for a credential that was not given.
func (k *SecretKeeper) variable(site spec.Site, name string) spec.Part {
	// An argument may set a variable too, as in docker run -e NAME=VALUE.
	isAssigned := site.Attribute == spec.Args && (site.Name == "-e" || site.Name == "--env")
	isVariable := site.Attribute == spec.Env && name == site.Name || isAssigned && spec.Identifier(name) == name
	if isVariable && credential.Named(name) {
		return spec.EnvRef(name)
	}
	return spec.EnvRef(strings.ToUpper(k.nameFor(name)))
}

// NeedsBridge reports whether a remote server has a secret that the client cannot read itself.
func NeedsBridge(server spec.Server, client string) bool {
	return server.Transport != spec.Stdio && slices.ContainsFunc(server.Refs(), func(ref *spec.Ref) bool {
		return ref.Kind != spec.FromEnv && !ref.Inlined(client)
	})
}
