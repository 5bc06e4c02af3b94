package oauth_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/testserver"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

func TestLoginAndLogout(t *testing.T) {
	f := newFixture(t, &testserver.Protected{})
	f.expectFailure(f.call(), "demands a sign-in", "`mcpsw login`")
	f.expectState(oauth.SignedOut)
	f.mustLogin()
	f.mustCall()
	f.expectState(oauth.SignedIn)
	if page := <-f.pages; !strings.Contains(page, "<h1>Signed in") {
		t.Errorf("the browser shows %s", page)
	}
	if info, err := os.Stat(f.tokenFile()); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info.Mode(), err)
	}

	stolen, _ := os.ReadFile(f.tokenFile())
	path := f.tokenFile()
	if logout, err := f.signIn().Logout(t.Context()); err != nil || !logout.Revoked {
		t.Fatalf("logout: %+v, %v", logout, err)
	}
	f.expectState(oauth.SignedOut)
	if err := os.WriteFile(path, stolen, 0o600); err != nil {
		t.Fatal(err)
	}
	f.expectFailure(f.call(), "refused to renew", "invalid_grant")
}

func TestResourceIsSentAsAdvertised(t *testing.T) {
	for _, c := range []struct {
		path, advertised string
		accepted         bool
	}{
		{path: "/mcp", advertised: "/mcp/", accepted: true},
		{path: "/mcp/", advertised: "/mcp", accepted: true},
		{path: "/mcp/v1?team=a", advertised: "/mcp", accepted: true},
		{path: "/mcp", advertised: "/", accepted: true},
		{path: "/mcp-other", advertised: "/mcp"},
		{path: "/mcp", advertised: "/mcp/deeper"},
		{path: "/mcp", advertised: "0/mcp"},
	} {
		t.Run(c.path+" "+c.advertised, func(t *testing.T) {
			server := &testserver.Protected{}
			server.EditResource = func(d map[string]any) { d["resource"] = server.URL + c.advertised }
			f := newFixture(t, server)
			f.path = c.path
			if !c.accepted {
				f.expectFailure(f.login(), "meant for", "set resource")
				return
			}
			f.mustLogin()
			server.Control("expire")
			f.mustCall()
			if got := f.lastRequest("refresh_token", "resource"); got != server.URL+c.advertised {
				t.Errorf("the refresh names %q", got)
			}
		})
	}
}

