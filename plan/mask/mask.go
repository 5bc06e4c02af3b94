// Package mask hides the secrets in what is shown of a server or an entry.
package mask

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Masker hides the values that are known to be secret, and guesses only at the rest.
type Masker struct {
	// known has the longest first, since one secret may hold another.
	known []string
	level credential.Level
	// showsCode is set for text that the person must approve.
	showsCode bool
}

// ForManifest returns the masker for the manifest's own text, in which only clear cases are hidden.
// It hides nothing that a shell could run, but for the known values.
func ForManifest(known []string) Masker {
	return Masker{known: longestFirst(known), level: credential.Clear, showsCode: true}
}

// ForEntry returns the masker for text from a client's file, in which all that is not plainly harmless is hidden.
func ForEntry(known []string) Masker {
	return Masker{known: longestFirst(known), level: credential.Possible}
}

func longestFirst(values []string) []string {
	values = lists.Drop(values, func(value string) bool { return value == "" })
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return values
}

// Text spells a text for people.
func (m Masker) Text(site spec.Site, text spec.Text) string {
	text = m.withoutKnown(text)
	if site.Attribute == spec.Args && argv.NamesSource(site.Name, text.String()) {
		name, source, _ := strings.Cut(text.String(), "=")
		return name + "=" + credential.MaskLine(source)
	}
	if argv.NamesTree(text.String()) {
		return text.String()
	}
	if m.showsCode {
		return credential.MaskCommand(site, text, m.level)
	}
	return credential.Mask(site, text, m.level)
}

func (m Masker) withoutKnown(text spec.Text) spec.Text {
	if len(m.known) == 0 {
		return text
	}
	text = slices.Clone(text)
	for i := range text {
		for _, value := range m.known {
			text[i].Text = strings.ReplaceAll(text[i].Text, value, credential.Hidden)
		}
	}
	return text
}

// Describe returns a server's command line or URL.
func (m Masker) Describe(server spec.Server) string { return server.Describe(m.Text) }

// Exposure returns all that starting a server would run, send or read: a line for itself, and one for each secret
// that is not a variable. It is for a person to approve, so it hides no code.
func (m Masker) Exposure(server spec.Server) []string {
	m.showsCode = true
	var before, after []string
	for site, text := range server.Texts() {
		value := spec.Quote(m.Text(site, text))
		switch site.Attribute {
		case spec.Env:
			before = append(before, site.Name+"="+value)
		case spec.Headers:
			after = append(after, site.Name+"="+value)
		case spec.Cwd:
			after = append(after, "in "+value)
		}
	}
	lines := []string{strings.Join(slices.Concat(before, []string{m.Describe(server)}, after), " ")}
	for _, secret := range server.Refs() {
		switch secret.Kind {
		case spec.FromFile, spec.FromDotenv:
			lines = append(lines, fmt.Sprintf("%s from %s", secret, secret.Path))
		case spec.FromCommand:
			command := spec.Server{Command: spec.Literal(secret.Command[0]), Args: spec.Literals(secret.Command[1:]...)}
			lines = append(lines, fmt.Sprintf("%s from %s", secret, ForManifest(m.known).Describe(command)))
		}
	}
	return lines
}
