package market

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/pattern"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

type smithery struct{ service }

var smitheryName = pattern.Lazy(`^\w[\w.-]*(/\w[\w.-]*)*$`)

type smitheryRow struct {
	QualifiedName, DisplayName, Description string
	Verified, Inactive                      bool
	UseCount                                float64
}

func (row smitheryRow) summary() Summary {
	return Summary{
		Source: Smithery, Name: strings.TrimPrefix(row.QualifiedName, "@"), Title: row.DisplayName,
		Description: row.Description, Verified: row.Verified, Uses: int(row.UseCount),
	}
}

type connectionJSON struct {
	Type, DeploymentURL string
	ConfigSchema        struct {
		Properties map[string]property
		Required   []string
	}
}

// property is the part of JSON Schema that Smithery's forms use.
type property struct {
	// Type is a name, or the JSON of a list of them.
	Type                       scalar
	Title, Description, Format string
	Default                    scalar
	Enum                       []scalar
	Minimum, Maximum           *float64
	WriteOnly                  bool
	From                       json.RawMessage `json:"x-from"`
	Order                      *float64        `json:"x-order"`
	// AnyOf is how Python's generators spell a type that may be null.
	AnyOf []struct{ Type scalar }
}

// UnmarshalJSON takes what it can of a property, since a schema may be just true,
// and older drafts give keywords other types.
func (p *property) UnmarshalJSON(data []byte) error {
	type plain property
	if json.Unmarshal(data, (*plain)(p)) != nil {
		// Every field that fits is filled, but a number that does not fit would stand as 0.
		p.Minimum, p.Maximum, p.Order = nil, nil, nil
	}
	return nil
}

// search reads one page: the service ranks, and no more than that is shown.
func (s smithery) search(ctx context.Context, words []string) (found []Summary, cut bool, err error) {
	query := url.Values{"pageSize": {strconv.Itoa(maxResults)}}
	if len(words) > 0 {
		query.Set("q", strings.Join(words, " "))
	}
	var page struct {
		Servers    []smitheryRow
		Pagination struct{ TotalPages float64 }
	}
	if err := s.get(ctx, "servers", query, &page); err != nil {
		return nil, false, err
	}
	if page.Servers == nil {
		return nil, false, s.invalid("has no list of servers")
	}
	for _, row := range page.Servers {
		if row.QualifiedName == "" {
			return nil, false, s.invalid("has a server without a name")
		}
		if !row.Inactive {
			found = append(found, row.summary())
		}
	}
	return found, page.Pagination.TotalPages > 1, nil
}

func (s smithery) listing(ctx context.Context, name string) (*Listing, error) {
	var detail struct {
		smitheryRow
		DeploymentURL string
		Connections   []connectionJSON
	}
	if err := s.get(ctx, "servers/"+url.PathEscape(name), nil, &detail); err != nil {
		return nil, err
	}
	listing := &Listing{Summary: detail.summary()}
	if !smitheryName().MatchString(listing.Name) {
		return nil, s.invalid("has no valid qualifiedName")
	}
	listing.Homepage = "https://smithery.ai/servers/" + listing.Name
	if len(detail.Connections) == 0 && detail.DeploymentURL != "" {
		detail.Connections = []connectionJSON{{Type: "http"}}
	}
	for _, c := range detail.Connections {
		o := &Option{}
		o.setTransport(c.Type)
		if o.Transport == spec.Stdio {
			o.readBundle(listing.Name, c)
		} else {
			o.readHosted(cmp.Or(c.DeploymentURL, detail.DeploymentURL), c)
		}
		listing.Options = append(listing.Options, o)
	}
	listing.arrange()
	return listing, nil
}

// readBundle runs Smithery's own launcher. A connection's command or stdioFunction is the publisher's and is
// never read.
func (o *Option) readBundle(name string, c connectionJSON) {
	o.Kind = "bundle"
	o.launcher = launchers["npm"]
	o.pin = "@smithery/cli@latest"
	o.serverArgs = []argument{{value: fixed("run")}, {value: fixed(name)}}
	o.note("Smithery's launcher fetches the newest bundle at each start; no version can be pinned.")
	for _, key := range c.keys() {
		p := o.declare(c.param(Arg, key))
		value := piece{param: p}
		if p.Format == String {
			value.escape = escapeJSON
		}
		o.config = append(o.config, field{name: key, value: template{value}})
		if p.Secret {
			o.note("If given, %s is passed as an argument, which other programs on this machine can see.", key)
		}
	}
}

func escapeJSON(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted[1 : len(quoted)-1])
}

func (o *Option) readHosted(address string, c connectionJSON) {
	o.Kind, o.SignIn = "hosted", true
	o.url = fixed(address)
	if !isWebAddress(spec.Literal(address)) || strings.Contains(address, "#") {
		o.refuse("%q is not an http or https address", address)
	}
	o.note("The client will ask you to sign in to Smithery.")
	for _, key := range c.keys() {
		var from struct{ Header, Query string }
		// An x-from of any other shape counts as none.
		_ = json.Unmarshal(c.ConfigSchema.Properties[key].From, &from)
		if from.Header != "" {
			o.addHeader(from.Header, template{{param: o.declare(c.param(Header, key))}})
			continue
		}
		p := o.declare(c.param(URL, key))
		value := template{{param: p, escape: escapeQuery}}
		o.query = append(o.query, field{name: cmp.Or(from.Query, key), value: value})
		if p.Secret {
			o.note("If given, %s goes into the URL; --sign-in leaves it to Smithery's sign-in page instead.", key)
		}
	}
}

// keys returns the properties by x-order, then by name.
func (c connectionJSON) keys() []string {
	order := func(key string) float64 { return *cmp.Or(c.ConfigSchema.Properties[key].Order, new(math.Inf(1))) }
	return slices.SortedFunc(maps.Keys(c.ConfigSchema.Properties), func(a, b string) int {
		return cmp.Or(cmp.Compare(order(a), order(b)), cmp.Compare(a, b))
	})
}

func (c connectionJSON) param(kind Kind, key string) Param {
	p := c.ConfigSchema.Properties[key]
	for _, alternative := range p.AnyOf {
		p.Type += alternative.Type
	}
	format := String
	for _, f := range []Format{Integer, Number, Boolean, Object, Array} {
		if strings.Contains(string(p.Type), string(f)) && !strings.Contains(string(p.Type), string(String)) {
			format = f
		}
	}
	return Param{
		name: key, Kind: kind, Description: cmp.Or(p.Description, p.Title), Format: format,
		Choices: texts(p.Enum), Minimum: p.Minimum, Maximum: p.Maximum, Default: string(p.Default), serverDefault: true,
		Required: slices.Contains(c.ConfigSchema.Required, key), Secret: p.Format == "password" || p.WriteOnly,
	}
}
