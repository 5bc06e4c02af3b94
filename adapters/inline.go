package adapters

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// standIn replaces an inline secret whose value is not read. It is valid wherever a secret can stand.
const standIn = "https://inline"

// InlineSecrets lists the secrets of a server whose values go into that client's file, each once.
func InlineSecrets(s spec.Server, client string) []*spec.Ref {
	var secrets []*spec.Ref
	for _, text := range s.Texts() {
		for _, part := range text {
			if part.Ref != nil && part.Ref.Inlined(client) {
				secrets = lists.AppendNew(secrets, part.Ref)
			}
		}
	}
	return secrets
}

// fillInline makes literals of the secrets that are inline for the client, and notes their values.
func (d *delivery) fillInline() {
	values := map[*spec.Ref]string{}
	for _, secret := range InlineSecrets(d.server, d.to.Name) {
		values[secret] = d.order.valueOf(secret)
		if values[secret] != "" {
			d.secrets = append(d.secrets, values[secret])
		}
	}
	if len(values) == 0 {
		return
	}
	d.server = rewriteParts(d.server, func(_ spec.Site, part spec.Part) spec.Text {
		if value, inline := values[part.Ref]; inline {
			return spec.Literal(value)
		}
		return spec.Text{part}
	})
}

// valueOf returns the value of an inline secret. Only one with a default can be empty.
func (o *Order) valueOf(secret *spec.Ref) string {
	if o.Reveal == nil {
		return standIn
	}
	value := o.Reveal(secret)
	if value == "" && secret.Default == nil {
		return standIn
	}
	return value
}

// holdsSecret reports whether a text, which may be an argument of mcpsw, has one of the values in it.
func holdsSecret(text spec.Text, values []string) bool {
	return slices.ContainsFunc(values, func(value string) bool {
		written := text.String()
		return strings.Contains(written, value) || strings.Contains(argv.Unescape(written), value)
	})
}

// stringsAmong returns the strings of a value that are one of the texts.
func stringsAmong(v tree.Value, texts []string) []string {
	if len(texts) == 0 {
		return nil
	}
	return lists.Keep(slices.Collect(v.Strings()), func(text string) bool { return slices.Contains(texts, text) })
}
