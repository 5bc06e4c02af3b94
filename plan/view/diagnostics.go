package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// mostServers is how many servers one diagnostic names before it only counts them.
const mostServers = 8

// Diagnostics prints each problem with its place and next step. Those that differ only in their server are joined.
func (p *Printer) Diagnostics(list diag.List) {
	var distinct diag.List
	servers := map[diag.Diagnostic][]string{}
	for _, d := range list {
		key := sameBut(d)
		if _, seen := servers[key]; !seen {
			distinct = append(distinct, d)
		}
		servers[key] = append(servers[key], d.Server)
	}
	// The gravest come last, where the eye is.
	order := []diag.Severity{diag.Note, diag.Warning, diag.Error}
	slices.SortStableFunc(distinct, func(a, b diag.Diagnostic) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
	for _, d := range distinct {
		p.diagnostic(d, slices.Compact(servers[sameBut(d)]))
	}
}

func sameBut(d diag.Diagnostic) diag.Diagnostic {
	if d.Excerpt == "" && d.Server != "" {
		d.Server, d.Line, d.Column = "", 0, 0
	}
	return d
}

func (p *Printer) diagnostic(d diag.Diagnostic, servers []string) {
	style := map[diag.Severity]Style{diag.Error: Red, diag.Warning: Yellow, diag.Note: Cyan}[d.Severity]
	p.Write(style+Bold, string(d.Severity))
	p.Write(Faint, " "+string(d.Code))
	if len(servers) > mostServers {
		servers = append(servers[:mostServers-1], fmt.Sprintf("%d more", len(servers)-mostServers+1))
	}
	subject := Join(servers)
	if d.Client != "" && !strings.Contains(d.Message, d.Client) {
		subject = strings.TrimPrefix(subject+" in "+d.Client, " in ")
	}
	column := len(d.Severity) + 1 + len(d.Code)
	part := func(style Style, text string) {
		if column += 2 + len(text); p.Terminal && column > p.Width {
			p.End()
			column = 2 + len(text)
		}
		p.Write(style, "  "+text)
	}
	if subject != "" {
		part(Bold, subject)
	}
	if d.File != "" && (d.Severity != diag.Note || d.Line == 0) {
		d.File = p.Path(d.File)
		part(Plain, fmt.Sprint(d.Place))
	}
	p.End()
	p.sentence(Plain, 2, d.Message)
	if d.Excerpt != "" {
		p.Write(Faint, fmt.Sprintf("  %4d | ", d.Line))
		p.Line(Plain, "%s", d.Excerpt)
	}
	if d.Hint != "" {
		p.sentence(Faint, len("  next: "), "next: "+d.Hint)
	}
}

// sentence prints an indented line, which only a terminal gets in pieces, so that logs can be searched.
func (p *Printer) sentence(style Style, indent int, text string) {
	if p.Write(Plain, "  "); p.Terminal {
		p.Wrap(style, 2, indent, text)
	} else {
		p.Line(style, "%s", text)
	}
}
