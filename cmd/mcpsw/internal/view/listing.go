package view

import (
	"strings"

	"github.com/mcpsw/mcpsw/adapters/market"
	"github.com/mcpsw/mcpsw/manifest/edit"
)

// Matches prints what a search found.
func (p *Printer) Matches(servers []market.Summary) {
	for _, server := range servers {
		p.ListingHeading(server)
		if about := Unwrapped(server.Description); about != "" {
			p.Line(Plain, "  %s", Cut(about, p.Width-2))
		}
	}
}

// ListingHeading prints a listing's name and standing on one line.
func (p *Printer) ListingHeading(server market.Summary) {
	p.Write(Bold, server.Name)
	facts := strings.TrimSpace(string(server.Source) + " " + server.Version)
	if server.Verified {
		facts += ", verified by Smithery"
	}
	if server.Uses > 0 {
		facts += ", " + Count(server.Uses, "use")
	}
	p.Write(Faint, "  "+facts)
	if server.Status == market.Deprecated {
		p.Write(Yellow, "  deprecated")
	}
	p.End()
}

// Listing prints a listing with each way to install it.
func (p *Printer) Listing(listing *market.Listing) {
	p.ListingHeading(listing.Summary)
	p.fact("Title", listing.Title)
	p.fact("Description", listing.Description)
	p.fact("Homepage", listing.Homepage)
	p.fact("Repository", listing.Repository)
	p.fact("Status", string(listing.Status))
	for _, option := range listing.Options {
		p.End()
		p.option(option)
	}
	if len(listing.Options) == 0 {
		p.End()
		p.Line(Yellow, "It lists no package and no address to install.")
	}
}

func (p *Printer) fact(name, text string) {
	const nameWidth = 13
	if text != "" {
		p.Write(Faint, fit(name, nameWidth))
		p.wrap(Plain, nameWidth, nameWidth, Unwrapped(text))
	}
}

func (p *Printer) option(option *market.Option) {
	p.Line(Bold, "Option %d: %s, %s", option.Number, option.Kind, option.Transport)
	p.Line(Cyan, "  %s", option.Sketch)
	if option.Refusal != "" {
		p.indented(Yellow, 2, "Cannot be installed: "+option.Refusal)
	}
	for _, note := range option.Notes {
		p.indented(Faint, 2, note)
	}
	for _, param := range option.Params {
		p.Write(Plain, "  "+param.Key)
		p.Line(Faint, "  (%s)", Traits(param))
		if param.Description != "" {
			p.indented(Plain, 6, param.Description)
		}
	}
}

// Traits says in a few words what a parameter takes.
func Traits(p *market.Param) string {
	words := []string{string(p.Kind)}
	add := func(applies bool, word string) {
		if applies {
			words = append(words, word)
		}
	}
	add(p.Required, "required")
	add(p.Secret, "secret")
	add(p.Format != market.String, string(p.Format))
	add(p.Repeated, "repeatable")
	add(len(p.Choices) > 0, "one of "+strings.Join(p.Choices, "|"))
	add(p.Default != "", "default "+p.Default)
	add(p.Example != "", "for example "+p.Example)
	return strings.Join(words, ", ")
}

// NotVetted is said before anything is installed from a listing.
const NotVetted = "Listings are not vetted. " +
	"A server is third-party code: it acts with your rights and sees what you send it."

// Installation prints the server that an option of a listing becomes.
func (p *Printer) Installation(listing *market.Listing, option *market.Option, server edit.Server) {
	p.Line(Bold, "%s, from option %d of %s:", server.ID, option.Number, listing.Ref())
	p.NewServer(server)
	for _, note := range option.Notes {
		p.indented(Faint, 2, note)
	}
	p.indented(Yellow, 0, NotVetted)
}
