package market

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// recipe is a server with holes for its parameters. It has a launcher or a url.
type recipe struct {
	launcher *launcherRules
	// pin is the package at its version, as the launcher takes it.
	pin                      string
	launcherArgs, serverArgs []argument
	env                      []field
	// config is passed to the server as one JSON object.
	config []field

	url            template
	query, headers []field
}

type field struct {
	name  string
	value template
}

// argument is a positional, or a flag and its value.
type argument struct {
	flag  string
	value template
	// isSwitch turns a value of true into the bare flag.
	isSwitch bool
	// variable is the NAME of docker's -e NAME or -e NAME=value.
	variable string
}

// filling holds the values of the parameters that have any, escaped only as they are placed.
type filling struct {
	values map[*Param][]spec.Text
	given  Values
	// keep stores a secret that was given, and returns the reference to it.
	keep func(*Param, string) spec.Part
}

// text fills a template with each parameter's nth value, or else its last. It is complete if no hole stays empty.
func (f filling) text(t template, nth int) (text spec.Text, complete bool) {
	complete = true
	for _, p := range t {
		if p.param == nil {
			text = text.Append(spec.Part{Text: p.text})
			continue
		}
		values := f.values[p.param]
		if len(values) == 0 {
			complete = false
			continue
		}
		value := values[min(nth, len(values)-1)]
		for _, part := range value {
			if !part.Raw && p.escape != nil {
				part.Text = p.escape(part.Text)
			}
			if len(value) == 1 && part.Ref == nil && p.param.Secret && len(f.given[p.param]) > 0 {
				part = f.keep(p.param, part.Text)
			}
			text = text.Append(part)
		}
	}
	return text, complete
}

// pairs leaves out the fields that are not complete. Of namesakes, the first stays.
func (f filling) pairs(fields []field, fold func(string) string) spec.Pairs {
	var pairs spec.Pairs
	seen := map[string]bool{}
	for _, field := range fields {
		if value, ok := f.text(field.value, 0); ok && !seen[fold(field.name)] {
			seen[fold(field.name)] = true
			pairs = append(pairs, spec.Pair{Name: field.name, Value: value})
		}
	}
	return pairs
}

func asIs(s string) string { return s }

// occurrences returns the argument's value once for each time that it is to be passed.
func (f filling) occurrences(a argument) []spec.Text {
	times := 1
	for _, p := range a.value.params() {
		times = max(times, len(f.values[p]))
	}
	var all []spec.Text
	for nth := range times {
		if value, ok := f.text(a.value, nth); ok {
			all = append(all, value)
		}
	}
	return all
}

func (a argument) words(value spec.Text) []spec.Text {
	on, err := strconv.ParseBool(value.String())
	switch {
	case a.flag == "":
		return []spec.Text{value}
	case !a.isSwitch || err != nil:
		return []spec.Text{spec.Literal(a.flag), value}
	case on:
		return spec.Literals(a.flag)
	case slices.ContainsFunc(a.value.params(), func(p *Param) bool { return p.Default == "true" }):
		return spec.Literals(a.flag + "=false")
	}
	return nil
}

func (o *Option) server(f filling) spec.Server {
	if o.launcher == nil {
		return spec.Server{Transport: o.Transport, URL: o.address(f), Headers: f.pairs(o.headers, strings.ToLower)}
	}
	s := spec.Server{
		Transport: spec.Stdio, Command: spec.Literal(o.launcher.command),
		Args: spec.Literals(o.launcher.before...), Env: f.pairs(o.env, asIs),
	}
	o.addLauncherArgs(&s, f)
	s.Args = append(append(s.Args, spec.Literal(o.pin)), spec.Literals(o.launcher.after...)...)

	var own []spec.Text
	for _, a := range o.serverArgs {
		for _, value := range f.occurrences(a) {
			own = append(own, a.words(value)...)
		}
	}
	if config := o.configJSON(f); config != nil {
		own = append(own, spec.Literal("--config"), config)
	}
	if len(own) > 0 && o.launcher.separator != "" {
		s.Args = append(s.Args, spec.Literal(o.launcher.separator))
	}
	s.Args = append(s.Args, own...)
	return s
}

