package main

import (
	"strings"
	"testing"
)

// A search of PATH takes a tenth of a second where that has a slow mount, as under WSL.
func TestNoCommandSearchesPathWithoutAReason(t *testing.T) {
	h := newHome(t)
	h.write("mcpsw.hcl", "clients = [\"codex\"]\nserver \"docs\" { url = \"https://example.com/mcp\" }\n")
	h.write("slow/.keep", "")
	h.env = []string{"HOME=" + h.dir, "PATH=" + h.path("slow")}
	searches := func(command string) (searched bool) {
		h.trace(func(step fileStep) fault {
			searched = searched || strings.HasPrefix(step.path, "slow")
			return fault{}
		}, strings.Fields(command)...)
		return searched
	}
	commands := []string{"version", "validate", "plan", "apply --yes", "history", "fmt", "exec --format=1 -- /bin/true"}
	for _, command := range commands {
		if searches(command) {
			t.Errorf("mcpsw %s searches PATH", command)
		}
	}
	if !searches("exec --format=1 -- true") {
		t.Error("a search that has a reason goes unseen")
	}
}
