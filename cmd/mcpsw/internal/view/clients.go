package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
)

// Clients prints the installed clients with their files and what they can do, then the others or their number.
func (p *Printer) Clients(clients []workspace.Client, withAbsent bool) {
	var installed, absent []workspace.Client
	for _, client := range clients {
		if client.Installed {
			installed = append(installed, client)
		} else {
			absent = append(absent, client)
		}
	}
	p.clientsUnder("Installed:", installed)
	if len(installed) > 0 && len(absent) > 0 {
		p.End()
	}
	if withAbsent {
		p.clientsUnder("Not found on this machine:", absent)
	} else if len(absent) > 0 {
		p.Line(Faint, "Not found on this machine: %s. `mcpsw clients --all` shows them.", Count(len(absent), "client"))
	}
}

func (p *Printer) clientsUnder(heading string, clients []workspace.Client) {
	if len(clients) > 0 {
		p.Line(Bold, "%s", heading)
	}
	nameWidth := 0
	for _, client := range clients {
		nameWidth = max(nameWidth, len(client.Name))
	}
	for _, client := range clients {
		p.client(client, nameWidth)
	}
}

func (p *Printer) client(client workspace.Client, nameWidth int) {
	indent := 2 + nameWidth + 2
	p.Write(Cyan, "  ", fit(client.Name, nameWidth), "  ")
	p.Line(Plain, "%s", cmp.Or(p.Path(client.Path), "does not exist on this system"))
	abilities := []string{
		strings.Trim(fmt.Sprint(client.Transports), "[]"),
		strings.Join(client.Attributes, " "),
		client.References,
		client.Verified.Phrase(),
	}
	abilities = slices.DeleteFunc(abilities, func(text string) bool { return text == "" })
	p.indented(Faint, indent, strings.Join(abilities, "; "))
}

// ShowUnserved points out installed clients that the manifest gives nothing.
func (c *Console) ShowUnserved(names []string) {
	c.document.plan.Unserved = names
	if len(names) > 0 {
		c.Out.indented(Yellow, 0, "Installed, but given no server: "+Join(names)+".")
		c.Out.indented(Faint, 0, "`mcpsw enable --all --client NAME` gives a client all of them.")
	}
}
