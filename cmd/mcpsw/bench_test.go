package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
)

// workload is a home to plan and apply in.
type workload struct {
	name    string
	servers int
	// claudeSize is the size of ~/.claude.json in bytes.
	claudeSize int
	clients    []string
}

var (
	sixClients  = []string{"codex", "claude-code", "hermes", "opencode", "cursor", "cline"}
	peerTargets = "codexcli,claudecode,hermesagent,opencode,cursor,cline"

	allClients = clients.Names(func(*adapters.Client) bool { return true })

	small = workload{name: "small", servers: 10, claudeSize: 20_000, clients: sixClients}
	large = workload{name: "large", servers: 200, claudeSize: 10_000_000, clients: sixClients}
	huge  = workload{name: "huge", servers: 2000, claudeSize: 100_000_000, clients: allClients}
)

// peerEvery is how many runs of mcpsw go with one of the peer, which is far slower.
const peerEvery = 6

// BenchmarkJobs times whole processes, and rulesync's between them when MCPSW_RULESYNC names it.
func BenchmarkJobs(b *testing.B) {
	jobs := []struct {
		name       string
		args, peer []string
		// applied starts from a home that is in step, and writes from a fresh one each time.
		applied, writes bool
	}{
		{name: "plan", args: []string{"plan"}, peer: []string{"--dry-run"}, applied: true},
		{name: "first-plan", args: []string{"plan"}, peer: []string{"--dry-run"}},
		{name: "first-apply", args: []string{"apply", "--yes"}, writes: true},
	}
	for _, w := range []workload{small, large} {
		for _, job := range jobs {
			b.Run(job.name+"/"+w.name, func(b *testing.B) {
				ours, theirs := newHome(b), newHome(b)
				files := w.files(ours)
				prepare := func(h *home, apply *exec.Cmd, first bool) {
					if first || job.writes {
						h.reset(files)
					}
					if first && job.applied {
						h.time(apply)
					}
				}
				var own, peer []float64
				for i := 0; b.Loop(); i++ {
					prepare(ours, ours.command("apply", "--yes"), i == 0)
					own = append(own, ours.time(ours.command(job.args...)))
					if os.Getenv("MCPSW_RULESYNC") != "" && i%peerEvery == 0 {
						prepare(theirs, theirs.peer(), i == 0)
						peer = append(peer, theirs.time(theirs.peer(job.peer...)))
					}
				}
				prepare(ours, nil, false)
				ours.reportCost(b, own, job.args)
				if peer != nil {
					b.ReportMetric(median(peer), "rulesync-ms")
					b.ReportMetric(median(peer)/median(own), "times-faster")
				}
			})
		}
	}
}

// BenchmarkScale times each command on all three workloads, to show that none grows faster than its input.
func BenchmarkScale(b *testing.B) {
	for _, job := range []struct{ name, before, args string }{
		{"validate", "", "validate"},
		{"fmt", "", "fmt --check"},
		{"first-plan", "", "plan"},
		{"first-plan-json", "", "plan --json"},
		{"save-plan", "", "plan --out saved"},
		{"first-apply", "", "apply --yes"},
		{"saved-apply", "plan --out saved", "apply saved"},
		{"plan", "apply --yes", "plan"},
		{"update-all", "apply --yes", "apply --yes --var release=2"},
		{"list", "apply --yes", "list"},
		{"history", "apply --yes", "history"},
		{"rollback", "apply --yes", "rollback --yes"},
		{"destroy", "apply --yes", "destroy --yes"},
		{"init", "apply --yes", "init -f new.hcl"},
		{"import", "apply --yes", "import"},
		{"add", "", "add more -- run"},
		{"disable", "", "disable server-1"},
		{"disable-tool", "", "disable server-1 --tool one"},
		{"remove-client", "", "remove --client cursor --yes"},
		{"init-tidy", "apply --yes", "init -f new.hcl --tidy --yes"},
		{"tidy", "", "tidy --yes"},
		{"eject", "apply --yes", "eject --yes"},
		{"secret-list", "", "secret list"},
		{"clients", "", "clients --all"},
	} {
		for _, w := range []workload{small, large, huge} {
			b.Run(job.name+"/"+w.name, func(b *testing.B) {
				h := newHome(b)
				files := w.files(h)
				prepare := func() {
					h.reset(files)
					if job.before != "" {
						h.time(h.command(strings.Fields(job.before)...))
					}
				}
				var times []float64
				for b.Loop() {
					prepare()
					times = append(times, h.time(h.command(strings.Fields(job.args)...)))
				}
				prepare()
				h.reportCost(b, times, strings.Fields(job.args))
			})
		}
	}
}

