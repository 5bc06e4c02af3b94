package main

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// ends waits for the last words of a run, and for its exit code.
func (c *console) ends(text string, code int) {
	c.Helper()
	c.answer(text, "")
	if _ = c.cmd.Wait(); c.cmd.ProcessState.ExitCode() != code {
		c.Fatalf("%v after %q", c.cmd.ProcessState, c.shown)
	}
}

// awaitHiddenInput waits until the terminal has stopped echoing, as it will have before a person types.
func (c *console) awaitHiddenInput() {
	c.Helper()
	conn, err := c.keyboard.SyscallConn()
	for echoing, tries := true, 0; echoing; tries++ {
		if err != nil || tries == 3000 {
			c.Fatal("the terminal goes on echoing", err)
		}
		time.Sleep(10 * time.Millisecond)
		err = conn.Control(func(fd uintptr) {
			state, err := unix.IoctlGetTermios(int(fd), unix.TCGETS)
			echoing = err != nil || state.Lflag&unix.ECHO != 0
		})
	}
}

func TestAddForm(t *testing.T) {
	h := newHome(t)
	h.write("mcpsw.hcl", "")
	c := h.onTerminal("add")
	c.answer("install link", "\x03")
	c.ends("Cancelled", 1)

	c = h.onTerminal("add")
	c.answer("install link", "\r")
	c.answer("required", "run 'a b' ZZZ\r")
	c.answer("back", "-\r")
	c.answer("letters", "\x7ftool\r")
	c.answer("submit", "KEY\r")
	c.answer("Value of KEY", "~^~^\r")
	c.ends("Added tool", 0)

	const want = `secret "tool_key" {
  file = "~/.local/share/mcpsw/secrets/tool_key"
}

server "tool" {
  command = "run"
  args    = ["a b", "ZZZ"]
  env     = { KEY = secret.tool_key }
}
`
	if got := h.read("mcpsw.hcl"); got != want || h.read(".local/share/mcpsw/secrets/tool_key") != "~^~^" || strings.Contains(c.shown, "^") {
		t.Errorf("the manifest is\n%s\nafter %q", got, c.shown)
	}
}

func TestSecretSetHidesWhatIsTyped(t *testing.T) {
	h := newHome(t)
	h.write("mcpsw.hcl", `secret "key" { file = "~/key" }`)
	c := h.onTerminal("secret", "set", "key")
	c.awaitHiddenInput()
	c.answer("Value of key", "~^ ~^\r")
	c.ends("Stored secret.key", 0)
	if got := h.read("key"); got != "~^ ~^" || strings.Contains(c.shown, "^") {
		t.Errorf("stored %q after %q", got, c.shown)
	}
}

func TestRemoveAsksFirst(t *testing.T) {
	const before = "server \"a\" { command = \"run\" }\n"
	h := newHome(t)
	h.write("mcpsw.hcl", before)
	for _, no := range []string{"\r", "n\r", "\x04"} {
		c := h.onTerminal("remove", "a")
		c.answer("Remove a from", no)
		if c.ends("Cancelled", 1); h.read("mcpsw.hcl") != before {
			t.Fatalf("%q removed the server", no)
		}
	}
	c := h.onTerminal("remove", "a")
	c.answer("[y/N]", "y\r")
	if c.ends("Removed a", 0); h.read("mcpsw.hcl") != "" {
		t.Errorf("left %q", h.read("mcpsw.hcl"))
	}
}