func TestSettingsShapeTheRequest(t *testing.T) {
	server := &testserver.Protected{EditProvider: func(d map[string]any) {
		d["scopes_supported"] = []string{"offline_access"}
		d["client_id_metadata_document_supported"] = true
	}}
	f := newFixture(t, server)
	f.settings = spec.OAuth{
		ClientMetadataURL: "https://app.example/client.json",
		Scopes:            []string{"read", "a&b"},
		OmitResource:      true,
		Params:            []spec.Param{{Name: "access_type", Value: "offline"}, {Name: "state", Value: "fixed"}},
		RedirectURI:       "http://localhost/done",
	}
	f.mustLogin()
	for name, want := range map[string]string{
		"client_id": f.settings.ClientMetadataURL, "scope": "read a&b offline_access", "resource": "",
		"access_type": "offline", "prompt": "consent",
	} {
		if got := f.lastRequest("authorize", name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if f.lastRequest("authorize", "state") == "fixed" || server.Count("register") != 0 {
		t.Error("params replaced the state, or an app was registered")
	}

	// A registered app comes before the document.
	f.useKnownApp()
	f.mustLogin()
	if f.lastRequest("authorization_code", "basic") == "" {
		t.Error("the secret was not in a Basic header")
	}
}

func TestPageAtTheFirstMetadataAddressIsPassedOver(t *testing.T) {
	server := &testserver.Protected{}
	server.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		switch r.URL.Path {
		case "/mcp":
			// The server challenges only when a tool is called.
		case "/as/.well-known/openid-configuration":
			r.URL.Path = "/.well-known/oauth-authorization-server/as"
			return false
		case "/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server/as":
			fmt.Fprint(w, "<html>")
		default:
			return false
		}
		return true
	}
	newFixture(t, server).mustLogin()
}

func TestServerWithoutOAuth(t *testing.T) {
	f := newFixture(t, &testserver.Protected{Intercept: func(http.ResponseWriter, *http.Request) bool { return true }})
	if err := f.login(); !errors.Is(err, oauth.ErrNoSignIn) {
		t.Error(err)
	}
}

func TestProviderThatCannotBeUsed(t *testing.T) {
	for _, c := range []struct {
		key   string
		value any
		want  string
	}{
		{key: "authorization_endpoint", value: "file:///bin/sh", want: "neither https nor on this machine"},
		{key: "authorization_endpoint", value: "vscode://localhost/x", want: "neither https"},
		{key: "authorization_endpoint", value: "http://localhost.invalid/\x1b[2J", want: "neither https"},
		{key: "token_endpoint", value: "http://provider.invalid/token", want: "neither https"},
		{key: "code_challenge_methods_supported", value: nil, want: "PKCE"},
		{key: "code_challenge_methods_supported", value: []string{"plain"}, want: "PKCE"},
		{key: "issuer", value: "https://other.invalid", want: "set it as issuer"},
		{key: "registration_endpoint", value: nil, want: "client_id and redirect_uri in the oauth block; or"},
	} {
		t.Run(fmt.Sprint(c.key, c.value), func(t *testing.T) {
			f := newFixture(t, &testserver.Protected{EditProvider: func(d map[string]any) { d[c.key] = c.value }})
			f.expectFailure(f.login(), c.want)
			if len(f.visited) > 0 {
				t.Errorf("the browser went to %s", f.visited)
			}
		})
	}
}

func TestRefusedRegistrationNamesBothWaysOn(t *testing.T) {
	refuse := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "not \x1b[31mlisted", http.StatusForbidden)
	}
	f := newFixture(t, &testserver.Protected{Intercept: answering("/as/register", refuse)})
	f.expectFailure(f.login(), "refused to register", "register an app", "each client signs in itself")
}

func TestAnswerInTheCallback(t *testing.T) {
	for query, want := range map[string]string{
		"error=access_denied&error_description=<script>\x1b": "&lt;script&gt;",
		"error=x&error_description=words&iss=https://other":  "does not come from the issuer",
		"code=wrong": "refused the code",
	} {
		t.Run(want, func(t *testing.T) {
			authorize := func(w http.ResponseWriter, r *http.Request) {
				callback := r.FormValue("redirect_uri")
				page, _ := testserver.Browse(callback + "?code=x&state=forged")
				if !strings.Contains(page, "not the answer") {
					t.Errorf("a forged state got %s", page)
				}
				answer, _ := url.ParseQuery(query)
				answer.Set("state", r.FormValue("state"))
				http.Redirect(w, r, callback+"?"+answer.Encode(), http.StatusFound)
			}
			f := newFixture(t, &testserver.Protected{Intercept: answering("/as/authorize", authorize)})
			f.expectFailure(f.login())
			page := <-f.pages
			if !strings.Contains(page, want) || strings.Contains(page, "<script") || strings.Contains(page, "words") {
				t.Errorf("the page is %s", page)
			}
			f.expectState(oauth.SignedOut)
		})
	}
}

