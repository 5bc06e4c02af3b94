package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/adapters/web"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

const (
	// requestWait is generous, since giving up on a refresh may lose the token that it rotates.
	requestWait = time.Minute
	maxDocument = 1 << 20
)

// agent makes the requests of a sign-in, to the server and to its provider. Nearly every address comes from one of
// them, so it checks each before it connects.
type agent struct {
	server    server
	settings  spec.OAuth
	transport http.RoundTripper
	client    *http.Client
	// credentials returns the app's own, which are those of the settings, resolved.
	credentials func(context.Context) (appCredentials, error)
	// secrets are hidden in whatever the provider says.
	secrets []string
}

func newAgent(s server, settings spec.OAuth, credentials func(context.Context) (appCredentials, error)) *agent {
	a := &agent{server: s, settings: settings, transport: web.NewTransport(), credentials: credentials}
	a.client = &http.Client{Transport: a, CheckRedirect: a.checkRedirect, Timeout: requestWait}
	return a
}

// RoundTrip adds the server's declared headers on its own origin, where a gateway may demand them.
func (a *agent) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", "mcpsw")
	if req.Header.Get("Accept") == "" {
		req.Header.Set("Accept", "application/json")
	}
	if !a.isOnServer(req.URL) {
		if err := checkAddress(req.URL.String()); err != nil {
			return nil, err
		}
		return a.transport.RoundTrip(req)
	}
	for name, value := range a.server.Headers {
		if !strings.EqualFold(name, "Authorization") && req.Header.Get(name) == "" {
			req.Header.Set(name, value)
		}
	}
	return a.transport.RoundTrip(req)
}

func (a *agent) isOnServer(address *url.URL) bool {
	return spec.Origin(address) == spec.Origin(a.server.parsedURL())
}

// checkRedirect lets no form, which holds a code or a token, go to another origin.
func (a *agent) checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	leaves := spec.Origin(next.URL) != spec.Origin(first.URL)
	if len(via) >= 10 || first.Method != http.MethodGet && (leaves || next.Method != first.Method) {
		return http.ErrUseLastResponse
	}
	// The server's URL may hold a key.
	next.Header.Del("Referer")
	return nil
}

// checkAddress admits https, and http on this machine.
func checkAddress(text string) error {
	address, valid := spec.ParseWebAddress(text)
	if valid && (address.Scheme == "https" || isLoopback(address.Hostname())) {
		return nil
	}
	const format = "the sign-in leads to %s, which is neither https nor on this machine"
	return diag.Errorf(diag.LoginFailed, format, quote(text)).
		Next("tell whoever runs the server; mcpsw opens no such address")
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// send returns the response whatever its status. The caller closes the body.
func (a *agent) send(ctx context.Context, method, to string, header http.Header, body string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, to, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = header
	resp, err := a.client.Do(req)
	if err != nil {
		return nil, unreachable(req.URL, err)
	}
	return resp, nil
}

// fetch reads a JSON document, and reports whether there is one. Many sites answer every path with a page.
func fetch[Document any](ctx context.Context, a *agent, address string) (Document, bool, error) {
	var document Document
	resp, err := a.send(ctx, http.MethodGet, address, http.Header{}, "")
	if err != nil {
		return document, false, err
	}
	defer resp.Body.Close()
	if isBusy(resp.StatusCode) {
		failure := diag.Errorf(diag.LoginFailed, "%s answered HTTP %d", spec.Origin(resp.Request.URL), resp.StatusCode)
		return document, false, failure.Next("try again later")
	}
	err = json.NewDecoder(io.LimitReader(resp.Body, maxDocument)).Decode(&document)
	return document, resp.StatusCode == http.StatusOK && err == nil, nil
}

// isBusy reports whether a status says nothing about the request.
func isBusy(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
		status >= http.StatusBadGateway
}

// unreachable words the error of a request that got no answer.
func unreachable(address *url.URL, err error) error {
	if ours, ok := errors.AsType[diag.Diagnostic](err); ok {
		return ours
	}
	message, hint := web.Unreachable(address, err)
	return diag.Errorf(diag.LoginFailed, "%s", message).Next("%s", hint)
}

// excerpt quotes what a provider said, which may repeat what it was sent.
func (a *agent) excerpt(said string) string {
	return quote(credential.MaskLine(credential.Redact(said, a.secrets)))
}

// quote keeps a stranger's text short, on one line and free of control characters.
func quote(text string) string { return fmt.Sprintf("%.200q", text) }
