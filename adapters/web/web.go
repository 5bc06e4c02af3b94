// Package web makes connections as the network settings in the environment demand.
package web

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// certificateFiles name PEM files whose authorities are trusted beside the system's. Go itself reads the second on
// Linux only.
var certificateFiles = []string{"NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"}

// Transport is an http.RoundTripper. It reads no certificate before the first https request.
type Transport struct {
	plain  *http.Transport
	secure func() *http.Transport
}

// NewTransport returns a transport with connections of its own.
func NewTransport() *Transport {
	plain := http.DefaultTransport.(*http.Transport).Clone()
	plain.MaxIdleConnsPerHost = 16
	// Without pings, a connection that died while the machine slept would swallow calls.
	plain.HTTP2 = &http.HTTP2Config{SendPingTimeout: 30 * time.Second}
	secure := sync.OnceValue(func() *http.Transport {
		trusting := plain.Clone()
		trusting.TLSClientConfig = &tls.Config{RootCAs: authorities()}
		return trusting
	})
	return &Transport{plain: plain, secure: secure}
}

// RoundTrip sends one request.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme == "https" {
		return t.secure().RoundTrip(req)
	}
	return t.plain.RoundTrip(req)
}

// authorities returns nil, which stands for the system's, unless a variable adds to them. As in Node.js, a file that
// cannot be read adds nothing; Unreachable names it if a certificate then fails.
func authorities() *x509.CertPool {
	var extra []byte
	for _, name := range certificateFiles {
		pem, _ := readCertificates(name)
		extra = append(extra, pem...)
	}
	if len(extra) == 0 {
		return nil
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	pool.AppendCertsFromPEM(extra)
	return pool
}

func readCertificates(variable string) ([]byte, error) {
	path := os.Getenv(variable)
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	pem, err := host.ReadText(file, 16<<20)
	return append(pem, '\n'), err
}

// Unreachable words the error of a request, and the next step if one is known. It names only the origin, since a
// path or a query may hold a key.
func Unreachable(address *url.URL, err error) (message, hint string) {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	hint = cmp.Or(CertificateHint(err), "check the address, the network, and HTTPS_PROXY if there is a proxy")
	return "cannot reach " + spec.Origin(address) + ": " + err.Error(), hint
}

// CertificateHint returns the next step if a request failed for want of a trusted authority, and otherwise "".
func CertificateHint(err error) string {
	if _, untrusted := errors.AsType[x509.UnknownAuthorityError](err); !untrusted {
		return ""
	}
	for _, name := range certificateFiles {
		if _, err := readCertificates(name); err != nil {
			return "correct " + name + ": " + err.Error()
		}
	}
	return "if a private authority signed the certificate, name its PEM file in NODE_EXTRA_CA_CERTS"
}

// RetryAfter is the delay that a response asks for, in seconds or as a date. It is zero if there is none.
func RetryAfter(resp *http.Response) time.Duration {
	value := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