func TestPastedAnswer(t *testing.T) {
	f := newFixture(t, &testserver.Protected{})
	f.settings.RedirectURI = "https://app.invalid/done"
	pasted := make(chan string, 3)
	rejected := 0
	person := oauth.Person{Pasted: pasted, Reject: func(string) { rejected++ }}
	person.Visit = func(address string) {
		req, _ := http.NewRequest(http.MethodGet, address, nil)
		resp, err := http.DefaultTransport.RoundTrip(req)
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
		pasted <- ""
		pasted <- address
		pasted <- ` "` + resp.Header.Get("Location") + "#_=_\"\r"
	}
	if err := f.loginAs(oauth.InBrowser, person); err != nil || rejected != 1 {
		t.Fatalf("%v, after %d rejected lines", err, rejected)
	}
	f.mustCall()

	close(pasted)
	person.Visit = func(string) {}
	f.expectFailure(f.loginAs(oauth.InBrowser, person), "no address was pasted")
	f.mustCall()
}

func TestBusyCallbackPort(t *testing.T) {
	held, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	f := newFixture(t, &testserver.Protected{})
	f.settings.CallbackPort = held.Addr().(*net.TCPAddr).Port
	f.expectFailure(f.login(), fmt.Sprint("port ", f.settings.CallbackPort), "callback_port")
}

func TestDeviceFlow(t *testing.T) {
	t.Parallel()
	polls := 0
	f := newFixture(t, &testserver.Protected{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/as/token" || polls > 0 {
			return false
		}
		polls++
		testserver.Answer(w, http.StatusBadRequest, map[string]any{"error": "authorization_pending"})
		return true
	}})
	var shown string
	if err := f.loginAs(oauth.OnDevice, oauth.Person{EnterCode: func(_, code string) { shown = code }}); err != nil {
		t.Fatal(err)
	}
	if shown != "WDJB-MJHT" {
		t.Errorf("the code was %q", shown)
	}
	f.mustCall()
}

func TestStepUpAddsToTheScopes(t *testing.T) {
	f := newFixture(t, &testserver.Protected{})
	f.mustLogin()
	f.server.Control("demand/write")
	f.expectFailure(f.call(), `needs the scopes "write"`, "mcpsw login")
	f.expectState(oauth.NeedsScopes)
	f.mustLogin()
	f.mustCall()
	if got := f.lastRequest("authorize", "scope"); got != "read write" || f.server.Count("refresh_token") > 0 {
		t.Errorf("asked for %q, after %d refreshes", got, f.server.Count("refresh_token"))
	}
}

func TestChangedIssuer(t *testing.T) {
	second := newFixture(t, &testserver.Protected{})
	moved := false
	f := newFixture(t, &testserver.Protected{EditResource: func(d map[string]any) {
		if moved {
			d["authorization_servers"] = []string{second.server.URL + "/as"}
		}
	}})
	registered := *f
	registered.useKnownApp()
	registered.mustLogin()
	f.mustLogin()
	moved = true

	registered.expectFailure(registered.login(), "now names the provider")
	f.mustLogin()
	if second.server.Count("register") != 1 || second.server.Count("authorize") != 1 {
		t.Errorf("the new provider had %v", second.server.Requests("authorize"))
	}
}

func TestMachineWithAKey(t *testing.T) {
	key, _ := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	der, _ := x509.MarshalPKCS8PrivateKey(key)
	f := newFixture(t, &testserver.Protected{})
	f.settings = spec.OAuth{Grant: spec.ClientCredentials, ClientID: "robot", PrivateKey: spec.Text{spec.EnvRef("KEY")}}
	f.env["KEY"] = "not a key"
	f.expectFailure(f.call(), "private_key is not")

	f.env["KEY"] = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
	f.mustCall()
	_, err := jwt.Parse(f.lastRequest("client_credentials", "client_assertion"),
		func(*jwt.Token) (any, error) { return &key.PublicKey, nil },
		jwt.WithAudience(f.server.URL+"/as"), jwt.WithIssuer("robot"), jwt.WithSubject("robot"),
		jwt.WithExpirationRequired())
	if err != nil {
		t.Error(err)
	}
	f.server.Control("demand/write")
	f.mustCall()
	if stored, _ := os.ReadFile(f.tokenFile()); strings.Contains(string(stored), "PRIVATE") {
		t.Error("the key was stored")
	}
}
