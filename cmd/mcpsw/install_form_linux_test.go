package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// console is a run of the program on a pseudo-terminal.
type console struct {
	testing.TB
	cmd      *exec.Cmd
	keyboard *os.File
	// shown is all output so far, of which the first seen bytes were waited for.
	shown string
	seen  int
}

func (h *home) onTerminal(args ...string) *console {
	check := func(err error) {
		if err != nil {
			h.Fatal(err)
		}
	}
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	check(err)
	c := &console{TB: h, cmd: h.command(args...), keyboard: os.NewFile(uintptr(fd), "ptmx")}
	h.Cleanup(func() { c.keyboard.Close() })
	check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	check(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 40, Col: 120}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	check(err)
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	defer tty.Close()
	c.cmd.Env = append(c.cmd.Env, "TERM=xterm")
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = tty, tty, tty
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(c.cmd.Start())
	return c
}

// answer waits for new output with that text, and types the keys.
func (c *console) answer(text, keys string) {
	c.Helper()
	_ = c.keyboard.SetReadDeadline(time.Now().Add(30 * time.Second))
	for buffer := make([]byte, 4096); !strings.Contains(c.shown[c.seen:], text); {
		n, err := c.keyboard.Read(buffer)
		if c.shown += string(buffer[:n]); err != nil {
			c.Fatalf("%v while waiting for %q in %q", err, text, c.shown[c.seen:])
		}
	}
	c.seen += strings.Index(c.shown[c.seen:], text) + len(text)
	if _, err := c.keyboard.WriteString(keys); err != nil && keys != "" {
		c.Fatal(err)
	}
}

func TestInstallForm(t *testing.T) {
	const down, enter = "\x1b[B", "\r"
	// The form redraws only the cells that change, so the descriptions that mark its pages share no letter.
	env, err := serveMarkets(t.Cleanup, nil, [][]byte{[]byte(`{"qualifiedName":"acme/tool","connections":[
		{"type":"http","deploymentUrl":"https://tool.example"},
		{"type":"stdio","configSchema":{"required":["a","b","c","d","e"],"properties":{
			"a":{"enum":["fast","slow"],"description":"AFKP \u001b]0;title\u0007"},
			"b":{"type":"boolean","description":"BGLQ"},
			"c":{"type":"integer","description":"CHMR"},
			"d":{"type":"object","description":"DINS"},
			"e":{"type":"string","writeOnly":true,"description":"EJOT"}}}}]}`)})
	if err != nil {
		t.Fatal(err)
	}
	h := homeWithMarkets(t, env)
	h.write("mcpsw.hcl", "")

	c := h.onTerminal("install", "acme/tool")
	c.answer("How should it run?", "\x03")
	c.answer("Cancelled", "")
	if err := c.cmd.Wait(); err == nil || h.read("mcpsw.hcl") != "" {
		t.Errorf("a cancelled form ended with %v and %q", err, h.read("mcpsw.hcl"))
	}

	c = h.onTerminal("install", "acme/tool")
	c.answer("How should it run?", enter)
	c.answer("AFKP", down+enter)
	c.answer("BGLQ", "y")
	c.answer("CHMR", "x"+enter)
	c.answer("number", "\x7f7"+enter)
	c.answer("DINS", `{"k": 1}`+enter)
	c.answer("EJOT", "~^~^"+enter)
	c.answer("codex", "x"+enter)
	c.answer("vetted", "")
	c.answer("[y/N]", "y"+enter)
	c.answer("Added", "")
	if err := c.cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(c.shown, "^") || strings.Contains(c.shown, "\x1b]0;title") {
		t.Errorf("the secret or the listing's escape reached the terminal: %q", c.shown)
	}
	for _, want := range []string{`"{\"a\":\"slow\",\"b\":true,\"c\":7,\"d\":{\"k\":1},\"e\":\"${secret.tool_e}\"}"`, `clients = ["claude-code"]`} {
		if got := h.read("mcpsw.hcl"); !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
	if got := h.read(".local/share/mcpsw/secrets/tool_e"); got != "~^~^" {
		t.Errorf("the secret is %q", got)
	}
}
