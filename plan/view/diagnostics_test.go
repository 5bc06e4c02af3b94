package view

import (
	"strings"
	"testing"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

func TestDiagnosticsWrapOnlyOnATerminal(t *testing.T) {
	d := diag.Warningf(diag.Drift, "the entry was edited outside this program").For("", "notes").In("some/long/path.json").Next("keep it, or else overwrite it")
	for terminal, want := range map[bool]string{
		false: "warning mcp.drift  notes  some/long/path.json\n  the entry was edited outside this program\n  next: keep it, or else overwrite it\n",
		true:  "warning mcp.drift  notes\n  some/long/path.json\n  the entry was edited outside\n  this program\n  next: keep it, or else\n        overwrite it\n",
	} {
		var got strings.Builder
		p := NewPrinter(&got, false, 30, manifest.Machine{Home: "/home/me"})
		p.Terminal = terminal
		p.Diagnostics(diag.List{d})
		if err := p.Flush(); err != nil || got.String() != want {
			t.Errorf("terminal %v: got\n%s%v", terminal, &got, err)
		}
	}
}
