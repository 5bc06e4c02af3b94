package view

import (
	"fmt"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/doctor"
)

// Tools prints each server's tools, the costliest first, and what each client loads in all.
func (p *Printer) Tools(reports []doctor.Report) {
	forms := formsPerServer(reports)
	for _, r := range reports {
		p.Write(Bold, r.Server)
		p.Write(Faint, p.clientRemarks(r, forms[r.Server] > 1))
		p.Write(Plain, ": ")
		if r.Measures == nil {
			p.Write(styleOfHealth(r.Status), string(r.Status), ", ")
			p.outcome(r)
		} else {
			p.Write(Plain, cost(r.Tools, r.Tokens))
		}
		p.End()
		p.stderr(r)
		p.toolList(r.ToolList)
		p.End()
	}
	totals := doctor.Totals(reports)
	width := 0
	for _, total := range totals {
		width = max(width, len(total.Client))
	}
	for _, total := range totals {
		p.Write(Bold, fit(total.Client, width+2))
		p.Line(Plain, "%s", cost(total.Tools, total.Tokens))
	}
	p.pending(reports)
}

func cost(tools, tokens int) string {
	return fmt.Sprintf("%s, about %d tokens", Count(tools, "tool"), tokens)
}

// toolList never cuts a name, which is there to be copied. A description gets what is left of the line.
func (p *Printer) toolList(tools []doctor.Tool) {
	const widestAligned = 40
	width := 0
	for _, tool := range tools {
		width = max(width, min(len(Clean(tool.Name)), widestAligned))
	}
	for _, tool := range tools {
		style, about := Plain, Unwrapped(tool.Description)
		if tool.Hidden {
			style, about = Faint, "(hidden) "+about
		}
		start := fmt.Sprintf("%7d  %-*s  ", tool.Tokens, width, Clean(tool.Name))
		about = strings.TrimSpace(Cut(about, max(p.Width-len(start)-1, len("(hidden) ..."))))
		if about == "" {
			start = strings.TrimRight(start, " ")
		}
		p.Write(style, start)
		p.Write(Faint, about)
		p.End()
	}
}
