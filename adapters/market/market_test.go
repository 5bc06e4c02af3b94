package market_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpsw/mcpsw/adapters/market"
	"github.com/mcpsw/mcpsw/adapters/market/markettest"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

func serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// clientOf ends both addresses in a slash, as users may.
func clientOf(t testing.TB, registry, smithery http.Handler, key string) *market.Client {
	env := map[string]string{
		"MCPSW_REGISTRY_URL": serve(t, registry) + "/",
		"SMITHERY_BASE_URL":  serve(t, smithery) + "/", "SMITHERY_API_KEY": key,
	}
	return market.New(func(name string) string { return env[name] }, "test", http.DefaultTransport)
}

func bytesOf(documents []string) [][]byte {
	var all [][]byte
	for _, document := range documents {
		all = append(all, []byte(document))
	}
	return all
}

func registryOf(t testing.TB, documents ...string) http.Handler {
	handler, err := markettest.Registry(bytesOf(documents)...)
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

func smitheryOf(t testing.TB, key string, details ...string) http.Handler {
	handler, err := markettest.Smithery(key, bytesOf(details)...)
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

func shared(t testing.TB, pattern string) string {
	root := os.Getenv("MCPSW_SHARED_DATA")
	if root == "" {
		t.Skip("this needs the marketplaces' own records, and MCPSW_SHARED_DATA is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(root, "marketplaces", pattern))
	if len(paths) != 1 {
		t.Fatalf("%s matches %v", pattern, paths)
	}
	data, err := os.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func describe(problems diag.List) string {
	var lines []string
	for _, d := range problems {
		lines = append(lines, fmt.Sprintf("%s %s: %s; %s", d.Severity, d.Code, d.Message, d.Hint))
	}
	return strings.Join(lines, "\n")
}

func TestFailuresEndInAMarketplaceCode(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `<html>`, "mcp.marketplace_invalid: the reply of the Official MCP Registry is not JSON"},
		{200, `{}`, "mcp.marketplace_invalid: the reply of the Official MCP Registry is not the record of a.b/c"},
		{200, `{"server":{"name":"x.y/other"}}`, "is not the record of a.b/c"},
		{200, `{"server":{"name":"a.b/c","packages":7}}`, "unexpected number at Server.Packages"},
		{200, strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20), "is not JSON"},
		{200, strings.Repeat(" ", 16<<20+1), "limit of 16 MiB"},
		{404, `{"title":"Not Found","status":404,"detail":"Server not found"}`, "mcp.marketplace_not_found"},
		{404, `{"detail":"Endpoint not found. See /docs"}`, "mcp.marketplace_invalid"},
		{
			422,
			`{"detail":"validation failed","errors":[{"message":"too big","location":"query.limit"}]}`,
			"validation failed (query.limit: too big)",
		},
		{400, `{"error":"bad name"}`, "400 Bad Request: bad name"},
		{
			503, `<html>down</html>`,
			"mcp.marketplace_network: the Official MCP Registry answered 503 Service Unavailable; try",
		},
	} {
		_, err := clientOf(
			t, answer(c.status, c.body), smitheryOf(t, ""), "",
		).Lookup(t.Context(), market.ParseRef("a.b/c"))
		if got := describe(diag.From(err)); !strings.Contains(got, c.want) {
			t.Errorf("%d %.40s: got %s, want %s", c.status, c.body, got, c.want)
		}
	}
}

func TestRetriesWaitAsLongAsAsked(t *testing.T) {
	registry := registryOf(t, `{"name":"a.b/c","version":"1.0.0+x"}`)
	var calls atomic.Int32
	busy := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch calls.Add(1) {
		case 1:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			w.WriteHeader(http.StatusBadGateway)
		default:
			registry.ServeHTTP(w, r)
		}
	})
	start := time.Now()
	_, err := clientOf(t, busy, smitheryOf(t, ""), "").Lookup(t.Context(), market.ParseRef("official:a.b/c@1.0.0+x"))
	if err != nil || calls.Load() != 3 || time.Since(start) < time.Second {
		t.Errorf("%v after %d calls and %v", err, calls.Load(), time.Since(start))
	}
}

