package bridge_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/testserver"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

const stateless = "2026-07-28"

func TestEveryRevisionOnEveryTransport(t *testing.T) {
	withSessions := []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"}
	for path, revisions := range map[string][]string{
		"stdio": append(withSessions, stateless), "sse": withSessions, "mcp": withSessions, "stateless": {stateless},
	} {
		for _, revision := range revisions {
			t.Run(path+"/"+revision, func(t *testing.T) {
				t.Parallel()
				server := talkative()
				handler := testserver.Handler(func(*http.Request) *mcp.Server { return server })
				o := remote(spec.HTTP, serve(t, handler)+"/"+path)
				switch path {
				case "sse":
					o.Server.Transport = spec.SSE
				case "stdio":
					o.Server = launch.Connection{Transport: spec.Stdio, Command: os.Args[0]}
					o.Server.Env = []string{"BE_SERVER=1"}
				}
				o.Filter.Deny = []string{"purge"}
				converse(t, start(t, o), revision)
			})
		}
	}
}

func converse(t *testing.T, p *peer, revision string) {
	waiting, cancel := context.WithCancel(t.Context())
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { cancel() },
	})
	transport := &mcp.IOTransport{Reader: p.out, Writer: p.in}
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("agreed on %s", got)
	}
	returns := func(tool, arguments, want string) {
		params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
		got, err := session.CallTool(t.Context(), params)
		if err != nil || got.Content[0].(*mcp.TextContent).Text != want {
			t.Errorf("%s: got %+v, %v; want %s", tool, got, err, want)
		}
	}

	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	if want := []string{"ask", "echo", "region", "wait", "was-stopped"}; !slices.Equal(names, want) {
		t.Errorf("listed %q", names)
	}
	_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "purge"})
	if err == nil || !strings.Contains(err.Error(), "hidden") {
		t.Errorf("calling a hidden tool: %v", err)
	}

	var calls sync.WaitGroup
	for n := range 50 {
		arguments := fmt.Sprintf(`{"at":{"city":"Zürich "},"n":%d}`, n)
		calls.Go(func() { returns("region", arguments, "region "+arguments) })
	}
	calls.Wait()

	if revision != stateless {
		returns("ask", "{}", "answered")
	}
	wait := &mcp.CallToolParams{Name: "wait"}
	wait.SetProgressToken("p")
	if _, err := session.CallTool(waiting, wait); waiting.Err() == nil {
		t.Errorf("no progress arrived: %v", err)
	}
	returns("was-stopped", "{}", "yes")

	session.Close()
	if err := <-p.ended; err != nil {
		t.Errorf("after its client, the relay ended with %v", err)
	}
}

// scripted runs a test against a server that answers each line with what respond returns, on each HTTP transport.
func scripted(t *testing.T, filter spec.Filter, respond func(line string) []string, test func(*peer)) {
	for _, kind := range []string{"json", "stream", "sse"} {
		t.Run(kind, func(t *testing.T) {
			events := make(chan string, 8)
			url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodGet {
					reply(w, 200, "text/event-stream", "event: endpoint\ndata: /post\n\n")
					for {
						select {
						case e := <-events:
							fmt.Fprint(w, e)
							w.(http.Flusher).Flush()
						case <-r.Context().Done():
							return
						}
					}
				}
				lines, stream := respond(body(r)), ""
				for _, line := range lines {
					stream += ": comment\rdata: " + strings.ReplaceAll(line, "\n", "\r\ndata:") + "\r\n\r\n"
				}
				switch {
				case kind == "sse" || len(lines) == 0:
					events <- stream
					w.WriteHeader(http.StatusAccepted)
				case kind == "json":
					reply(w, 200, "application/json; charset=utf-8", lines[0])
				default:
					reply(w, 200, "text/event-stream", stream)
				}
			}))
			o := remote(spec.HTTP, url)
			o.Filter = filter
			if kind == "sse" {
				o.Server.Transport = spec.SSE
			}
			test(start(t, o))
		})
	}
}