// The manifest of a workload.
const (
	workloadHead = `clients = ["%s"]
bridge  = true

variable "release" { default = "1" }
`
	workloadRemote = `
server %q {
  url     = "%s${var.release}"
  headers = { X-Team = "docs" }
}
`
	workloadLocal = `
server %q {
  command = "npx"
  args    = ["-y", "%s${var.release}"]
  env     = { MODE = "fast" }
}
`
)

// files returns the home's contents, with the servers in both tools' terms. Two in three are local.
func (w workload) files(h *home) map[string]string {
	var hcl strings.Builder
	fmt.Fprintf(&hcl, workloadHead, strings.Join(w.clients, `", "`))
	servers := map[string]any{}
	for i := range w.servers {
		id := fmt.Sprintf("server-%d", i)
		if i%3 == 2 {
			url := "https://" + id + ".example.com/v"
			fmt.Fprintf(&hcl, workloadRemote, id, url)
			headers := map[string]string{"X-Team": "docs"}
			servers[id] = map[string]any{"type": "http", "url": url + "1", "headers": headers}
		} else {
			pkg := "@example/" + id + "@"
			fmt.Fprintf(&hcl, workloadLocal, id, pkg)
			args, env := []string{"-y", pkg + "1"}, map[string]string{"MODE": "fast"}
			servers[id] = map[string]any{"type": "stdio", "command": "npx", "args": args, "env": env}
		}
	}
	return map[string]string{
		"mcpsw.hcl":           hcl.String(),
		".rulesync/mcp.json":  h.marshal(map[string]any{"mcpServers": servers}),
		".claude.json":        h.claudeState(w.claudeSize),
		".codex/config.toml":  "# Settings\nmodel = \"large\"\n\n[features]\nsearch = true\n",
		".hermes/config.yaml": "# Settings\nmodel:\n  default: large\n",
	}
}

// claudeState imitates a well-used ~/.claude.json: projects with counters and histories of prose and code.
func (h *home) claudeState(size int) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields(`fix the failing test in "main.go" and then explain why
		naïve\path if(x){return;} 函数 refactor please`)
	projects := map[string]any{}
	for n := 0; n < size; {
		var history []any
		for range 20 {
			var text strings.Builder
			for range random.IntN(60) {
				text.WriteString(words[random.IntN(len(words))] + string("      \n"[random.IntN(7)]))
			}
			history = append(history, map[string]any{"display": text.String(), "pastedContents": map[string]any{}})
		}
		project := map[string]any{
			"allowedTools":           []string{},
			"history":                history,
			"mcpServers":             map[string]any{},
			"lastCost":               random.Float64(),
			"hasTrustDialogAccepted": true,
		}
		projects[fmt.Sprintf("/src/project-%d", len(projects))] = project
		n += len(h.marshal(project)) + 4*strings.Count(h.marshal(project), "\n")
	}
	return h.marshal(map[string]any{"numStartups": 412, "projects": projects, "theme": "dark"})
}

func (h *home) marshal(v any) string {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		h.Fatal(err)
	}
	return string(data) + "\n"
}

// reset makes the home hold just these files, on disk, so that the next run does not pay for writing them.
func (h *home) reset(files map[string]string) {
	if err := os.RemoveAll(h.dir); err != nil {
		h.Fatal(err)
	}
	for name, text := range files {
		h.write(name, text)
	}
	h.time(exec.Command("sync"))
}

func (h *home) peer(args ...string) *exec.Cmd {
	node, err := exec.LookPath("node")
	if err != nil {
		h.Fatal(err)
	}
	generate := []string{os.Getenv("MCPSW_RULESYNC"), "generate", "--global", "--features", "mcp"}
	cmd := exec.Command(node, slices.Concat(generate, []string{"--targets", peerTargets}, args)...)
	cmd.Dir, cmd.Env = h.dir, h.env
	return cmd
}

// time runs a command that has to succeed, and returns the milliseconds that it took.
func (h *home) time(cmd *exec.Cmd) float64 {
	start := time.Now()
	if err := cmd.Run(); err != nil {
		h.Fatalf("%v: %v", cmd.Args, err)
	}
	return time.Since(start).Seconds() * 1000
}

// reportCost gives the median time and, from one more run under GNU time, the peak memory.
func (h *home) reportCost(b *testing.B, times []float64, args []string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "ms")
	peak := filepath.Join(b.TempDir(), "peak")
	cmd := exec.Command("/usr/bin/time", append([]string{"-o", peak, "-f", "%M", program}, args...)...)
	cmd.Dir, cmd.Env = h.dir, h.env
	if cmd.Run() == nil {
		text, _ := os.ReadFile(peak)
		if kib, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
			b.ReportMetric(kib/1024, "MiB")
		}
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
