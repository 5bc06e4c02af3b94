//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// patience is how long a test waits for the program to show something.
const patience = 30 * time.Second

// console is a run of the program on a pseudo-terminal.
type console struct {
	testing.TB
	cmd      *exec.Cmd
	keyboard *os.File
	output   chan string
	// shown is all output so far, of which the first seen bytes were waited for.
	shown string
	seen  int
}

// onTerminal starts the program on a terminal of 120 columns.
func (h *home) onTerminal(args ...string) *console {
	h.Helper()
	c := &console{TB: h, cmd: h.command(args...), output: make(chan string, 1024)}
	c.cmd.Env = append(c.cmd.Env, "TERM=xterm")
	var err error
	c.keyboard, err = pty.StartWithSize(c.cmd, &pty.Winsize{Rows: 40, Cols: 120})
	if err != nil {
		h.Fatal(err)
	}
	h.Cleanup(func() {
		_ = c.cmd.Process.Kill()
		c.keyboard.Close()
	})
	go c.watch()
	return c
}

func (c *console) watch() {
	defer close(c.output)
	buffer := make([]byte, 4096)
	for {
		n, err := c.keyboard.Read(buffer)
		c.output <- string(buffer[:n])
		if err != nil {
			return
		}
	}
}

// answer waits for new output with that text, and types the keys.
func (c *console) answer(text, keys string) {
	c.Helper()
	for !strings.Contains(c.shown[c.seen:], text) {
		select {
		case more, open := <-c.output:
			if !open {
				c.Fatalf("the program ended without %q in %q", text, c.shown[c.seen:])
			}
			c.shown += more
		case <-time.After(patience):
			c.Fatalf("there is still no %q in %q", text, c.shown[c.seen:])
		}
	}
	c.seen += strings.Index(c.shown[c.seen:], text) + len(text)
	if _, err := c.keyboard.WriteString(keys); err != nil && keys != "" {
		c.Fatal(err)
	}
}

// answerHidden is answer for a prompt that hides what is typed. Like a person, it types once the echo is off.
func (c *console) answerHidden(text, keys string) {
	c.Helper()
	c.answer(text, "")
	c.awaitHiddenInput()
	c.answer("", keys)
}

func (c *console) awaitHiddenInput() {
	c.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		if strings.Contains(c.settings(c.keyboard), "-echo ") {
			return
		}
	}
	c.Fatal("the terminal goes on echoing")
}

func (c *console) settings(terminal *os.File) string {
	c.Helper()
	stty := exec.Command("stty", "-a")
	stty.Stdin = terminal
	settings, err := stty.Output()
	if err != nil {
		c.Fatal(err)
	}
	return string(settings)
}

// ends waits for the last words of a run, and for its exit code.
func (c *console) ends(text string, code int) {
	c.Helper()
	c.answer(text, "")
	_ = c.cmd.Wait() // The exit code tells.
	if c.cmd.ProcessState.ExitCode() != code {
		c.Fatalf("%v after %q", c.cmd.ProcessState, c.shown)
	}
}

// pasted returns the keys that a terminal sends for a paste.
func pasted(text string) string {
	return "\x1b[200~" + strings.ReplaceAll(text, "\n", "\r") + "\x1b[201~"
}
