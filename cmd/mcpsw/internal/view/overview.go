package view

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/plan/overview"
)

// statusMark is how a status is drawn.
type statusMark struct {
	status overview.Status
	symbol string
	style  Style
}

var statusMarks = []statusMark{
	{status: overview.InStep, symbol: "✓", style: Green},
	{status: overview.Pending, symbol: "+", style: Yellow},
	{status: overview.PendingDelete, symbol: "-", style: Yellow},
	{status: overview.Blocked, symbol: "#", style: Red},
	{status: overview.Drifted, symbol: "!", style: Red},
	{status: overview.SwitchedOff, symbol: "o", style: Faint},
	{status: overview.Unsupported, symbol: "x", style: Red},
	{status: overview.SecretMissing, symbol: "$", style: Red},
	{status: overview.NeedsLogin, symbol: "@", style: Red},
	{status: overview.NoDirectory, symbol: "/", style: Faint},
	{status: overview.Unmanaged, symbol: "?", style: Cyan},
}

func markOf(status overview.Status) statusMark {
	for _, mark := range statusMarks {
		if mark.status == status {
			return mark
		}
	}
	return statusMark{symbol: "·", style: Faint}
}

// The measures of the overview, in columns.
const (
	longestID          = 24
	transportWidth     = 5
	shortestConnection = 12
	// mostColumns is how many clients the eye can follow down a table.
	mostColumns = 16
)

// Overview prints each server with its state in each client: as a table if that fits, and otherwise as a list.
func (p *Printer) Overview(o *overview.Overview) {
	idWidth := len("server")
	for _, row := range o.Rows {
		idWidth = max(idWidth, min(len(row.ID), longestID))
	}
	tableWidth := idWidth + 2 + 2*len(o.Clients) + 1
	if len(o.Clients) <= mostColumns && tableWidth+transportWidth+1+shortestConnection <= p.Width {
		p.statusTable(o, idWidth, tableWidth)
	} else {
		p.statusList(o, idWidth)
	}
}

// statusTable has a row for each server and a narrow column for each client.
func (p *Printer) statusTable(o *overview.Overview, idWidth, tableWidth int) {
	// Each client's name stands above its column, on a line of its own.
	for i, client := range o.Clients {
		p.Write(Faint, strings.Repeat(" ", idWidth+2), strings.Repeat("│ ", i))
		p.Line(Plain, "%s", client)
	}
	used := map[overview.Status]bool{}
	for _, row := range o.Rows {
		p.serverID(row, idWidth)
		for _, client := range o.Clients {
			mark := markOf(row.Statuses[client])
			used[mark.status] = true
			p.Write(mark.style, mark.symbol, " ")
		}
		p.Write(Plain, " ")
		p.connection(row, tableWidth)
	}
	var legend []string
	for _, mark := range statusMarks {
		if used[mark.status] {
			legend = append(legend, mark.symbol+" "+string(mark.status))
		}
	}
	if legend != nil {
		p.End()
		p.Line(Faint, "%s", strings.Join(legend, "  "))
	}
}

// statusList has a line for each server, and below it one for each status that it has anywhere.
func (p *Printer) statusList(o *overview.Overview, idWidth int) {
	for _, row := range o.Rows {
		p.serverID(row, idWidth)
		p.connection(row, idWidth+2)
		clients := map[overview.Status][]string{}
		for _, client := range o.Clients {
			status := row.Statuses[client]
			clients[status] = append(clients[status], client)
		}
		for _, mark := range statusMarks {
			if some := clients[mark.status]; some != nil {
				head := "  " + mark.symbol + " " + string(mark.status) + ": "
				p.Write(mark.style, head)
				p.wrap(Plain, utf8.RuneCountInString(head), 4, nameAmong(some, o.Clients))
			}
		}
	}
}

func (p *Printer) serverID(row *overview.Row, width int) {
	style := Plain
	if row.Active {
		style = Bold
	}
	p.Write(style, fit(row.ID, width), "  ")
}

// connection ends a line that has reached the given column with what a server runs or connects to.
func (p *Printer) connection(row *overview.Row, column int) {
	text := strings.ReplaceAll(row.Connection(), p.machine.Home+"/", "~/")
	if len(row.Directories) > 0 {
		text = "(in " + p.directories(row.Directories) + ") " + text
	}
	if row.Declared && !row.Active {
		text = "(inactive) " + text
	}
	p.Write(Faint, fit(string(row.Server.Transport), transportWidth), " ")
	p.Line(Plain, "%s", Cut(text, max(shortestConnection, p.Width-column-transportWidth-1)))
}

func (p *Printer) directories(paths []string) string {
	if len(paths) == 1 {
		return p.Path(paths[0])
	}
	return fmt.Sprintf("%d directories", len(paths))
}

// Listed is a row of the overview as --json shows it.
type Listed struct {
	ID          string                     `json:"id"`
	Managed     bool                       `json:"managed"`
	Active      bool                       `json:"active"`
	Transport   spec.Transport             `json:"transport"`
	Connection  string                     `json:"connection"`
	Directories []string                   `json:"directories,omitempty"`
	Clients     map[string]overview.Status `json:"clients"`
}

// List returns the overview for --json.
func List(o *overview.Overview) []Listed {
	list := make([]Listed, len(o.Rows))
	for i, r := range o.Rows {
		list[i] = Listed{
			ID:          r.ID,
			Managed:     r.Declared,
			Active:      r.Active,
			Transport:   r.Server.Transport,
			Connection:  r.Connection(),
			Directories: r.Directories,
			Clients:     r.Statuses,
		}
	}
	return list
}