func TestSmitheryStandsInOnlyForAMissingName(t *testing.T) {
	smithery := smitheryOf(t, "", `{"qualifiedName":"acme/tool"}`)
	listing, err := clientOf(t, registryOf(t), smithery, "").Lookup(t.Context(), market.ParseRef("@acme/tool"))
	if err != nil || listing.Ref().String() != "smithery:acme/tool" {
		t.Errorf("got %v, %v", listing, err)
	}
	if listing, err := clientOf(t, answer(200, "?"), smithery, "").Lookup(t.Context(), market.ParseRef("acme/tool")); err == nil {
		t.Errorf("got %v while the registry was broken", listing)
	}
}

func TestTheKeyReachesOnlySmithery(t *testing.T) {
	keyless := func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "" {
				t.Errorf("%s got the key", r.URL)
			}
			next.ServeHTTP(w, r)
		}
	}
	const detail = `{"qualifiedName":"acme/tool"}`
	lookup := func(smithery http.Handler, key string) string {
		_, err := clientOf(t, keyless(registryOf(t)), smithery, key).Lookup(t.Context(), market.ParseRef("acme/tool"))
		return describe(diag.From(err))
	}
	elsewhere := serve(t, keyless(answer(200, detail)))
	if got := lookup(smitheryOf(t, "k3y", detail), "k3y") + lookup(http.RedirectHandler(elsewhere, http.StatusFound), "k3y"); got != "" {
		t.Error(got)
	}
	if got := lookup(smitheryOf(t, "k3y", detail), ""); !strings.Contains(got, "set SMITHERY_API_KEY") {
		t.Error(got)
	}
	if got := lookup(answer(401, `{"error":"k3y is wrong"}`), "k3y"); !strings.Contains(got, "*** is wrong") {
		t.Error(got)
	}
}

func names(results market.Results) string {
	var all []string
	for _, s := range results.Servers {
		all = append(all, s.Name)
	}
	return strings.Join(all, " ")
}

func TestSearchRanks(t *testing.T) {
	client := clientOf(t, registryOf(t,
		`{"name":"ai.smithery/x-notes","version":"1"}`,
		`{"name":"com.acme/sticky-notes","version":"1","description":"yellow"}`,
		`{"name":"com.acme/sticky-notes","version":"2","description":"yellow"}`,
		`{"name":"com.notes/calendar","version":"1"}`,
		`{"name":"com.notes/mcp","version":"1"}`,
		`{"name":"io.github.zed/notes-mcp","version":"1"}`,
		`{"server":{"name":"com.aaa/old-notes","version":"1"},"_meta":{"io.modelcontextprotocol.registry/official":{"status":"deprecated"}}}`,
	), smitheryOf(t, "",
		`{"qualifiedName":"bob/memo","description":"Takes notes","remote":null}`,
		`{"qualifiedName":"bob/notes-gone","inactive":true}`,
		`{"qualifiedName":"bob/team-notes"}`,
	), "")
	for query, want := range map[string]string{
		"Notes": "com.notes/mcp io.github.zed/notes-mcp com.acme/sticky-notes bob/team-notes " +
			"ai.smithery/x-notes com.aaa/old-notes com.notes/calendar bob/memo",
		"sticky yell":   "com.acme/sticky-notes",
		"com.notes/mcp": "com.notes/mcp",
		"github":        "",
	} {
		if results, problems := client.Search(t.Context(), query, ""); names(results) != want || results.More || problems != nil {
			t.Errorf("%s: got %s, %v\nwant %s", query, names(results), problems, want)
		}
	}
	results, problems := client.Search(t.Context(), "me", "")
	if names(results) != "bob/memo" || !strings.HasPrefix(describe(problems), "warning mcp.marketplace_invalid: the results are incomplete") {
		t.Errorf("got %s, %s", names(results), describe(problems))
	}
	if _, problems := client.Search(t.Context(), "me", market.Official); !problems.Has(diag.Error) {
		t.Errorf("got %s", describe(problems))
	}
}

