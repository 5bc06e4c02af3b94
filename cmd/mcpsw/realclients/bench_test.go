//go:build realclients && linux

package realclients

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/testserver"
)

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

// BenchmarkExec runs a program that does nothing, by turns directly and through mcpsw exec
// with a secret and a directory.
func BenchmarkExec(b *testing.B) {
	m := newMachine(b)
	m.write("secret", "value\n")
	timed := func(program string, args ...string) float64 {
		cmd, start := m.command(program, args...), time.Now()
		m.must(cmd.Run())
		return millisecondsSince(start)
	}
	var direct, through []float64
	for b.Loop() {
		direct = append(direct, timed("/bin/true"))
		through = append(through, timed(mcpswProgram,
			"exec", "--format=1", "--secret", "s=file:~/secret", "--cwd=~", "--env", "K=@[secret:s]", "--", "true"))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(direct), "direct-ms")
	b.ReportMetric(median(through)-median(direct), "added-ms")
}

// BenchmarkBridge runs both relays by turns: the time from their start to the reply to initialize, what the bridge adds
// to asking the server directly on a new connection, and their peak memory after tools/list.
func BenchmarkBridge(b *testing.B) {
	m := newMachine(b)
	server := httptest.NewServer(testserver.Handler(func(*http.Request) *mcp.Server { return testserver.New() }))
	defer server.Close()
	type samples struct{ ms, mib []float64 }
	measure := func(into *samples, program string, args ...string) {
		cmd, start := m.command(program, args...), time.Now()
		c := m.talk(cmd)
		c.call("initialize", greeting)
		into.ms = append(into.ms, millisecondsSince(start))
		c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		c.call("tools/list", "{}")
		var kib float64
		_, peak, _ := strings.Cut(string(m.read(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))), "VmHWM:")
		_, err := fmt.Sscan(peak, &kib)
		m.must(err)
		into.mib = append(into.mib, kib/1024)
		m.must(cmd.Cancel())
		_ = cmd.Wait() // It was killed.
	}
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	askDirectly := func() float64 {
		body := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":` + greeting + `}`)
		request, err := http.NewRequest(http.MethodPost, server.URL+"/mcp", body)
		m.must(err)
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		start := time.Now()
		response, err := client.Do(request)
		m.must(err)
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		if !bytes.Contains(reply, []byte("serverInfo")) {
			b.Fatalf("%v: %s", err, reply)
		}
		return millisecondsSince(start)
	}
	var ours, theirs samples
	var direct []float64
	for b.Loop() {
		direct = append(direct, askDirectly())
		measure(&ours, mcpswProgram,
			"bridge", "--format=1", "--header", "X-Home: @[env:HOME]", "--url", server.URL+"/mcp")
		measure(&theirs, mcpRemote.path(".bin/mcp-remote"), server.URL+"/mcp", "--header", "X-Home: ${HOME}")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours.ms), "bridge-ms")
	b.ReportMetric(median(ours.ms)-median(direct), "bridge-adds-ms")
	b.ReportMetric(median(theirs.ms), "mcp-remote-ms")
	b.ReportMetric(median(theirs.ms)/median(ours.ms), "times-faster")
	b.ReportMetric(median(ours.mib), "bridge-MiB")
	b.ReportMetric(median(theirs.mib), "mcp-remote-MiB")
	b.ReportMetric(median(theirs.mib)/median(ours.mib), "times-smaller")
}
