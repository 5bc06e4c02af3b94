package bridge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"time"

	"github.com/mcpsw/mcpsw/adapters/web"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

const (
	jsonType   = "application/json"
	streamType = "text/event-stream"
)

// origin makes the HTTP requests to a server. It adds the credentials, and so talks to no other origin.
type origin struct {
	url         *url.URL
	credentials *credentials
	client      *http.Client
}

type request struct {
	method string
	// url is nil for the server's own.
	url    *url.URL
	header http.Header
	body   []byte
	// optional is set for a request that a server may refuse although the credentials are good.
	optional bool
}

func newOrigin(c *credentials) (*origin, error) {
	address, valid := spec.ParseWebAddress(c.withoutToken().connection.URL)
	if !valid {
		return nil, launch.Failf(launch.Unreachable, "the url is not a valid http or https address")
	}
	// A load balancer finds the session's server by a cookie. With one origin, the jar needs no public suffixes.
	jar, err := cookiejar.New(nil)
	if err != nil {
		return nil, err
	}
	o := &origin{url: address, credentials: c}
	o.client = &http.Client{Transport: web.NewTransport(), CheckRedirect: o.checkRedirect, Jar: jar}
	return o, nil
}

func (o *origin) admit(address *url.URL) error {
	if spec.Origin(address) == spec.Origin(o.url) {
		return nil
	}
	const format = "the server points to another origin, %q, which gets neither its messages nor its headers"
	return launch.Failf(launch.OtherOrigin, format, spec.Origin(address)).
		Next("if that address is right, make it the url")
}

func (o *origin) checkRedirect(next *http.Request, via []*http.Request) error {
	if err := o.admit(next.URL); err != nil {
		return err
	}
	if next.Method != via[0].Method || len(via) >= 10 {
		return http.ErrUseLastResponse
	}
	return nil
}

// do makes a request. If the server refuses its credentials, and so has not acted on it, it is made once more with
// others. A refusal that stays is an error, unless the request is optional. The caller closes the response's body.
func (o *origin) do(ctx context.Context, r request) (*http.Response, error) {
	sent := o.credentials.current(ctx)
	for attempt := 1; ; attempt++ {
		resp, err := o.send(ctx, r, sent)
		if err != nil {
			return nil, err
		}
		challenge := oauth.ChallengeOf(resp)
		if challenge == nil {
			return resp, nil
		}
		replaced := false
		if attempt == 1 {
			sent, replaced = o.credentials.replace(ctx, sent, *challenge)
		}
		if !replaced && r.optional {
			return resp, nil
		}
		resp.Body.Close()
		if !replaced {
			return nil, o.credentials.explain(sent, *challenge, statusOf(resp))
		}
	}
}

// send makes a request once, and returns the response whatever its status.
func (o *origin) send(ctx context.Context, r request, with identity) (*http.Response, error) {
	address := r.url
	if address == nil {
		// A secret in the URL may have been read again.
		current, _ := spec.ParseWebAddress(with.connection.URL)
		address = cmp.Or(current, o.url)
	}
	if err := o.admit(address); err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, r.method, address.String(), bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	maps.Copy(req.Header, r.header)
	req.Header.Set("User-Agent", "mcpsw")
	req.Header.Set("Accept", streamType)
	if r.method == http.MethodPost {
		req.Header.Set("Accept", jsonType+", "+streamType)
		req.Header.Set("Content-Type", jsonType)
	}
	with.addTo(req.Header)
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	resp, err := o.client.Do(req)
	if failure, ok := errors.AsType[launch.Failure](err); ok {
		return nil, failure
	}
	if err != nil {
		message, hint := web.Unreachable(o.url, err)
		return nil, launch.Failf(launch.Unreachable, "%s", message).Next("%s", hint)
	}
	return resp, nil
}

func succeeded(resp *http.Response) bool { return resp.StatusCode/100 == 2 }

func isStream(resp *http.Response) bool { return succeeded(resp) && mediaType(resp) == streamType }

func statusOf(resp *http.Response) string {
	return fmt.Sprintf("HTTP %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
}

func mediaType(resp *http.Response) string {
	kind, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return kind
}

func readBody(resp *http.Response) ([]byte, error) {
	body, err := wire.ReadAll(resp.Body)
	switch {
	case errors.Is(err, wire.ErrTooLarge):
		return nil, errTooLarge
	case err != nil:
		return nil, launch.Failf(launch.Unreachable, "the reply broke off: %v", err)
	}
	return body, nil
}

// errorBody reads what comes with an error status, without waiting long for a server that never finishes it.
func errorBody(resp *http.Response) []byte {
	giveUp := time.AfterFunc(grace, func() { resp.Body.Close() })
	defer giveUp.Stop()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20))
	return body
}

// refusal explains an error status.
func (o *origin) refusal(resp *http.Response, body []byte) launch.Failure {
	failure := launch.Failf(launch.HTTPStatus, "the server answered %s", statusOf(resp))
	if said := o.credentials.excerpt(body); said != "" && mediaType(resp) != "text/html" {
		failure.Message += fmt.Sprintf(": %q", said)
	}
	failure.Status = resp.StatusCode
	switch resp.StatusCode {
	case http.StatusForbidden:
		failure.Cause = launch.Unauthorized
		return failure.Next("check the credential and what it may do")
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusMovedPermanently, http.StatusFound:
		return failure.Next("check the url, and whether type should be http or sse")
	}
	if wait := retryAfter(resp); wait > 0 {
		return failure.Next("try again in %v", wait.Round(time.Second))
	}
	return failure
}
