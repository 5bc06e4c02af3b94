package market

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/pattern"
)

// template is a value: the listing's fixed text, with holes for parameters.
type template []piece

type piece struct {
	text  string
	param *Param
	// escape fits the parameter's value to its position.
	escape func(string) string
}

func fixed(text string) template { return template{{text: text}} }

func (t template) params() []*Param {
	var params []*Param
	for _, p := range t {
		if p.param != nil {
			params = append(params, p.param)
		}
	}
	return params
}

var (
	braces = pattern.Lazy(`\{[^{}]+\}`)
	// inputBraces also finds the ${name} that some publishers write.
	inputBraces = pattern.Lazy(`\$?\{[A-Za-z_][\w-]*\}|\{[^{}]+\}`)
	plainName   = pattern.Lazy(`^[A-Za-z_][\w-]*$`)
	// standIn is an example such as <api-key>, which some publishers file as the value.
	standIn = pattern.Lazy(`^<[\w -]+>$`)
)

// template reads an input whose user-facing name is name.
func (o *Option) template(kind Kind, name string, in input) template {
	if in.open() {
		p := o.param(kind, name, in)
		if kind == Env {
			p.variable = name
		}
		if kind == Header && strings.EqualFold(name, "Authorization") {
			p.Description = strings.TrimSpace(p.Description + ` (The whole header, with any "Bearer " in front.)`)
		}
		return template{{param: o.declare(p)}}
	}
	value := string(in.Value)
	o.requireText(value)
	variable := ""
	if kind == Env && braces().FindString(value) == value {
		variable = name
	}
	// A secret owner hides all its variables, unless the listing says which of them is the secret.
	ownerIsSecret := in.IsSecret
	for _, v := range in.Variables {
		ownerIsSecret = ownerIsSecret && !v.IsSecret
	}
	var t template
	end := 0
	for _, at := range inputBraces().FindAllStringIndex(value, -1) {
		if len(t) > maxPieces {
			break
		}
		key := strings.TrimPrefix(value[at[0]:at[1]], "$")
		key = key[1 : len(key)-1]
		v, declared := in.Variables[key]
		if !declared && (kind != Header || !plainName().MatchString(key)) {
			continue
		}
		t = append(t, piece{text: value[end:at[0]]})
		end = at[1]
		if v.Value != "" {
			o.requireText(string(v.Value))
			t = append(t, piece{text: string(v.Value)})
			continue
		}
		p := o.param(kind, key, v)
		p.variable = variable
		p.Description = cmp.Or(p.Description, in.Description)
		p.Required = p.Required || in.IsRequired
		p.Repeated = in.IsRepeated && len(t.params()) == 0
		isOwnersSecret := ownerIsSecret || len(in.Variables) == 1 && credential.Named(name)
		p.Secret = p.Secret || !declared || p.canBeSecret() && isOwnersSecret
		t = append(t, piece{param: o.declare(p)})
	}
	return append(t, piece{text: value[end:]})
}

// open reports whether the whole value is the user's to give.
func (in input) open() bool { return in.Value == "" || standIn().MatchString(string(in.Value)) }

func (o *Option) param(kind Kind, name string, in input) Param {
	format := Format(in.Format)
	if !slices.Contains([]Format{Number, Boolean, Filepath}, format) {
		format = String
	}
	p := Param{
		name: strings.TrimLeft(name, "-"), Kind: kind, Description: in.Description, Format: format,
		Choices: texts(in.Choices), Default: string(in.Default), Example: cmp.Or(in.Placeholder, string(in.Value)),
		Required: in.IsRequired, Secret: in.IsSecret, Repeated: in.IsRepeated,
	}
	o.requireText(append([]string{name, p.Default}, p.Choices...)...)
	return p
}

// requireText refuses an option that would put control characters into a command or a header.
func (o *Option) requireText(texts ...string) {
	if strings.ContainsFunc(strings.Join(texts, ""), func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
		o.refuse("the listing has control characters in a name or value")
	}
}
