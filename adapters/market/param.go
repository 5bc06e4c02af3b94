package market

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/pattern"
)

// Kind says where a parameter's value goes. It is the prefix that settles a clash of keys.
type Kind string

// The kinds.
const (
	Arg    Kind = "arg"
	Env    Kind = "env"
	Header Kind = "header"
	URL    Kind = "url"
)

// Format is the type of a parameter's value.
type Format string

// The formats.
const (
	String   Format = "string"
	Number   Format = "number"
	Integer  Format = "integer"
	Boolean  Format = "boolean"
	Filepath Format = "filepath"
	Object   Format = "object"
	Array    Format = "array"
)

// Param is a value that the user may or must give.
type Param struct {
	// Key is what --set takes. It is unique in its option.
	Key         string   `json:"key"`
	Kind        Kind     `json:"kind"`
	Description string   `json:"description,omitempty"`
	Format      Format   `json:"format"`
	Choices     []string `json:"choices,omitempty"`
	Minimum     *float64 `json:"minimum,omitempty"`
	Maximum     *float64 `json:"maximum,omitempty"`
	Default     string   `json:"default,omitempty"`
	// Example is never used as a value.
	Example string `json:"example,omitempty"`
	// Required is set when a value must be given: there is no default to fall back on.
	Required bool `json:"required"`
	Secret   bool `json:"secret"`
	Repeated bool `json:"repeated,omitempty"`

	name string
	// variable is the environment variable that takes this value and nothing else, if one does.
	variable string
	// serverDefault is set when the other side applies the default, so that it is not written.
	serverDefault bool
	// essential is set when the server cannot do without a value, be it the default.
	essential bool
}

// canBeSecret rules out what only has a secret-sounding name, such as a switch or the path of a key.
func (p *Param) canBeSecret() bool { return p.Format == String && len(p.Choices) == 0 }

// declare adds a parameter, or returns the one that is just like it.
func (o *Option) declare(p Param) *Param {
	p.essential = p.Required
	p.Required = p.essential && p.Default == ""
	p.Secret = p.Secret || p.canBeSecret() && credential.Named(p.name)
	key := string(p.Kind) + ":" + p.name
	if namesakes := o.byKey[key]; len(namesakes) > 0 && reflect.DeepEqual(*namesakes[0], p) {
		return namesakes[0]
	}
	if o.byKey == nil {
		o.byKey = map[string][]*Param{}
	}
	o.byKey[key] = append(o.byKey[key], &p)
	o.Params = append(o.Params, &p)
	return &p
}

// assignKeys numbers namesakes of one kind, and gives the kind to names that several kinds have.
func (o *Option) assignKeys() {
	o.Params = append([]*Param{}, o.Params...)
	uses := map[string]int{}
	for _, namesakes := range o.byKey {
		for i, p := range namesakes {
			if i > 0 {
				p.name += "." + strconv.Itoa(i+1)
			}
			uses[p.name]++
		}
	}
	for _, p := range o.Params {
		p.Key = p.name
		if uses[p.name] > 1 {
			p.Key = string(p.Kind) + ":" + p.name
		}
	}
}

var decimal = pattern.Lazy(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`)

// Check returns the value as the server should get it. Its error never quotes the value.
func (p *Param) Check(value string) (string, error) {
	breaksHeader := p.Kind == Header && strings.ContainsAny(value, "\r\n")
	if !utf8.ValidString(value) || strings.ContainsRune(value, 0) || breaksHeader {
		return "", errors.New("has a character that cannot be passed on")
	}
	switch p.Format {
	case Boolean:
		switch strings.ToLower(strings.TrimSpace(value)) {
		case "true", "yes":
			value = "true"
		case "false", "no":
			value = "false"
		default:
			return "", errors.New("must be true or false")
		}
	case Number, Integer:
		value = strings.TrimSpace(value)
		switch n, err := strconv.ParseFloat(value, 64); {
		case err != nil || !decimal().MatchString(value):
			return "", errors.New("must be a number")
		case p.Format == Integer && strings.ContainsAny(value, ".eE"):
			return "", errors.New("must be a whole number")
		case p.Minimum != nil && n < *p.Minimum:
			return "", fmt.Errorf("must be at least %v", *p.Minimum)
		case p.Maximum != nil && n > *p.Maximum:
			return "", fmt.Errorf("must be at most %v", *p.Maximum)
		}
	case Object, Array:
		compact, err := json.Marshal(json.RawMessage(value))
		if err != nil || p.Format == Object && compact[0] != '{' || p.Format == Array && compact[0] != '[' {
			return "", fmt.Errorf("must be a JSON %s", p.Format)
		}
		value = string(compact)
	}
	if len(p.Choices) > 0 && value != p.Default && !slices.Contains(p.Choices, value) {
		return "", fmt.Errorf("must be one of %s", strings.Join(p.Choices, ", "))
	}
	return value, nil
}

// Values is what the user gave. An empty value leaves a parameter out, default and all.
type Values map[*Param][]string

// Parse reads KEY=VALUE settings. It returns those that name a parameter along with the errors of the others.
func (o *Option) Parse(settings []string) (Values, diag.List) {
	values := Values{}
	var problems diag.List
	for i, setting := range settings {
		key, value, ok := strings.Cut(setting, "=")
		if !ok {
			problems = append(problems, diag.Errorf(diag.InvalidSpec, "setting %d has no =", i+1).
				Next("write --set KEY=VALUE"))
			continue
		}
		switch found := o.find(key); len(found) {
		case 0:
			problems = append(problems, diag.Errorf(diag.InvalidSpec, "option %d has no parameter %q", o.Number, key).
				Next("%s", diag.Suggest(key, keys(o.Params), "`mcpsw info` lists the parameters of each option")))
		case 1:
			values[found[0]] = append(values[found[0]], value)
		default:
			problems = append(problems, diag.Errorf(diag.InvalidSpec, "%q names several parameters", key).
				Next("write %s", strings.Join(keys(found), " or ")))
		}
	}
	return values, problems
}

// find prefers the exact spelling to another letter case.
func (o *Option) find(key string) []*Param {
	var exact, folded []*Param
	for _, p := range o.Params {
		switch name := strings.TrimLeft(strings.TrimPrefix(key, string(p.Kind)+":"), "-"); {
		case name == p.name:
			exact = append(exact, p)
		case strings.EqualFold(name, p.name):
			folded = append(folded, p)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return folded
}

func keys(params []*Param) []string {
	all := make([]string, len(params))
	for i, p := range params {
		all[i] = p.Key
	}
	return all
}
