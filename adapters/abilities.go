package adapters

import (
	"cmp"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Abilities are what a client does natively, in the manifest's terms.
type Abilities struct {
	Transports []spec.Transport `json:"transports"`
	// Attributes are the optional ones that it takes.
	Attributes []string `json:"attributes"`
	// References is how it refers to a variable, and is empty if it cannot.
	References string `json:"references"`
}

// Abilities sums the dialect up.
func (d *Dialect) Abilities() Abilities {
	a := Abilities{Attributes: []string{}, References: d.referenceExample()}
	for _, transport := range []spec.Transport{spec.Stdio, spec.HTTP, spec.SSE} {
		if d.speaks(transport) {
			a.Transports = append(a.Transports, transport)
		}
	}
	if d.Keys.Cwd != "" {
		a.Attributes = append(a.Attributes, string(spec.Cwd))
	}
	for _, field := range settingFields {
		if len(d.keys(field)) > 0 {
			a.Attributes = append(a.Attributes, string(field))
		}
	}
	if d.OAuth != nil {
		a.Attributes = append(a.Attributes, string(FieldOAuth))
	}
	return a
}

func (d *Dialect) referenceExample() string {
	syntax := spellReference(d.Expansion.Syntaxes, spec.EnvRef("NAME").Ref)
	if d.Expansion.Declared || d.Expansion.Unset == LosesAll {
		syntax = ""
	}
	return cmp.Or(syntax, d.Keys.Forward, d.Keys.Bearer)
}
