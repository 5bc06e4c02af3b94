// Package market turns the listings of a marketplace into servers.
//
// A listing is a stranger's text. It becomes only literal parts of a spec.Server, never chooses the program that
// runs, and must be made printable before it is shown.
package market

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// Source is a marketplace.
type Source string

// The marketplaces, in the order in which a name is tried.
const (
	Official Source = "official"
	Smithery Source = "smithery"
)

// Ref names a listing. Source and Version may be empty: any marketplace, and the latest.
type Ref struct {
	Source  Source
	Name    string
	Version string
}

// ParseRef reads [SOURCE:]NAME[@VERSION], which is what users type and what a server's source attribute holds.
func ParseRef(text string) Ref {
	var ref Ref
	text = strings.TrimSpace(text)
	for _, source := range []Source{Official, Smithery} {
		if rest, ok := strings.CutPrefix(text, string(source)+":"); ok {
			ref.Source, text = source, rest
		}
	}
	// Smithery's older names begin with an @.
	ref.Name, ref.Version, _ = strings.Cut(strings.TrimPrefix(text, "@"), "@")
	return ref
}

func (r Ref) String() string {
	text := r.Name
	if r.Source != "" {
		text = string(r.Source) + ":" + text
	}
	if r.Version != "" {
		text += "@" + r.Version
	}
	return text
}

// Client talks to both marketplaces.
type Client struct {
	official registry
	smithery smithery
}

// New returns a client for the addresses and the key that the environment gives.
func New(getenv func(string) string, userAgent string, transport http.RoundTripper) *Client {
	setting := func(variable string) string { return strings.TrimSpace(getenv(variable)) }
	at := func(title, variable, otherwise string) service {
		base := cmp.Or(setting(variable), otherwise)
		return service{title: title, variable: variable, base: base, agent: userAgent, transport: transport}
	}
	official := at("the Official MCP Registry", "MCPSW_REGISTRY_URL", "https://registry.modelcontextprotocol.io")
	other := at("Smithery", "SMITHERY_BASE_URL", "https://api.smithery.ai")
	other.keyVariable = "SMITHERY_API_KEY"
	other.key = setting(other.keyVariable)
	return &Client{official: registry{service: official}, smithery: smithery{service: other}}
}

// Lookup fetches a listing. Smithery is asked only once the registry is known not to have the name: in an outage,
// another publisher's server must not stand in for the one that was meant.
func (c *Client) Lookup(ctx context.Context, ref Ref) (*Listing, error) {
	if ref.Source != Smithery && officialName().MatchString(ref.Name) {
		listing, err := c.official.listing(ctx, ref)
		if !isNotFound(err) {
			return listing, err
		}
	}
	if ref.Source != Official && ref.Version == "" && smitheryName().MatchString(ref.Name) {
		listing, err := c.smithery.listing(ctx, ref.Name)
		if !isNotFound(err) {
			return listing, err
		}
	}
	missing := diag.Errorf(diag.MarketplaceNotFound, "no listing is named %q", ref)
	if ref.Version != "" {
		return nil, missing.Next("leave the version out to get the latest; Smithery has no versions")
	}
	return nil, missing.Next("`mcpsw search WORD` shows the full names")
}

func isNotFound(err error) bool {
	d, ok := errors.AsType[diag.Diagnostic](err)
	return ok && d.Code == diag.MarketplaceNotFound
}
