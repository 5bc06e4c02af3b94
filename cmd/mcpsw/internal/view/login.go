package view

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
)

// SignIn is a sign-in as login shows it.
type SignIn struct {
	Server  string `json:"server"`
	Account string `json:"account,omitempty"`
	oauth.Status
	// Clients are those that use it. The server's other clients sign in themselves.
	Clients []string `json:"clients"`
}

// SignInName tells the sign-ins of one server apart.
func SignInName(server, account string) string {
	if account == "" {
		return server
	}
	return server + " as " + account
}

// SignIns prints a line for each.
func (p *Printer) SignIns(all []SignIn) {
	if len(all) == 0 {
		p.Line(Plain, "No server uses a sign-in.")
	}
	width := 0
	for _, s := range all {
		width = max(width, len(SignInName(s.Server, s.Account)))
	}
	for _, s := range all {
		style := Green
		if s.State.NeedsLogin() {
			style = Plain
		}
		p.Write(Bold, fit(SignInName(s.Server, s.Account), width+2))
		p.Write(style, strings.ReplaceAll(string(s.State), "_", " "))
		if s.State == oauth.SignedIn && !s.Until.IsZero() {
			p.Write(Plain, " until "+s.Until.Local().Format("2006-01-02 15:04"))
		}
		if len(s.Clients) > 0 {
			p.flow(Faint, width+2, ", for "+Join(s.Clients))
		} else {
			p.Write(Faint, "; its clients sign in themselves")
		}
		p.End()
	}
}

// Visit sends the person to an address. It is never broken, so that it can be clicked or copied.
func (c *Console) Visit(server, address string, opened bool) {
	if opened {
		c.Msg.Line(Plain, "Sign in to %s in your browser. If that does not open, go to:", server)
	} else {
		c.Msg.Line(Plain, "To sign in to %s, go to:", server)
	}
	c.Msg.Line(Plain, "  %s", address)
	c.Msg.Line(Faint, "If the browser is on another machine, paste the address that it ends at here.")
	c.Flush()
}

// EnterCode sends the person to an address with a code.
func (c *Console) EnterCode(server, address, code string) {
	c.Msg.Line(Plain, "To sign in to %s, go to this address on any device:", server)
	c.Msg.Line(Plain, "  %s", address)
	c.Msg.Line(Bold, "Enter the code %s", fmt.Sprintf("%.64s", Unwrapped(code)))
	c.Flush()
}

// TypedLines yields lines of input until the input ends or stop is called. After that, a terminal can be asked again.
func (c *Console) TypedLines() (lines <-chan string, stop func()) {
	const glance = 50 * time.Millisecond
	ctx, cancel := context.WithCancel(context.Background())
	typed, ended := make(chan string), make(chan struct{})
	onTerminal := IsTerminal(c.stdin)
	go func() {
		defer close(ended)
		defer close(typed)
		for ctx.Err() == nil {
			// A read cannot be taken back, and would swallow the answer to the next question.
			if onTerminal && c.typed.Buffered() == 0 && !inputArrives(c.stdin, glance) {
				continue
			}
			line, err := c.typed.ReadString('\n')
			select {
			case typed <- strings.TrimSpace(line):
			case <-ctx.Done():
			}
			if err != nil {
				return
			}
		}
	}()
	return typed, func() {
		cancel()
		if onTerminal {
			<-ended
		}
	}
}