func TestMessagesPassUnchanged(t *testing.T) {
	odd := `{"z":1.10,"a":[12345678901234567890123,1e400,"\ud800<&>",null]}`
	hugeID := `{"jsonrpc":"2.0","id":18446744073709551617,"method":"x/new","params":` + odd + `,"trace":true}`
	escapedID := call(`"\u00e9"`, "x/fail", "[]")
	batch := "[" + call(1, "a", "{}") + "," + call(`"1"`, "b", "{}") + "]"
	script := map[string]string{
		hugeID:    "{\n \"jsonrpc\": \"2.0\",\n \"id\": 18446744073709551617, \"more\": 1, \"result\": " + odd + "\n}",
		escapedID: `{"jsonrpc":"2.0","id":"é","error":{"code":7,"message":"","data":` + odd + `,"x":1}}`,
		batch:     "[" + result(`"1"`, "null") + "," + result(1, "{}") + "]",
	}
	scripted(t, spec.Filter{}, func(line string) []string { return []string{script[line]} }, func(p *peer) {
		for request, response := range script {
			p.send(request)
			p.expect(response)
		}
	})
}

func TestMessageOver16MiB(t *testing.T) {
	large := result(1, `"`+strings.Repeat("x", 17<<20)+`"`)
	p := start(t, remote(spec.HTTP, serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reply(w, 200, "text/event-stream", "data: "+large+"\n\n")
	}))))
	p.send(call(1, "read", "{}"))
	if p.next() != large {
		t.Error("the message changed")
	}
}

func TestFilter(t *testing.T) {
	list := `{"tools":[{"name":"a","n":1.0},{"name":"b"},{"name":"c"},{"Name":"a"}],"nextCursor":"k"}`
	script := map[string]string{
		call(1, "tools/list", "{}"):                     result(1, list),
		call(2, "other", "{}"):                          result(2, list),
		"[" + call(4, "tools/list", "{}") + "]":         "[" + result(4, list) + "]",
		call(5, "tools/call", `{"name":"a"}`):           result(5, "{}"),
		`{"jsonrpc":"2.0","method":"notifications/ok"}`: "",
	}
	respond := func(line string) []string {
		for request, response := range script {
			var a, b any
			isJSON := json.Unmarshal([]byte(request), &a) == nil && json.Unmarshal([]byte(line), &b) == nil
			if isJSON && fmt.Sprint(a) == fmt.Sprint(b) {
				return strings.Fields(response)
			}
		}
		t.Errorf("the server got %s", line)
		return nil
	}
	scripted(t, spec.Filter{Allow: []string{"a", "b"}, Deny: []string{"b"}}, respond, func(p *peer) {
		shown := `{"tools":[{"name":"a","n":1.0}],"nextCursor":"k"}`
		p.send(call(1, "tools/list", "{}"))
		p.expect(result(1, shown))
		p.send(call(2, "other", "{}"))
		p.expect(result(2, list))
		hidden := []string{`{"name":"b"}`, `{"name":"c"}`, `{"name":"\u0062"}`, `{"name":["b"]}`, `["b"]`}
		for _, params := range hidden {
			p.send(call(3, "tools/call", params))
			p.expectError("3", "hidden")
		}
		p.send("[" + call(3, "tools/call", `{"name":"b"}`) + "," + call(4, "tools/list", "{}") + "]")
		if refusal := p.next(); !strings.HasPrefix(refusal, "[") || !strings.Contains(refusal, "hidden") {
			p.t.Errorf("got %s", refusal)
		}
		p.expect("[" + result(4, shown) + "]")
		p.send(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"b"}}`)
		p.send(notification("notifications/ok"), call(5, "tools/call", `{"name":"a"}`))
		p.expect(result(5, "{}"))
	})
}

func TestLinesThatAreNoMessages(t *testing.T) {
	scripted(t, spec.Filter{}, func(string) []string { return []string{result(1, "{}")} }, func(p *peer) {
		for _, line := range []string{"{", "[]", "7", `{"id":1}`} {
			p.send("", " \r", line)
			p.expectError("null", "not a JSON-RPC message")
		}
		p.send("\ufeff" + call(1, "ping", "{}") + " \r")
		p.expect(result(1, "{}"))
	})
}

func TestRepliesOutliveTheClientsInput(t *testing.T) {
	scripted(t, spec.Filter{}, func(string) []string { return []string{result(1, "{}")} }, func(p *peer) {
		p.send(call(1, "ping", "{}"))
		p.in.Close()
		p.expect(result(1, "{}"))
		if err := <-p.ended; err != nil {
			p.t.Error(err)
		}
	})
}
