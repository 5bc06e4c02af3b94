package bridge_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/testserver"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

func sdkHandler() http.Handler {
	server := testserver.New()
	return testserver.Handler(func(*http.Request) *mcp.Server { return server })
}

func TestFailuresBecomeErrors(t *testing.T) {
	const asJSON, asStream = "application/json", "text/event-stream"
	for _, a := range []struct {
		status           int
		kind, body, want string
	}{
		{status: 500, kind: "text/plain", body: "bad key hunter2-hunter2\n", want: `Server Error: "bad key ****`},
		{status: 405, kind: "text/html", body: "<html>", want: "whether type should be http or sse"},
		{status: 401, kind: asJSON, body: failure("1", "no"), want: "refused the credential"},
		{status: 400, kind: asJSON, body: failure("null", "its own words"), want: "its own words"},
		{status: 200, kind: asJSON, body: `{"jsonrpc":"2.0","error":{"code":1,"message":"no ID"}}`, want: "no ID"},
		{status: 200, kind: "text/html", body: "<html>", want: `"text/html") holds no JSON-RPC reply`},
		{status: 202, want: "HTTP 202"},
		{status: 200, kind: asStream, body: "data: nonsense\n\ndata: {\"jsonrpc\"", want: "closed the stream before"},
		{status: 200, kind: asStream, body: "event: endpoint\ndata: /post\n\n", want: `set type = "sse"`},
	} {
		t.Run(a.want, func(t *testing.T) {
			p := start(t, remote(spec.HTTP, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.Contains(body(r), "again") {
					reply(w, 200, "application/json", result(2, "{}"))
				} else {
					reply(w, a.status, a.kind, a.body)
				}
			}))))
			p.send(call(1, "first", "{}"))
			p.expectError("1", a.want)
			p.send(call(2, "again", "{}"))
			p.expect(result(2, "{}"))
		})
	}
}

func TestOAuthAndAbsentServers(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	oauth := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="/meta"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	for _, transport := range []spec.Transport{spec.HTTP, spec.SSE} {
		for url, want := range map[string][]string{
			oauth:                       {"refused the credential", "mcpsw login --share"},
			gone.URL + "/hunter2?k=abc": {"cannot reach " + gone.URL + ": ", "check the address"},
		} {
			p := start(t, remote(transport, url))
			for range 3 {
				p.send(call(1, "initialize", "{}"))
				p.expectError("1", want...)
			}
		}
		p := start(t, remote(transport, "hunter2"))
		p.send(call(1, "initialize", "{}"))
		p.expectError("1", "not a valid http or https address")
	}
}

func TestHeadersStayWithTheirOrigin(t *testing.T) {
	other := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the other origin got %s", r.URL)
	}))
	sdk := sdkHandler()
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Api-Key") != "hunter2-hunter2" {
			t.Errorf("%s %s came without the header", r.Method, r.URL)
		}
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, other, http.StatusTemporaryRedirect)
		case "/endpoint":
			reply(w, 200, "text/event-stream", "event: endpoint\ndata: "+other+"/post\n\n")
		case "/moved/mcp", "/moved/sse":
			http.Redirect(w, r, strings.TrimPrefix(r.URL.Path, "/moved"), http.StatusPermanentRedirect)
		default:
			sdk.ServeHTTP(w, r)
		}
	}))
	for _, o := range []bridge.Options{
		remote(spec.HTTP, url+"/away"), remote(spec.SSE, url+"/away"), remote(spec.SSE, url+"/endpoint"),
	} {
		p := start(t, o)
		p.send(call(1, "initialize", "{}"))
		p.expectError("1", "another origin", other)
	}
	start(t, remote(spec.HTTP, url+"/moved/mcp")).shakeHands()
	start(t, remote(spec.SSE, url+"/moved/sse")).shakeHands()
}

