package market

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/adapters/web"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

const (
	maxReply     = 16 << 20
	maxRedirects = 5
	// requestTimeout leaves room for the registry, whose successful reads have taken 25 s under load
	// (github.com/modelcontextprotocol/registry/issues/1252).
	requestTimeout = 45 * time.Second

	// attempts is how often a request is made that is answered with 429 or 5xx, and slowAttempts one that times out.
	attempts     = 4
	slowAttempts = 2
	firstPause   = 200 * time.Millisecond
	// A service that asks for a longer pause is not waited for.
	longestPause = 10 * time.Second
)

// service is the HTTP side of one marketplace.
type service struct {
	title, base, agent string
	// variable replaces base, and keyVariable gives key.
	variable, keyVariable string
	key                   string
	transport             http.RoundTripper
}

type reply struct {
	status     int
	retryAfter time.Duration
	body       []byte
}

func (r reply) isTransient() bool {
	return r.status == http.StatusTooManyRequests || r.status >= http.StatusInternalServerError
}

// get decodes the JSON at an escaped path. Its errors are diagnostics with a marketplace code.
func (s service) get(ctx context.Context, path string, query url.Values, into any) error {
	base, valid := spec.ParseWebAddress(s.base)
	if !valid {
		return diag.Errorf(diag.MarketplaceNetwork, "%s is not an http or https address", s.variable).
			Next("correct or unset it")
	}
	address := base.JoinPath(path)
	address.RawQuery = query.Encode()

	r, err := s.fetchWithRetry(ctx, address)
	if err != nil {
		return s.failure(base, err)
	}
	if r.status/100 != 2 {
		return s.refusal(r)
	}
	err = json.Unmarshal(r.body, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return s.invalid(fmt.Sprintf("has an unexpected %s at %s", wrong.Value, cmp.Or(wrong.Field, "its top")))
	}
	if err != nil {
		return s.invalid("is not JSON")
	}
	return nil
}

func (s service) fetchWithRetry(ctx context.Context, address *url.URL) (reply, error) {
	for attempt := 1; ; attempt++ {
		r, err := s.fetch(ctx, address)
		isWorthRepeating := isTimeout(err) && attempt < slowAttempts ||
			err == nil && r.isTransient() && attempt < attempts && r.retryAfter <= longestPause
		if !isWorthRepeating {
			return r, err
		}
		select {
		case <-time.After(max(r.retryAfter, firstPause<<(attempt-1))):
		case <-ctx.Done():
			return r, err
		}
	}
}

// isTimeout reports whether a service was too slow to answer, as opposed to being out of reach.
func isTimeout(err error) bool {
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op != "read" {
		return false
	}
	return errors.Is(err, context.DeadlineExceeded)
}

func (s service) fetch(ctx context.Context, address *url.URL) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Accept", "application/json, application/problem+json")
	request.Header.Set("User-Agent", s.agent)
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	client := http.Client{Transport: s.transport, CheckRedirect: keepKeyAtOrigin}
	response, err := client.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body, err := host.ReadAtMost(response.Body, maxReply)
	return reply{status: response.StatusCode, retryAfter: web.RetryAfter(response), body: body}, err
}

// keepKeyAtOrigin is stricter than net/http, which hands the key on to subdomains, other ports and plain http.
func keepKeyAtOrigin(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return errors.New("too many redirects")
	}
	if spec.Origin(next.URL) != spec.Origin(earlier[0].URL) {
		next.Header.Del("Authorization")
	}
	return nil
}

// failure describes a request that got no whole reply.
func (s service) failure(base *url.URL, err error) diag.Diagnostic {
	if _, isTooLong := errors.AsType[host.TooLongError](err); isTooLong {
		return s.invalid("is larger than the limit of 16 MiB")
	}
	if isTimeout(err) {
		return diag.Errorf(diag.MarketplaceNetwork, "%s at %s did not answer in time", s.title, base.Host).
			Next("the service may be overloaded: try again later")
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	hint := cmp.Or(web.CertificateHint(err), "check the connection, HTTPS_PROXY and "+s.variable)
	return diag.Errorf(diag.MarketplaceNetwork, "cannot reach %s at %s: %v", s.title, base.Host, err).Next("%s", hint)
}

func (s service) invalid(problem string) diag.Diagnostic {
	return diag.Errorf(diag.MarketplaceInvalid, "the reply of %s %s", s.title, problem).
		Next("try again later, and check %s if it is set", s.variable)
}

// refusal describes a reply that is not a success.
func (s service) refusal(r reply) diag.Diagnostic {
	said := serviceMessage(r.body)
	if s.key != "" {
		said = strings.ReplaceAll(said, s.key, "***")
	}
	cause := fmt.Sprintf("%s answered %d %s", s.title, r.status, http.StatusText(r.status))
	if said != "" {
		cause += fmt.Sprintf(": %.300s", said)
	}
	failure := diag.Errorf(diag.MarketplaceNetwork, "%s", cause)
	denied := r.status == http.StatusUnauthorized || r.status == http.StatusForbidden
	switch {
	case r.isTransient():
		return failure.Next("try again later")
	case denied && s.keyVariable != "":
		return failure.Next("a valid API key is needed: set %s", s.keyVariable)
	case r.status == http.StatusNotFound && !strings.HasPrefix(said, "Endpoint not found"):
		failure.Code = diag.MarketplaceNotFound
	case !denied:
		failure.Code = diag.MarketplaceInvalid
	}
	return failure.Next("check what was asked for, and %s if it is set", s.variable)
}

// serviceMessage reads problem JSON or {"error": ...}. A proxy's page has no message.
func serviceMessage(body []byte) string {
	var problem struct {
		Error, Detail string
		Errors        []struct{ Location, Message string }
	}
	_ = json.Unmarshal(body, &problem) // what is not JSON has no message
	message := cmp.Or(problem.Detail, problem.Error)
	if len(problem.Errors) > 0 {
		message += fmt.Sprintf(" (%s: %s)", problem.Errors[0].Location, problem.Errors[0].Message)
	}
	return message
}
