package main

import (
	"path"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const threeClients = `
	clients = ["codex", "claude-code", "cline"]
	server "docs" { command = "docs-mcp" }`

func isTemporary(name string) bool { return strings.HasSuffix(name, ".tmp") }

// A power cut is not simulated, so this checks the order of the calls on which surviving one rests.
func TestEachFileIsSyncedBeforeItCounts(t *testing.T) {
	h := newHome(t)
	h.write("mcpsw.hcl", threeClients)
	h.write(".codex/config.toml", "model = \"mine\"\n")
	var calls []string
	note := func(step fileStep) fault {
		calls = append(calls, step.call+" "+step.path)
		return fault{}
	}
	if o := h.trace(note, "apply", "--yes"); o.code != 0 {
		t.Fatal(o.stderr)
	}
	inOrder := func(wanted ...string) {
		rest := calls
		for _, call := range wanted {
			i := slices.Index(rest, call)
			if i < 0 {
				t.Errorf("%q is missing, or too early, of %q", call, wanted)
				return
			}
			rest = rest[i+1:]
		}
	}
	temporary := func(file string) string { return path.Join(path.Dir(file), "."+path.Base(file)+".*.tmp") }
	journal := stateDir + "journal.json"
	archiving := "rename " + journal
	for _, file := range []string{".codex/config.toml", ".cline/data/settings/cline_mcp_settings.json", stateDir + "state.json"} {
		landing := "rename " + temporary(file)
		inOrder("sync "+temporary(journal), "rename "+temporary(journal), "sync "+path.Dir(journal), landing)
		inOrder("sync "+temporary(file), landing, "sync "+path.Dir(file), archiving)
	}
	inOrder("mkdir .cline/data/settings", "sync .cline/data", archiving)
}

func TestTemporaryFilesGoThoughThereWasNoJournalYet(t *testing.T) {
	h := newHome(t)
	h.write("mcpsw.hcl", threeClients)
	killAtFirstSync := func(step fileStep) fault {
		if step.call == "sync" {
			return fault{signal: syscall.SIGKILL}
		}
		return fault{}
	}
	h.trace(killAtFirstSync, "apply", "--yes")
	leftovers := func() (names []string) {
		for name := range h.picture() {
			if isTemporary(name) || strings.HasSuffix(name, "staging.json") {
				names = append(names, name)
			}
		}
		return names
	}
	_, hasJournal := h.picture()[stateDir+"journal.json"]
	if hasJournal || len(leftovers()) != 6 {
		t.Fatalf("the kill came at another moment: %v", leftovers())
	}

	// The next apply has other files to write.
	h.write("mcpsw.hcl", strings.Replace(threeClients, `"codex", "claude-code", "cline"`, `"cursor"`, 1))
	h.must("apply", "--yes")
	if names := leftovers(); names != nil {
		t.Errorf("left behind: %v", names)
	}
}
