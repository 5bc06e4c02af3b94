package view

import (
	"strings"
	"testing"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
)

func TestDiagnosticsJoinServersAndClients(t *testing.T) {
	var list diag.List
	for _, pair := range [][2]string{{"one", "a"}, {"one", "b"}, {"two", "a"}, {"two", "b"}, {"three", "a"}} {
		client, server := pair[0], pair[1]
		warning := diag.Warningf(diag.Blocked, "%s hides it", client).For(client, server)
		list = append(list, warning.Next("leave %s out, or add client %[1]q {}", client))
	}
	const want = `warning mcp.blocked  a and b in one and two
  the client hides it
  next: leave the client out, or add client "NAME" {}
warning mcp.blocked  a
  three hides it
  next: leave three out, or add client "three" {}
`
	var got strings.Builder
	p := NewPrinter(&got, false, 80, host.Machine{})
	p.diagnostics(list)
	if err := p.flush(); err != nil || got.String() != want {
		t.Errorf("got\n%s%v", &got, err)
	}
}

func TestDiagnosticsWrapOnlyOnATerminal(t *testing.T) {
	d := diag.Warningf(diag.Drift, "the entry was edited outside this program").
		For("", "notes").
		In("some/long/path.json").
		Next("keep it, or else overwrite it")
	const whole = `warning mcp.drift  notes  some/long/path.json
  the entry was edited outside this program
  next: keep it, or else overwrite it
`
	const wrapped = `warning mcp.drift  notes
  some/long/path.json
  the entry was edited outside
  this program
  next: keep it, or else
        overwrite it
`
	for terminal, want := range map[bool]string{false: whole, true: wrapped} {
		var got strings.Builder
		p := NewPrinter(&got, false, 30, host.Machine{Home: "/home/me"})
		p.Terminal = terminal
		p.diagnostics(diag.List{d})
		if err := p.flush(); err != nil || got.String() != want {
			t.Errorf("terminal %v: got\n%s%v", terminal, &got, err)
		}
	}
}
