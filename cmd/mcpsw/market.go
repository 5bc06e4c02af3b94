package main

import (
	"cmp"
	"context"

	"github.com/mcpsw/mcpsw/adapters/market"
	"github.com/mcpsw/mcpsw/adapters/web"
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

func (s *session) marketplaces() *market.Client {
	return market.New(s.machine.Getenv, "mcpsw/"+currentVersion(), web.NewTransport())
}

func (s *session) lookup(flags listingFlags) (*market.Listing, error) {
	ref := market.ParseRef(flags.Name)
	ref.Source = cmp.Or(flags.source(), ref.Source)
	done := s.Waiting("Fetching the listing")
	defer done()
	return s.marketplaces().Lookup(context.Background(), ref)
}
