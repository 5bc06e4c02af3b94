//go:build unix

package main

import (
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages/registrytest"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/testserver"
	"github.com/mcpsw/mcpsw/manifest/launcher"
)

// BenchmarkSignIns times the commands that talk to remote servers, each of which has a sign-in of its own.
func BenchmarkSignIns(b *testing.B) {
	for _, w := range []workload{small, large, huge} {
		b.Run(w.name, func(b *testing.B) {
			server := &testserver.Protected{Lifetime: 3600}
			b.Cleanup(server.Start(plainHandler()))
			h := newHome(b)
			h.env = append(h.env, "BROWSER=browser")
			files := w.withServers(h, func(i int) string {
				return fmt.Sprintf("url = %q\noauth {\nshared = true\naccount = \"a%d\"\n}", server.URL+"/mcp", i)
			})
			h.timeInOrder(b, files, "apply --yes", "login", "login --status", "list", "tools", "doctor", "logout --all")
		})
	}
}

// BenchmarkLock times the commands that run npm. Ten servers share each package.
func BenchmarkLock(b *testing.B) {
	for _, w := range []workload{small, large, huge} {
		b.Run(w.name, func(b *testing.B) {
			registry := &registrytest.Registry{}
			for i := range w.servers / 10 {
				registry.Publish(registrytest.Release{
					Kind: launcher.NPM, Name: fmt.Sprint("package-", i), Version: "1.0.0",
					Published: time.Now().AddDate(0, 0, -7), Tools: []string{"one", "two"},
				})
			}
			server := httptest.NewServer(registry)
			b.Cleanup(server.Close)
			h, tools := newHome(b), b.TempDir()
			h.check(linkPackageTools(tools))
			h.env = append(h.env, "PATH="+filepath.Dir(program)+":"+tools)
			files := w.withServers(h, func(i int) string {
				return fmt.Sprintf("command = \"npx\"\nargs = [\"-y\", \"package-%d\", \"%d\"]", i/10, i)
			})
			files[".npmrc"] = "registry=" + server.URL + "/npm/\n"
			h.timeInOrder(b, files, "lock --yes", "apply --yes", "plan", "lock --check", "upgrade --check", "eject --yes")
		})
	}
}

// withServers is files with other servers, whose blocks have these bodies.
func (w workload) withServers(h *home, body func(index int) string) map[string]string {
	var hcl strings.Builder
	fmt.Fprintf(&hcl, workloadHead, strings.Join(w.clients, `", "`))
	for i := range w.servers {
		fmt.Fprintf(&hcl, "server \"server-%d\" {\n%s\n}\n", i, body(i))
	}
	files := w.files(h)
	files["mcpsw.hcl"] = hcl.String()
	return files
}

// timeInOrder runs the commands one after the other in a fresh home, and reports the median time of each.
func (h *home) timeInOrder(b *testing.B, files map[string]string, commands ...string) {
	times := map[string][]float64{}
	for b.Loop() {
		h.reset(files)
		for _, command := range commands {
			times[command] = append(times[command], h.time(h.command(strings.Fields(command)...)))
		}
	}
	b.ReportMetric(0, "ns/op")
	for command, runs := range times {
		b.ReportMetric(median(runs), strings.ReplaceAll(command, " ", "")+"-ms")
	}
}
