package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpsw/mcpsw/adapters/market"
	"github.com/mcpsw/mcpsw/adapters/market/markettest"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/testserver"
)

// serveMarkets serves documents on loopback, and returns the environment that leads there.
func serveMarkets(cleanup func(func()), records, details [][]byte) (map[string]string, error) {
	registry, err := markettest.Registry(records...)
	if err != nil {
		return nil, err
	}
	smithery, err := markettest.Smithery("", details...)
	if err != nil {
		return nil, err
	}
	first, second := httptest.NewServer(registry), httptest.NewServer(smithery)
	cleanup(first.Close)
	cleanup(second.Close)
	return map[string]string{"MCPSW_REGISTRY_URL": first.URL, "SMITHERY_BASE_URL": second.URL}, nil
}

// markets FILE... serves listings from now on. Files whose names start with smithery are Smithery's.
func markets(ts *testscript.TestScript, _ bool, args []string) {
	var records, details [][]byte
	for _, name := range args {
		if strings.HasPrefix(name, "smithery") {
			details = append(details, []byte(ts.ReadFile(name)))
		} else {
			records = append(records, []byte(ts.ReadFile(name)))
		}
	}
	env, err := serveMarkets(ts.Defer, records, details)
	ts.Check(err)
	for name, value := range env {
		ts.Setenv(name, value)
	}
}

func homeWithMarkets(t *testing.T, env map[string]string) *home {
	h := newHome(t)
	for name, value := range env {
		h.env = append(h.env, name+"="+value)
	}
	return h
}

// TestRealRecordsInstallOrSayWhyNot only plans: it starts none of these servers.
func TestRealRecordsInstallOrSayWhyNot(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(sharedData(t, "marketplaces"), "official/lists/all-latest-2025-12-12.json"))
	if err != nil {
		t.Fatal(err)
	}
	if installed := installEveryRecord(t, data); installed < 970 {
		t.Errorf("only %d install and plan", installed)
	}
}

// The records of this test have the quirks of the real ones. Those that must be refused say so in their names.
func TestQuirkyRecordsInstallOrSayWhyNot(t *testing.T) {
	data, err := os.ReadFile("../../testdata/marketplaces/quirks.json")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := installEveryRecord(t, data), strings.Count(string(data), `"name": "test.works/`); got != want {
		t.Errorf("%d install and plan, want %d", got, want)
	}
}

// installEveryRecord returns how many of a list's records install. It starts none of their servers.
func installEveryRecord(t *testing.T, data []byte) int {
	var list struct {
		Servers []struct{ Server struct{ Name string } }
	}
	if err := json.Unmarshal(data, &list); err != nil {
		t.Fatal(err)
	}
	env, err := serveMarkets(t.Cleanup, [][]byte{data}, nil)
	if err != nil {
		t.Fatal(err)
	}
	client := market.New(func(name string) string { return env[name] }, "test", http.DefaultTransport)
	var planned atomic.Int32
	t.Run("each", func(t *testing.T) {
		for _, record := range list.Servers {
			t.Run(record.Server.Name, func(t *testing.T) {
				t.Parallel()
				listing, err := client.Lookup(t.Context(), market.Ref{Name: record.Server.Name})
				if err != nil {
					t.Fatal(err)
				}
				if installsOrSaysWhyNot(homeWithMarkets(t, env), listing) {
					planned.Add(1)
				} else if strings.HasPrefix(listing.Name, "test.works/") {
					t.Error("it was refused")
				}
			})
		}
	})
	t.Logf("%d of %d install and plan", planned.Load(), len(list.Servers))
	return int(planned.Load())
}

func installsOrSaysWhyNot(h *home, listing *market.Listing) (installs bool) {
	options, err := listing.Installable(0, "")
	if err != nil {
		refusal := h.run("install", listing.Name)
		left, _ := os.ReadDir(h.dir)
		if refusal.code != 1 || !strings.Contains(refusal.stderr, "mcp.invalid_spec") || len(left) > 0 {
			h.Errorf("%+v, leaving %v", refusal, left)
		}
		h.Log("refused:", err)
		return false
	}
	h.must(append([]string{"install", listing.Name}, requiredSettings(options[0])...)...)
	planned := h.must("plan", "--json").stdout
	if !strings.Contains(planned, `"action": "create"`) || strings.Contains(planned, "mcp.literal_secret") {
		h.Fatal(planned)
	}
	return true
}

func requiredSettings(option *market.Option) (args []string) {
	for _, p := range option.Params {
		fitting := slices.DeleteFunc(append(slices.Clone(p.Choices), "1", "true"), func(value string) bool {
			_, err := p.Check(value)
			return err != nil
		})
		if p.Required {
			args = append(args, "--set", p.Key+"="+fitting[0])
		}
	}
	return args
}

// Go sends nothing for 127.0.0.1 or localhost through a proxy, but does for LOCALHOST, which is the same host.
func TestRequestsHonourTheProxySettings(t *testing.T) {
	registry := func(version string) string {
		record := []byte(`{"name":"com.acme/tool","version":"` + version + `"}`)
		env, err := serveMarkets(t.Cleanup, [][]byte{record}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return env["MCPSW_REGISTRY_URL"]
	}
	address, proxy := strings.Replace(registry("direct"), "127.0.0.1", "LOCALHOST", 1), registry("proxied")
	for exempt, want := range map[string]string{"": "proxied", "*": "direct"} {
		h := homeWithMarkets(t, map[string]string{
			"MCPSW_REGISTRY_URL": address,
			"SMITHERY_BASE_URL":  address,
			"HTTP_PROXY":         proxy,
			"NO_PROXY":           exempt,
		})
		if o := h.must("info", "com.acme/tool"); !strings.Contains(o.stdout, want) {
			t.Errorf("NO_PROXY=%s gives %s", exempt, o.stdout)
		}
	}
}

func TestMarketplaceBehindAProxyWithAPrivateAuthority(t *testing.T) {
	t.Parallel()
	registry, err := markettest.Registry([]byte(`{"server": {"name": "com.acme/tool", "version": "1.0.0"}}`))
	if err != nil {
		t.Fatal(err)
	}
	intranet := testserver.NewIntranet(registry)
	t.Cleanup(intranet.Close)
	h := homeWithMarkets(t, map[string]string{"MCPSW_REGISTRY_URL": intranet.URL, "HTTPS_PROXY": intranet.Proxy})
	lookUp := []string{"info", "--source", "official", "com.acme/tool"}
	if o := h.run(lookUp...); o.code != 1 || !strings.Contains(o.stderr, "name its PEM file in NODE_EXTRA_CA_CERTS") {
		t.Errorf("without the authority: %+v", o)
	}
	h.write("ca.pem", string(intranet.Authority))
	h.env = append(h.env, "NODE_EXTRA_CA_CERTS="+h.path("ca.pem"))
	if shown := h.must(lookUp...).stdout; !strings.Contains(shown, "official 1.0.0") {
		t.Errorf("with the authority: %s", shown)
	}
}
