package adapters

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Damages says how the client would spoil a variable's value on its way through the entry, or is "" if it would not.
func (d *Dialect) Damages(entry *Entry, variable, value string) string {
	if entry == nil {
		return ""
	}
	x := &d.Expansion
	for _, attribute := range entry.attributesExpanding(variable) {
		if x.Pasted && breaksJSON(value) {
			return "pastes it into its JSON as it is, which a quote, backslash or line break in it does not survive"
		}
		if slices.Contains(x.Again, attribute) && !x.parse(attribute, value).Equal(spec.Literal(value)) {
			return "expands it a second time, which a $ in it does not survive"
		}
	}
	return ""
}

// ignoredDefaults lists the variables whose default the client does not use while they are
// set and empty. Such an entry stays native, since going through mcpsw would burden everyone for a rare case.
func (d *Dialect) ignoredDefaults(s *spec.Server) []string {
	if !d.Expansion.KeepsEmpty {
		return nil
	}
	var variables []string
	for _, ref := range s.Refs() {
		if ref.Default != nil && *ref.Default != "" {
			variables = lists.AppendNew(variables, ref.Env)
		}
	}
	return variables
}

// IgnoredDefaults lists the variables that the client, while they are empty, passes on in place of their default.
func (e *Entry) IgnoredDefaults() []string {
	s := e.refined()
	return e.dialect.ignoredDefaults(&s)
}

// attributesExpanding lists the attributes in whose text the client itself expands a variable.
func (e *Entry) attributesExpanding(variable string) []spec.Attribute {
	isVariable := func(part spec.Part) bool { return part.Ref != nil && part.Ref.Env == variable }
	var attributes []spec.Attribute
	for site, text := range e.refined().Texts() {
		viaBearerKey := site.Attribute == spec.Headers && strings.EqualFold(site.Name, authorization) &&
			e.Value.Get(e.dialect.Keys.Bearer).Exists()
		if slices.ContainsFunc(text, isVariable) && !viaBearerKey {
			attributes = append(attributes, site.Attribute)
		}
	}
	return attributes
}

// commonVariables are those without an underscore that are likely to be set.
var commonVariables = []string{
	"CI", "DEBUG", "DISPLAY", "EDITOR", "HOME", "HOSTNAME", "LANG", "PAGER", "PATH", "PWD", "SHELL",
	"TEMP", "TERM", "TMP", "TMPDIR", "TZ", "USER", "USERNAME",
}

// likelyVariable reports whether a literal looks like the name of a variable. Any word might be one, but to
// take ERROR or a key for a name would send ordinary servers through exec; doctor checks such words.
func likelyVariable(word string) bool {
	if reference.LeadingName(word) != word || word != strings.ToUpper(word) {
		return false
	}
	return strings.Contains(word, "_") || slices.Contains(commonVariables, word)
}

// LooksUp reports whether a value of the entry reads as the name of a variable, which the client puts in its place
// while that is set.
func (e *Entry) LooksUp(site spec.Site, word string) bool {
	isIndirect := slices.Contains(e.dialect.Expansion.Indirect, site.Attribute) && !runsMcpsw(e.server)
	return isIndirect && (likelyVariable(word) || word == site.Name && word == reference.LeadingName(word))
}

// Misread returns the variables and headers whose literal value the client would take for the name of a set variable.
func (e *Entry) Misread(getenv func(string) string) []string {
	var names []string
	for site, text := range e.server.Texts() {
		word, plain := text.Plain()
		if plain && slices.Contains(e.dialect.Expansion.Indirect, site.Attribute) && getenv(word) != "" {
			names = append(names, site.Name)
		}
	}
	return names
}
