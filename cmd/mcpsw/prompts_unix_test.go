//go:build unix

package main

import (
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

func TestAddForm(t *testing.T) {
	h := newHome(t)
	h.write("mcpsw.hcl", "")
	c := h.onTerminal("add")
	c.answer("install link", "\x03")
	c.ends("Cancelled", 1)

	c = h.onTerminal("add")
	c.answer("install link", "\r")
	c.answer("required", "")
	c.answer("install link", pasted("run 'a\nb' ZZ")+"Y\x7fZ\r")
	c.answer("ID", "-\r")
	c.answer("letters", "")
	c.answer("ID", "ool\x01t\r")
	c.answer("its key", "KEY\r")
	c.answerHidden("Value of KEY", "~^~^\r")
	c.ends("Added tool", 0)

	const want = `secret "tool_key" {
  file = "~/.local/share/mcpsw/secrets/tool_key"
}

server "tool" {
  command = "run"
  args    = ["a\nb", "ZZZ"]
  env     = { KEY = secret.tool_key }
}
`
	got, stored := h.read("mcpsw.hcl"), h.read(".local/share/mcpsw/secrets/tool_key")
	if got != want || stored != "~^~^" || strings.Contains(c.shown, "^") {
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
		c.ends("Cancelled", 1)
		if h.read("mcpsw.hcl") != before {
			t.Fatalf("%q removed the server", no)
		}
	}
	c := h.onTerminal("remove", "a")
	c.answer("[y/N]", "y\r")
	c.ends("Removed a", 0)
	if h.read("mcpsw.hcl") != "clients = [\"codex\", \"claude-code\"]\n" {
		t.Errorf("left %q", h.read("mcpsw.hcl"))
	}
}

func TestASignalAtAPromptPutsTheTerminalBack(t *testing.T) {
	for _, args := range [][]string{{"secret", "set", "key"}, {"add"}} {
		for _, ending := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT} {
			if signal.Ignored(ending) {
				continue // The program would inherit that.
			}
			h := newHome(t)
			h.write("mcpsw.hcl", `secret "key" { file = "~/key" }`)
			keyboard, screen, err := pty.Open()
			h.check(err)
			c := &console{TB: t, cmd: h.command(args...), keyboard: keyboard, output: make(chan string, 1024)}
			c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = screen, screen, screen
			before := c.settings(screen)
			h.check(c.cmd.Start())
			go c.watch()
			c.answer("\x1b[?2004h", "")
			h.check(c.cmd.Process.Signal(ending))
			c.ends("\x1b[?2004l", -1)
			if after := c.settings(screen); after != before {
				t.Errorf("%v at %v left the terminal as\n%s", ending, args, after)
			}
			screen.Close()
			keyboard.Close()
		}
	}
}

func TestATerminalGetsLongLinesBrokenBetweenWords(t *testing.T) {
	h := newHome(t)
	h.write("mcpsw.hcl", "")
	words := strings.Repeat("seaweed ", 12)
	c := h.onTerminal(slices.Concat([]string{"add", "a", "--", "run"}, strings.Fields(words+words))...)
	c.ends("mcpsw apply", 0)
	if !strings.Contains(c.shown, "seaweed\r\n    seaweed seaweed") {
		t.Errorf("it shows %q", c.shown)
	}
	piped := h.must("add", "b", "run "+words+words+"end").stdout
	if !strings.Contains(piped, words+words) {
		t.Errorf("a pipe gets %q", piped)
	}
}