func TestSearchReachesPastItsBound(t *testing.T) {
	documents := []string{`{"name":"io.github.github/github-mcp-server","version":"1"}`}
	for i := range 3000 {
		documents = append(documents, fmt.Sprintf(`{"name":"io.github.a%d/tool","version":"1+%d"}`, i, i))
	}
	client := clientOf(t, registryOf(t, documents...), smitheryOf(t, "", `{"qualifiedName":"github"}`), "")
	results, problems := client.Search(t.Context(), "github", "")
	if names(results) != "io.github.github/github-mcp-server github" || !results.More || problems != nil {
		t.Errorf("got %s, %v, %v", names(results), results.More, problems)
	}
	if results, _ := client.Search(t.Context(), "tool", ""); len(results.Servers) != 30 || !results.More {
		t.Errorf("got %d results", len(results.Servers))
	}
}

func TestSearchOfRealRecordsFindsGitHub(t *testing.T) {
	client := clientOf(
		t,
		registryOf(t, shared(t, "official/lists/all-latest-*.json")),
		answer(200, shared(t, "smithery/list-browse.json")), "",
	)
	results, problems := client.Search(t.Context(), "github", "")
	if got := names(results); !strings.HasPrefix(got, "io.github.github/github-mcp-server ") || !strings.Contains(got, "brave") || problems != nil {
		t.Errorf("got %s, %v", got, problems)
	}
}

func TestID(t *testing.T) {
	for name, want := range map[string]string{
		"io.github.github/github-mcp-server":           "github",
		"com.acme.mcp/mcp":                             "acme",
		"io.github.Some-One/MCP-Server":                "some-one",
		"uk.co.acme/server":                            "acme",
		"com.acme/mcp-server-file_system.v2":           "file-system-v2",
		"a.b/computer-use-mcp":                         "mcp-computer-use",
		"exa":                                          "exa",
		"mcp/mcp":                                      "server",
		"a.b/one-two-three-four-five-six-seven-eight":  "one-two-three-four-five-six",
		"a.b/0123456789012345678901234567890123456789": "mcp-01234567890123456789012345678901",
	} {
		if got := (market.Summary{Name: name}).ID(); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAServiceThatNeverEndsItsReplyTimesOut(t *testing.T) {
	for name, start := range map[string]string{"silent": "", "unfinished": `{"server":`} {
		t.Run(name, func(t *testing.T) {
			// The bubble's clock runs only while all wait, which a pipe allows and a socket does not.
			synctest.Test(t, func(t *testing.T) {
				transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
					near, far := net.Pipe()
					go func() {
						if _, err := http.ReadRequest(bufio.NewReader(far)); err == nil && start != "" {
							fmt.Fprint(far, "HTTP/1.1 200 OK\r\n\r\n", start)
						}
						_, _ = io.Copy(io.Discard, far)
					}()
					return near, nil
				}}
				began := time.Now()
				_, err := market.New(
					func(string) string { return "http://127.0.0.1" }, "test", transport,
				).Lookup(t.Context(), market.Ref{Name: "com.acme/tool"})
				const want = "error mcp.marketplace_network: the Official MCP Registry at 127.0.0.1 did not answer in time; " +
					"the service may be overloaded: try again later"
				took := time.Since(began)
				if got := describe(diag.From(err)); got != want || took != 2*45*time.Second+200*time.Millisecond {
					t.Errorf("%s after %v", got, took)
				}
			})
		})
	}
}

func TestASlowRegistryIsWaitedForAndAskedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		delays := []time.Duration{time.Hour, 25 * time.Second}
		transport := roundTripper(func(r *http.Request) (*http.Response, error) {
			delay := delays[0]
			delays = delays[1:]
			select {
			case <-r.Context().Done():
				return nil, r.Context().Err()
			case <-time.After(delay):
				body := strings.NewReader(`{"server":{"name":"com.acme/tool"}}`)
				return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body)}, nil
			}
		})
		client := market.New(func(string) string { return "http://127.0.0.1" }, "test", transport)
		if _, err := client.Lookup(t.Context(), market.Ref{Name: "com.acme/tool"}); err != nil || len(delays) > 0 {
			t.Errorf("%v, with %d answers left", err, len(delays))
		}
	})
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }
