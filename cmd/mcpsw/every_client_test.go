package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcpsw/mcpsw/adapters/clients"
)

const clientFixtures = "../../testdata/clients"

// clientFixture is a client's file in testdata/clients. Its first lines give the paths. The section "created" is
// what mcpsw.hcl there becomes, and a section such as "windows" replaces that on one system.
type clientFixture struct {
	file    string
	archive *txtar.Archive
	// paths has the user file by system, where the client exists, and the project's under "project".
	paths map[string]string
}

func readClientFixture(t *testing.T, client string) clientFixture {
	f := clientFixture{file: filepath.Join(clientFixtures, client+".txtar"), paths: map[string]string{}}
	var err error
	f.archive, err = txtar.ParseFile(f.file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(f.archive.Comment)) {
		where, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for system := range strings.FieldsSeq(where) {
			f.paths[system] = path
		}
	}
	return f
}

// created returns what the file must hold. With MCPSW_UPDATE, it first saves what the file does hold.
func (f clientFixture) created(h *home, system string) string {
	i := max(0, slices.IndexFunc(f.archive.Files, func(section txtar.File) bool { return section.Name == system }))
	if os.Getenv("MCPSW_UPDATE") != "" {
		f.archive.Files[i].Data = []byte(h.read(f.paths[system]))
		if err := os.WriteFile(f.file, txtar.Format(f.archive), 0o644); err != nil {
			h.Fatal(err)
		}
	}
	return string(f.archive.Files[i].Data)
}

// TestEveryClient takes each client through create, update, import and destroy on each of its systems.
func TestEveryClient(t *testing.T) {
	servers, err := os.ReadFile(filepath.Join(clientFixtures, "mcpsw.hcl"))
	if err != nil {
		t.Fatal(err)
	}
	for _, client := range clients.All() {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			fixture := readClientFixture(t, client.Name)
			declared := fmt.Sprintf("clients = [%q]\n%s", client.Name, servers)
			for _, system := range systems {
				t.Run(system, func(t *testing.T) {
					if fixture.paths[system] == "" {
						checkAbsentClient(newHome(t), system, client.Name)
					} else {
						checkLifeOfEntries(newHome(t), system, fixture, declared)
					}
				})
			}
			t.Run("project", func(t *testing.T) { checkProjectFile(newHome(t), fixture.paths["project"], declared) })
		})
	}
}

func checkLifeOfEntries(h *home, system string, fixture clientFixture, declared string) {
	run := func(args ...string) { h.runOn(system, append(args, "-f", h.path("mcpsw.hcl"))...) }
	file := fixture.paths[system]

	h.write("mcpsw.hcl", declared)
	run("apply", "--yes")
	want := fixture.created(h, system)
	if got := h.read(file); got != want {
		h.Fatalf("created:\n%s\nwant:\n%s", got, want)
	}

	h.write("mcpsw.hcl", strings.Replace(declared, "first", "second", 1))
	run("apply", "--yes")
	if got := h.read(file); got != strings.Replace(want, "first", "second", 1) {
		h.Errorf("updated:\n%s", got)
	}

	h.write(file, strings.Replace(want, "first", "third", 1))
	run("import")
	if got := h.read("mcpsw.hcl"); got != strings.Replace(declared, "first", "third", 1) {
		h.Errorf("imported:\n%s", got)
	}
	run("plan", "--detailed-exitcode")

	run("destroy", "--yes")
	if got := h.read(file); strings.Contains(got, "notes") || strings.Contains(got, "example.com") {
		h.Errorf("destroyed:\n%s", got)
	}
}

func checkAbsentClient(h *home, system, client string) {
	h.write("mcpsw.hcl", fmt.Sprintf("clients = [%q, \"codex\"]\nserver \"notes\" { command = \"run\" }\n", client))
	output := h.runOn(system, "plan", "-f", h.path("mcpsw.hcl"))
	if !strings.Contains(output, client) || !strings.Contains(output, "1 to create") {
		h.Errorf("the plan must leave the client out, and say so:\n%s", output)
	}
}

func checkProjectFile(h *home, file, declared string) {
	h.write("mcpsw.hcl", "scope = \"project\"\n"+declared)
	if file == "" {
		if o := h.run("plan"); !strings.Contains(o.stderr, "has no project file") {
			h.Errorf("no warning:\n%s", o.stderr)
		}
		return
	}
	h.must("apply", "--yes")
	if !strings.Contains(h.read(file), "first") {
		h.Error("the project's file lacks the server")
	}
	h.must("plan", "--detailed-exitcode")
}