// addLauncherArgs also hands the environment on to a container, which sees only the variables that -e names.
func (o *Option) addLauncherArgs(s *spec.Server, f filling) {
	passed := map[string]bool{}
	isGiven := func(p *Param) bool { return len(f.values[p]) > 0 && len(f.given[p]) > 0 }
	for _, field := range o.env {
		// What the user gave for a variable wins over the listing's -e for it.
		passed[field.name] = slices.ContainsFunc(field.value.params(), isGiven)
	}
	named := map[string]bool{}
	for _, a := range o.launcherArgs {
		for _, value := range f.occurrences(a) {
			isSecret := value.HasRef()
			switch {
			case a.variable == "":
			case passed[a.variable]:
				value = spec.Literal(a.variable)
			case isSecret && !o.launcher.steeredBy(a.variable):
				// In the environment, a secret stays out of the process list.
				s.Env = slices.DeleteFunc(s.Env, func(p spec.Pair) bool { return p.Name == a.variable })
				rest := spec.Literal(strings.TrimPrefix(value[0].Text, a.variable+"=")).Append(value[1:]...)
				s.Env = append(s.Env, spec.Pair{Name: a.variable, Value: rest})
				value = spec.Literal(a.variable)
			}
			named[a.variable] = true
			s.Args = append(s.Args, a.words(value)...)
		}
	}
	for _, variable := range s.Env {
		if o.launcher.isDocker() && !named[variable.Name] {
			s.Args = append(s.Args, spec.Literals("-e", variable.Name)...)
		}
	}
}

func (o *Option) configJSON(f filling) spec.Text {
	var config spec.Text
	opening := "{"
	for _, field := range o.config {
		if value, ok := f.text(field.value, 0); ok {
			var quote spec.Part
			if field.value[0].param.Format == String {
				quote.Text = `"`
			}
			key := spec.Part{Text: opening + `"` + escapeJSON(field.name) + `":`}
			config = config.Append(key, quote).Append(value...).Append(quote)
			opening = ","
		}
	}
	if config == nil {
		return nil
	}
	return config.Append(spec.Part{Text: "}"})
}

func (o *Option) address(f filling) spec.Text {
	address, _ := f.text(o.url, 0)
	joint := "?"
	if strings.Contains(address.String(), "?") {
		joint = "&"
	}
	for _, pair := range f.pairs(o.query, asIs) {
		address = address.Append(spec.Part{Text: joint + escapeQuery(pair.Name) + "="}).Append(pair.Value...)
		joint = "&"
	}
	return address
}

// templates returns every value that is written whole or not at all.
func (r recipe) templates() []template {
	var all []template
	for _, a := range slices.Concat(r.launcherArgs, r.serverArgs) {
		all = append(all, a.value)
	}
	for _, field := range slices.Concat(r.env, r.headers) {
		all = append(all, field.value)
	}
	return all
}

// No system starts a command that is much longer.
const (
	maxPieces = 2000
	maxText   = 128 << 10
)

// pieces returns all the text and holes.
func (r recipe) pieces() template {
	all := append(r.templates(), r.url)
	for _, field := range slices.Concat(r.config, r.query) {
		all = append(all, field.value)
	}
	return slices.Concat(all...)
}

// oversized keeps a listing from multiplying a long default by many uses of it.
func (r recipe) oversized() bool {
	pieces, size := r.pieces(), 0
	for _, p := range pieces {
		size += len(p.text)
		if p.param != nil {
			size += len(p.param.Default)
		}
	}
	return len(pieces) > maxPieces || size > maxText
}

func (o *Option) sketch() string {
	f := filling{values: map[*Param][]spec.Text{}}
	for _, p := range o.Params {
		f.values[p] = p.fallback()
		if p.Required {
			f.values[p] = []spec.Text{{{Text: "<" + p.name + ">", Raw: true}}}
		}
	}
	return o.server(f).Describe(spec.AsIs)
}
