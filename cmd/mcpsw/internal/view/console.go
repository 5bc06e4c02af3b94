package view

import (
	"bufio"
	"errors"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
)

const defaultWidth = 80

// ErrReported ends a command that has already told the person why.
var ErrReported = errors.New("reported")

// Settings are the flags that decide how a console prints.
type Settings struct {
	// JSON replaces the results and the diagnostics with one document.
	JSON bool
	// Strict makes a warning fail the command.
	Strict  bool
	NoColor bool
}

// Console is the terminal during one command.
type Console struct {
	// Out takes results, and is silent under --json. Msg takes messages and questions.
	Out, Msg *Printer

	settings              Settings
	stdin, stdout, stderr *os.File
	// typed holds what was read from stdin beyond the last answer.
	typed       *bufio.Reader
	diagnostics diag.List
	document    jsonDocument
}

// NewConsole returns a console on the standard streams.
func NewConsole(settings Settings, machine host.Machine) *Console {
	c := &Console{settings: settings, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	c.typed = bufio.NewReader(c.stdin)
	color := !settings.NoColor && machine.Getenv("NO_COLOR") == "" && machine.Getenv("TERM") != "dumb"
	c.Msg = printerOn(c.stderr, color, machine)
	if settings.JSON {
		c.Out = NewPrinter(io.Discard, false, defaultWidth, machine)
	} else {
		c.Out = printerOn(c.stdout, color, machine)
	}
	return c
}

func printerOn(f *os.File, color bool, machine host.Machine) *Printer {
	width, _, err := term.GetSize(int(f.Fd()))
	onTerminal := err == nil
	if width <= 0 {
		width = defaultWidth
	}
	p := NewPrinter(f, color && onTerminal && enableEscapes(f), width, machine)
	p.Terminal = onTerminal
	return p
}

// IsTerminal reports whether a file is a terminal.
func IsTerminal(f *os.File) bool {
	return term.IsTerminal(int(f.Fd()))
}

// JSON reports whether the command prints a document instead of text.
func (c *Console) JSON() bool { return c.settings.JSON }

// Strict reports whether a warning fails the command.
func (c *Console) Strict() bool { return c.settings.Strict }

// Report shows diagnostics. It returns ErrReported if the command must stop because of them or earlier ones.
func (c *Console) Report(list ...diag.Diagnostic) error {
	c.diagnostics = append(c.diagnostics, list...)
	if !c.JSON() && len(list) > 0 {
		c.Flush()
		if c.Msg.Terminal && list[0].Code == diag.Interrupted && list[0].Severity == diag.Error {
			c.Msg.End() // The terminal has echoed ^C.
		}
		c.Msg.diagnostics(list)
		c.Flush()
	}
	if c.diagnostics.Has(diag.Error) || c.Strict() && c.diagnostics.Has(diag.Warning) {
		return ErrReported
	}
	return nil
}

// Flush keeps results and messages in order. A failure to write shows again in Close.
func (c *Console) Flush() {
	_ = c.Out.flush()
	_ = c.Msg.flush()
}

// Close prints what is left. It returns ErrReported if a diagnostic fails the command, or its result was lost.
func (c *Console) Close() error {
	defer c.Flush()
	err := c.Out.flush()
	if c.JSON() {
		err = c.document.write(c.stdout, c.diagnostics)
	}
	if err != nil {
		c.Msg.Line(Red, "cannot print the result: %v", err)
		return ErrReported
	}
	return c.Report()
}
