package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/market"
)

type sourceFlag struct {
	Source *market.Source `enum:"official,smithery" placeholder:"official|smithery" help:"Ask only this marketplace."`
}

func (f sourceFlag) source() market.Source { return *cmp.Or(f.Source, new(market.Source)) }

// listingFlags name one listing.
type listingFlags struct {
	Name string `arg:"" help:"The name that search shows, with @VERSION for another than the latest."`
	sourceFlag
}

func marketplaces() *market.Client { return market.New(os.Getenv, "mcpsw/"+currentVersion()) }

func (s *session) lookup(flags listingFlags) (*market.Listing, error) {
	ref := market.ParseRef(flags.Name)
	ref.Source = cmp.Or(flags.source(), ref.Source)
	defer s.progress("Fetching the listing")()
	return marketplaces().Lookup(context.Background(), ref)
}

// progress says on a terminal what is being waited for, until done is called.
func (s *session) progress(doing string) (done func()) {
	if s.JSON || !isTerminal(os.Stderr) {
		return func() {}
	}
	s.flush()
	doing += "..."
	fmt.Fprint(os.Stderr, doing)
	return func() { fmt.Fprintf(os.Stderr, "\r%*s\r", len(doing), "") }
}

// unwrapped is for descriptions, which can be pages of Markdown.
func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }
