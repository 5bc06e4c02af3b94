package view

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Secrets prints a line for each secret: its name, whether it has a value here, its source and its users.
func (p *Printer) Secrets(secrets []workspace.Secret) {
	if len(secrets) == 0 {
		p.Line(Plain, "The manifest has no secrets.")
		return
	}
	nameWidth, sourceWidth := len("SECRET"), len("SOURCE")
	for _, secret := range secrets {
		nameWidth = max(nameWidth, len(Clean(secret.Name)))
		sourceWidth = max(sourceWidth, len(Clean(p.sourceOf(secret))))
	}
	const stateWidth = len("not checked")
	p.Line(Faint, "%-*s  %-*s  %-*s  USED BY", nameWidth, "SECRET", stateWidth, "VALUE", sourceWidth, "SOURCE")
	usersColumn := nameWidth + 2 + stateWidth + 2 + sourceWidth + 2
	for _, secret := range secrets {
		p.Write(Bold, fit(secret.Name, nameWidth+2))
		p.Write(styleOfSecret(secret.State), fit(strings.ReplaceAll(string(secret.State), "_", " "), stateWidth+2))
		p.Write(Plain, fit(p.sourceOf(secret), sourceWidth+2))
		users := cmp.Or(strings.Join(secret.Servers, ", "), "nothing")
		if secret.Earlier > 0 {
			users += " (" + Count(secret.Earlier, "earlier value") + ")"
		}
		p.wrap(Plain, usersColumn, usersColumn, users)
	}
}

// sourceOf leaves out what the secret's name says already.
func (p *Printer) sourceOf(secret workspace.Secret) string {
	ref := secret.Ref
	switch {
	case ref.Name == "":
		return "the environment"
	case ref.Kind == spec.FromFile && p.machine.Expand(ref.Path) == filepath.Join(p.machine.SecretsDir(), ref.Name):
		return "stored"
	default:
		return secret.Source
	}
}

func styleOfSecret(state workspace.SecretState) Style {
	switch state {
	case workspace.SecretSet:
		return Green
	case workspace.SecretMissing:
		return Red
	default:
		return Plain
	}
}
