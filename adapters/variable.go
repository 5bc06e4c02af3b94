package adapters

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// OwnVariables returns the path of the .env file that the client loads, or "".
func (t *Target) OwnVariables() string {
	if t.EnvFile == "" {
		return ""
	}
	userFile := t.File.Path
	if t.InProject {
		userFile = t.Locate(t.machine)
	}
	return filepath.Join(filepath.Dir(userFile), t.EnvFile)
}

// Damages says how the client would spoil a variable's value on its way through the entry, or is "" if it would not.
func (d *Dialect) Damages(entry *Entry, variable, value string) string {
	e := &d.Expansion
	refersTo := func(v tree.Value) bool {
		reference := e.join("", manifest.Text{manifest.EnvRef(variable)})
		return slices.ContainsFunc(slices.Collect(v.Strings()), func(s string) bool { return strings.Contains(s, reference) })
	}
	if e.Pasted && refersTo(entry.Value) && strings.ContainsFunc(value, func(r rune) bool { return r == '"' || r == '\\' || r < ' ' }) {
		return "pastes it into its JSON as it is, which a quote, backslash or line break in it does not survive"
	}
	for _, attribute := range e.Again {
		if refersTo(entry.Value.Get(attribute)) && !e.parse(attribute, value).Equal(manifest.Literal(value)) {
			return "expands it a second time, which a $ in it does not survive"
		}
	}
	return ""
}
