package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// TestImportTakesAnyEdit has a second manifest, with state of its own, overwrite some entries as a person might.
// After an import the plan must be empty, whichever clients had which edit.
func TestImportTakesAnyEdit(t *testing.T) {
	for seed := range uint64(len(clients.All())) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h, random := newHome(t), rand.New(rand.NewPCG(seed, 0))
			clients := []string{clients.All()[seed].Name}
			for _, name := range []string{"codex", "gemini", "hermes"} {
				if !slices.Contains(clients, name) && random.IntN(3) > 0 {
					clients = append(clients, name)
				}
			}
			overwrite := func(clients []string) {
				server := edit.Server{ID: "s", Clients: clients, Server: randomServer(random), Bridge: true}
				h.write("other/mcpsw.hcl", edit.Style{}.Server(server).String()+"\n")
				cmd := h.command("apply", "-f", "other/mcpsw.hcl", "--yes", "--force")
				cmd.Env = append(slices.Clone(cmd.Env), "XDG_STATE_HOME="+h.path("other-state"))
				if out, err := cmd.CombinedOutput(); err != nil {
					h.Fatalf("%v: %s", err, out)
				}
			}
			overwrite(clients)
			h.must("init", "-f", manifest.FileName)
			h.write(manifest.LocalFileName, "")
			for round := range 4 {
				h.must("plan", "--detailed-exitcode")
				if strings.Contains(h.manifests(), "hunter") {
					h.Fatalf("a credential is in the manifest:\n%s", h.manifests())
				}
				overwrite(clients)
				before := h.manifests()
				args := []string{"import", "--client", strings.Join(clients[:1+random.IntN(len(clients))], ",")}
				if round > 1 {
					args = append(args, "--local")
				}
				r := h.reply(args...)
				r.Diagnostics = append(r.Diagnostics, h.reply("import", "s").Diagnostics...)
				isRefusal := func(d diag.Diagnostic) bool { return d.Code == diag.NotImported }
				if i := slices.IndexFunc(r.Diagnostics, isRefusal); i >= 0 {
					h.Fatalf("%v\n%s\n%s", r.Diagnostics[i], before, h.read("other/mcpsw.hcl"))
				}
				if o := h.run("plan", "--detailed-exitcode"); o.code != 0 {
					h.Fatalf("round %d: %s\nbecame\n%s\nfor\n%s\n%s%s",
						round, before, h.manifests(), h.read("other/mcpsw.hcl"), o.stdout, o.stderr)
				}
			}
		})
	}
}

func randomServer(random *rand.Rand) (s spec.Server) {
	one := func(choices ...string) spec.Text { return spec.Literal(choices[random.IntN(len(choices))]) }
	maybe := func() bool { return random.IntN(2) == 0 }
	pairs := func(names ...string) (pairs spec.Pairs) {
		for _, name := range names {
			if maybe() {
				pairs = append(pairs, spec.Pair{Name: name, Value: one("hunter1", "hunter2")})
			}
			if maybe() {
				pairs = append(pairs, spec.Pair{Name: name[:1], Value: one("1", "a$b", "${X}")})
			}
		}
		return pairs
	}
	if random.IntN(3) > 0 {
		s = spec.Server{Transport: spec.Stdio, Command: one("run", "start"), Env: pairs("TOKEN", "PASSWORD")}
		for range random.IntN(4) {
			s.Args = append(s.Args, one("-a", "b", "c d"))
		}
		if maybe() {
			s.Cwd = one("/tmp/a", "/tmp/b")
		}
	} else {
		s = spec.Server{
			Transport: spec.Transport(one("http", "sse").String()),
			URL:       one("https://a.example", "https://b.example"),
			Headers:   pairs("X-Key"),
		}
	}
	s.ToolTimeout = time.Duration(random.IntN(3)) * time.Minute
	if random.IntN(4) == 0 {
		s.DenyTools = []string{one("x", "y").String()}
	}
	return s
}

func (h *home) manifests() string {
	return h.read(manifest.FileName) + "# The local file:\n" + h.read(manifest.LocalFileName)
}
