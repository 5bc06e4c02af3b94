package market

import (
	"net/url"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// remoteOption reads one remote of a registry record.
func remoteOption(remote endpointJSON) *Option {
	o := &Option{Kind: "remote"}
	o.setTransport(remote.Type)
	if o.Transport == spec.Stdio {
		o.refuse("an address cannot have the transport stdio")
	}
	o.readURL(remote.URL, remote.Variables)
	for _, in := range remote.Headers {
		if in.Name != "" {
			o.addHeader(in.Name, o.template(Header, in.Name, in))
		}
	}
	if len(o.headers) == 0 {
		o.note("The client may ask you to sign in.")
	}
	return o
}

func (o *Option) addHeader(name string, value template) {
	if !spec.IsHeaderName(name) {
		o.refuse("%q is not the name of a header", name)
	}
	o.headers = append(o.headers, field{name: name, value: value})
}

// readURL gives each variable the escaping of its position. One in the host cannot be left out.
func (o *Option) readURL(address string, variables map[string]input) {
	o.requireText(address)
	end := 0
	for _, at := range braces().FindAllStringIndex(address, maxPieces) {
		before, name := address[:at[0]], address[at[0]+1:at[1]-1]
		_, afterScheme, hasScheme := strings.Cut(before, "://")
		v, declared := variables[name]
		var escape func(string) string
		switch {
		case strings.ContainsAny(before, "?#"):
			escape = escapeQuery
		case hasScheme && !strings.Contains(afterScheme, "/"):
			escape, v.IsRequired = escapeHost, true
		case strings.Contains(before, "/"):
			escape = url.PathEscape
		default:
			escape, v.IsRequired = asIs, true
		}
		o.url = append(o.url, piece{text: address[end:at[0]]})
		end = at[1]
		if v.Value != "" {
			o.url = append(o.url, piece{text: escape(string(v.Value))})
			continue
		}
		v.IsRequired = v.IsRequired || !declared
		o.url = append(o.url, piece{param: o.declare(o.param(URL, name, v)), escape: escape})
	}
	o.url = append(o.url, piece{text: address[end:]})

	var sample spec.Text
	for _, p := range o.url {
		sample = sample.Append(spec.Part{Text: p.text})
		if p.param != nil {
			sample = sample.Append(spec.EnvRef("_"))
		}
	}
	if !o.oversized() && !isWebAddress(sample) {
		o.refuse("%q is not an http or https address", address)
	}
}

func escapeQuery(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }

// escapeHost keeps a port. Whatever else it has to escape makes the address invalid, rather than another server's.
func escapeHost(s string) string { return strings.ReplaceAll(escapeQuery(s), "%3A", ":") }

// isWebAddress takes each reference for a value that fits.
func isWebAddress(address spec.Text) bool {
	var text strings.Builder
	for i, p := range address {
		switch {
		case p.Ref != nil && i == 0:
			text.WriteString("https://1")
		case p.Ref != nil:
			text.WriteString("1")
		}
		text.WriteString(p.Text)
	}
	u, valid := spec.ParseWebAddress(text.String())
	return valid && u.User == nil && !strings.ContainsAny(text.String(), "{} ")
}
