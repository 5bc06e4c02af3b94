package market

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

const (
	maxReply       = 16 << 20
	maxDepth       = 200
	maxRedirects   = 5
	requestTimeout = 15 * time.Second
	attempts       = 4
	firstPause     = 200 * time.Millisecond
	// A service that asks for a longer pause is not waited for.
	longestPause = 10 * time.Second
)

// service is the HTTP side of one marketplace.
type service struct {
	title, base, agent string
	// variable replaces base, and keyVariable gives key.
	variable, keyVariable string
	key                   string
}

type reply struct {
	status     int
	retryAfter time.Duration
	body       []byte
}

// get decodes the JSON at an escaped path. Its errors are diagnostics with a marketplace code.
func (s service) get(ctx context.Context, path string, query url.Values, into any) error {
	base, err := url.Parse(s.base)
	if err != nil || !isWeb(base) {
		return diag.Errorf(diag.MarketplaceNetwork, "%s is not an http or https address", s.variable).Next("correct or unset it")
	}
	address := base.JoinPath(path)
	address.RawQuery = query.Encode()

	r, err := s.fetchPatiently(ctx, address)
	switch {
	case err != nil:
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		return diag.Errorf(diag.MarketplaceNetwork, "cannot reach %s at %s: %v", s.title, base.Host, err).
			Next("check the connection, HTTPS_PROXY and %s", s.variable)
	case r.status/100 != 2:
		return s.refusal(r)
	case len(r.body) > maxReply:
		return s.invalid("is larger than the limit of 16 MiB")
	case nestsTooDeep(r.body):
		return s.invalid("nests deeper than the limit of 200")
	}
	if err := json.Unmarshal(r.body, into); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return s.invalid(fmt.Sprintf("has an unexpected %s at %s", wrong.Value, cmp.Or(wrong.Field, "its top")))
		}
		return s.invalid("is not JSON")
	}
	return nil
}

func isWeb(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// fetchPatiently repeats a request that is answered with 429 or 5xx.
func (s service) fetchPatiently(ctx context.Context, address *url.URL) (reply, error) {
	for attempt := 1; ; attempt++ {
		r, err := s.fetch(ctx, address)
		if err != nil || !r.transient() || attempt == attempts || r.retryAfter > longestPause {
			return r, err
		}
		select {
		case <-time.After(max(r.retryAfter, firstPause<<(attempt-1))):
		case <-ctx.Done():
			return r, nil
		}
	}
}

func (r reply) transient() bool { return r.status == http.StatusTooManyRequests || r.status >= 500 }

func (s service) fetch(ctx context.Context, address *url.URL) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Accept", "application/json, application/problem+json")
	request.Header.Set("User-Agent", s.agent)
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	client := http.Client{Timeout: requestTimeout, CheckRedirect: keepKeyAtOrigin}
	response, err := client.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	r := reply{status: response.StatusCode}
	pause := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(pause, 10, 32); err == nil {
		r.retryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(pause); err == nil {
		r.retryAfter = time.Until(date)
	}
	r.body, err = io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	return r, err
}

// keepKeyAtOrigin is stricter than net/http, which hands the key on to subdomains, other ports and plain http.
func keepKeyAtOrigin(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return errors.New("too many redirects")
	}
	if origin := earlier[0].URL; next.URL.Scheme != origin.Scheme || next.URL.Host != origin.Host {
		next.Header.Del("Authorization")
	}
	return nil
}

func nestsTooDeep(body []byte) bool {
	tokens := json.NewDecoder(bytes.NewReader(body))
	tokens.UseNumber()
	for depth := 0; depth <= maxDepth; {
		switch token, err := tokens.Token(); {
		case err != nil:
			return false
		case token == json.Delim('{') || token == json.Delim('['):
			depth++
		case token == json.Delim('}') || token == json.Delim(']'):
			depth--
		}
	}
	return true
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
	case r.transient():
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
	_ = json.Unmarshal(body, &problem)
	message := cmp.Or(problem.Detail, problem.Error)
	if len(problem.Errors) > 0 {
		message += fmt.Sprintf(" (%s: %s)", problem.Errors[0].Location, problem.Errors[0].Message)
	}
	return message
}