func TestSessionFromStartToEnd(t *testing.T) {
	var mu sync.Mutex
	var seen []string
	sdk := sdkHandler()
	p := start(t, remote(spec.HTTP, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		session := strings.Repeat(" session", len(r.Header.Values("Mcp-Session-Id")))
		seen = append(seen, r.Method+" "+r.Header.Get("Mcp-Protocol-Version")+session)
		mu.Unlock()
		sdk.ServeHTTP(w, r)
	}))+"/mcp"))
	p.shakeHands()
	p.send(call(1, "ping", "{}"))
	p.expect(result(1, "{}"))
	p.in.Close()
	if err := <-p.ended; err != nil {
		t.Error(err)
	}
	const rest = " 2025-06-18 session"
	want := []string{"POST ", "GET" + rest, "POST" + rest, "POST" + rest, "DELETE" + rest}
	if !slices.Equal(seen, want) {
		t.Errorf("the server got %q", seen)
	}
}

func TestRestartedServerGetsANewSession(t *testing.T) {
	for path, transport := range map[string]spec.Transport{"/mcp": spec.HTTP, "/sse": spec.SSE} {
		var current atomic.Value
		current.Store(sdkHandler())
		p := start(t, remote(transport, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			current.Load().(http.Handler).ServeHTTP(w, r)
		}))+path))
		p.shakeHands()
		for restarts := range 3 {
			p.send(call(1, "tools/call", `{"name":"echo","arguments":{}}`))
			if restarts > 0 {
				p.expect(notification("notifications/tools/list_changed"))
			}
			p.expect(result(1, `{"content":[{"type":"text","text":"echo {}"}]}`))
			current.Store(sdkHandler())
		}
	}
}

func TestBrokenStreamsResume(t *testing.T) {
	const note = `{"jsonrpc":"2.0","method":"notifications/message"}`
	p := start(t, remote(spec.HTTP, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stream := func(events string) { reply(w, 200, "text/event-stream", events) }
		switch request, last := body(r), r.Header.Get("Last-Event-ID"); {
		case strings.Contains(request, `"initialize"`):
			reply(w, 200, "application/json", result(0, `{"protocolVersion":"2025-11-25"}`))
		case strings.Contains(request, "slow"):
			stream("id: c1\nretry: 1\ndata:\n\nid: c2\ndata: {\"half")
		case strings.Contains(request, "lost"):
			stream("id: gone\ndata:\n\n")
		case last == "c1":
			stream("data: " + result(1, "{}") + "\n\n")
		case r.Method == http.MethodGet && last == "":
			stream("id: s1\nretry: 1\n\n")
		case last == "s1":
			stream("id: s2\ndata: " + note + "\n\n")
		case r.Method == http.MethodGet:
			w.WriteHeader(http.StatusMethodNotAllowed)
		}
	}))))
	p.shakeHands()
	p.expect(note)
	p.send(call(1, "slow", "{}"))
	p.expect(result(1, "{}"))
	p.send(call(2, "lost", "{}"))
	p.expectError("2", "closed the stream")
}

func TestSSEStreamThatEndsFailsItsCalls(t *testing.T) {
	posted := make(chan struct{})
	p := start(t, remote(spec.SSE, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			close(posted)
			return
		}
		reply(w, 200, "text/event-stream", "event: endpoint\ndata: ?session=1\n\n")
		<-posted
	}))))
	p.send(call(1, "initialize", "{}"))
	p.expectError("1", "closed its event stream")
}

func TestSilentCallStallsNothing(t *testing.T) {
	p := start(t, remote(spec.HTTP, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(body(r), "silent") {
			<-r.Context().Done()
			return
		}
		reply(w, 200, "application/json", result(2, "{}"))
	}))))
	p.send(call(1, "silent", "{}"), `{"jsonrpc":"2.0","method":"silent"}`, call(2, "ping", "{}"))
	p.expect(result(2, "{}"))
	p.in.Close()
	if err := <-p.ended; err != nil {
		t.Error(err)
	}
}
