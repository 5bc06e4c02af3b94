package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A build that is not on the disk must not be marked as complete, or a power cut would leave a broken one.
func TestATreeThatCannotBeSyncedIsNotReady(t *testing.T) {
	p := newLockedProject(t, "", map[string]string{"lib/deep.js": "1"})
	h := newHome(t)
	h.env = append(h.env, "PATH="+p.path())
	npmrc, err := os.ReadFile(filepath.Join(p.dir, ".npmrc"))
	h.check(err)
	h.write(".npmrc", string(npmrc))
	h.write("mcpsw.hcl", "server \"tide\" {\n  command = \"npx\"\n  args = [\"-y\", \"tide\"]\n}\n")
	h.check(os.CopyFS(filepath.Join(h.dir, "mcpsw.lock"), os.DirFS(filepath.Join(p.dir, "mcpsw.lock"))))
	failed := h.trace(func(step fileStep) fault {
		if step.call == "sync" && strings.HasSuffix(step.path, "node_modules/tide/lib/deep.js") {
			return fault{errno: syscall.EIO}
		}
		return fault{}
	}, "apply", "--yes")
	if failed.code != 1 || !strings.Contains(failed.stderr, "input/output error") || inStore(h.dir, "ready-*") != nil {
		t.Errorf("exit %d and %v after\n%s", failed.code, inStore(h.dir, "ready-*"), failed.stderr)
	}
}
