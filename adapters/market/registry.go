package market

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/parallel"
	"github.com/mcpsw/mcpsw/manifest/pattern"
)

// registry is the Official MCP Registry.
type registry struct{ service }

const (
	shortestSearch = 3
	pageSize       = "100"
	maxPages       = 10
)

var officialName = pattern.Lazy(`^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$`)

// record is the registry's wrapping of a server.json, of which S is the part to read.
type record[S any] struct {
	Server S
	Meta   struct {
		Official struct {
			Status        Status
			StatusMessage string
		} `json:"io.modelcontextprotocol.registry/official"`
	} `json:"_meta"`
}

type serverSummary struct{ Name, Title, Description, Version string }

// serverJSON is read leniently: served records break their own schema.
type serverJSON struct {
	serverSummary
	WebsiteURL string
	Repository struct{ URL string }
	Packages   []packageJSON
	Remotes    []endpointJSON
}

type packageJSON struct {
	RegistryType, Identifier, Version, RuntimeHint           string
	Transport                                                endpointJSON
	RuntimeArguments, PackageArguments, EnvironmentVariables []input
}

type endpointJSON struct {
	Type, URL string
	Headers   []input
	Variables map[string]input
}

// input is an argument, an environment variable, a header, or a variable inside one of those.
type input struct {
	Type, Name, ValueHint            string
	Description, Format, Placeholder string
	Value, Default                   scalar
	Choices                          []scalar
	IsRequired, IsSecret, IsRepeated bool
	Variables                        map[string]input
}

// scalar is a JSON string, or the text of any other value. null is empty.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(s)) != nil {
		*s = scalar(data)
	}
	return nil
}

func texts(scalars []scalar) []string {
	var all []string
	for _, s := range scalars {
		all = append(all, string(s))
	}
	return all
}

func (s serverSummary) summary(status Status) Summary {
	return Summary{
		Source: Official, Name: s.Name, Title: s.Title, Description: s.Description, Version: s.Version, Status: status,
	}
}

func (r registry) listing(ctx context.Context, ref Ref) (*Listing, error) {
	var found record[serverJSON]
	path := "v0.1/servers/" + url.PathEscape(ref.Name) + "/versions/" + url.PathEscape(cmp.Or(ref.Version, "latest"))
	if err := r.get(ctx, path, nil, &found); err != nil {
		return nil, err
	}
	server, meta := found.Server, found.Meta.Official
	if !strings.EqualFold(server.Name, ref.Name) {
		return nil, r.invalid("is not the record of " + ref.Name)
	}
	listing := &Listing{
		Summary:       server.summary(meta.Status),
		StatusMessage: meta.StatusMessage,
		Homepage:      server.WebsiteURL,
		Repository:    server.Repository.URL,
	}
	for _, p := range server.Packages {
		listing.Options = append(listing.Options, packageOption(p))
	}
	for _, remote := range server.Remotes {
		listing.Options = append(listing.Options, remoteOption(remote))
	}
	listing.arrange()
	return listing, nil
}

// search works around a service that matches one substring of the name and sorts by alphabet: it sends the longest
// word, and leaves the others to the ranking.
func (r registry) search(ctx context.Context, words []string) (found []Summary, cut bool, err error) {
	if len(words) == 0 {
		return r.pages(ctx, "", 1)
	}
	byLength := func(a, b string) int { return utf8.RuneCountInString(a) - utf8.RuneCountInString(b) }
	word := slices.MaxFunc(words, byLength)
	if utf8.RuneCountInString(word) < shortestSearch {
		const cause = "%s needs a word of at least %d characters"
		return nil, false, diag.Errorf(diag.MarketplaceInvalid, cause, r.title, shortestSearch).
			Next("search for a longer word")
	}
	if officialName().MatchString(word) {
		listing, err := r.listing(ctx, Ref{Name: word})
		if err == nil {
			return []Summary{listing.Summary}, false, nil
		}
		if !isNotFound(err) {
			return nil, false, err
		}
	}
	found, cut, err = r.pages(ctx, word, maxPages)
	if err != nil || !cut {
		return found, cut, err
	}
	// The best matches may lie past the bound, as "github" is in most names. Ask for those by their position.
	narrower := []*query{{text: "." + word + "/"}, {text: "/" + word}, {text: "-" + word}}
	err = parallel.Try(narrower, func(q *query) (err error) {
		q.found, _, err = r.pages(ctx, q.text, 2)
		return err
	})
	for _, q := range narrower {
		found = append(found, q.found...)
	}
	if err != nil {
		// All three fail alike.
		return found, true, diag.From(err)[0]
	}
	return found, true, nil
}

// query is one of several searches that run side by side.
type query struct {
	text  string
	found []Summary
}

// pages reads at most limit pages, and reports whether more were left.
func (r registry) pages(ctx context.Context, search string, limit int) (found []Summary, cut bool, err error) {
	query := url.Values{"version": {"latest"}, "limit": {pageSize}}
	if search != "" {
		query.Set("search", search)
	}
	for range limit {
		var page struct {
			Servers  []record[serverSummary]
			Metadata struct{ NextCursor string }
		}
		if err := r.get(ctx, "v0.1/servers", query, &page); err != nil {
			return found, true, err
		}
		if page.Servers == nil {
			return found, true, r.invalid("has no list of servers")
		}
		for _, row := range page.Servers {
			if row.Server.Name == "" {
				return found, true, r.invalid("has a server without a name")
			}
			found = append(found, row.Server.summary(row.Meta.Official.Status))
		}
		if page.Metadata.NextCursor == "" || len(page.Servers) == 0 {
			return found, false, nil
		}
		query.Set("cursor", page.Metadata.NextCursor)
	}
	return found, true, nil
}
