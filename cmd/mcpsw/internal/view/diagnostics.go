package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// mostServers is how many servers one diagnostic names before it only counts them.
const mostServers = 8

// diagnostics prints each problem with its place and next step.
// Those that differ only in their server, or in their client, are joined.
func (p *Printer) diagnostics(list diag.List) {
	problems := acrossClients(acrossServers(list))
	// The gravest come last, where the eye is.
	order := []diag.Severity{diag.Note, diag.Warning, diag.Error}
	slices.SortStableFunc(problems, func(a, b *problem) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
	for _, problem := range problems {
		p.diagnostic(*problem)
	}
}

// problem is a diagnostic that holds for several servers. It has clients if it holds for several of those too.
type problem struct {
	diag.Diagnostic
	servers, clients []string
}

func acrossServers(list diag.List) (problems []*problem) {
	seen := map[diag.Diagnostic]*problem{}
	for _, d := range list {
		key := d
		if d.Excerpt == "" && d.Server != "" {
			key.Server, key.Line, key.Column = "", 0, 0
		}
		if seen[key] == nil {
			seen[key] = &problem{Diagnostic: d}
			problems = append(problems, seen[key])
		}
		same := seen[key]
		if len(same.servers) == 0 || same.servers[len(same.servers)-1] != d.Server {
			same.servers = append(same.servers, d.Server)
		}
	}
	return problems
}

// acrossClients joins the problems that differ only in their client, and in its name within their words.
func acrossClients(all []*problem) (problems []*problem) {
	const anyClient = "the client"
	seen := map[diag.Diagnostic]*problem{}
	for _, one := range all {
		general := one.Diagnostic
		if one.Client != "" {
			general.Client, general.Server = "", strings.Join(one.servers, " ")
			general.Message = strings.Replace(" "+one.Message, " "+one.Client+" ", " "+anyClient+" ", 1)[1:]
			general.Hint = strings.ReplaceAll(one.Hint, " "+one.Client+" ", " "+anyClient+" ")
			general.Hint = strings.ReplaceAll(general.Hint, `client "`+one.Client+`"`, `client "NAME"`)
		}
		first := seen[general]
		if first == nil {
			seen[general] = one
			problems = append(problems, one)
			continue
		}
		if first.clients == nil {
			first.clients = []string{first.Client}
		}
		first.Diagnostic = general
		first.clients = append(first.clients, one.Client)
	}
	return problems
}

func (d problem) subject() string {
	servers, clients := d.servers, d.clients
	if len(servers) > mostServers {
		servers = append(servers[:mostServers-1], fmt.Sprintf("%d more", len(servers)-mostServers+1))
	}
	if d.Client != "" && !strings.Contains(d.Message, d.Client) {
		clients = []string{d.Client}
	}
	if clients == nil {
		return Join(servers)
	}
	return strings.TrimPrefix(Join(servers)+" in "+Join(clients), " in ")
}

var severityStyles = map[diag.Severity]Style{diag.Error: Red, diag.Warning: Yellow, diag.Note: Cyan}

func (p *Printer) diagnostic(d problem) {
	p.Write(severityStyles[d.Severity]+Bold, string(d.Severity))
	p.Write(Faint, " "+string(d.Code))
	column := len(d.Severity) + 1 + len(d.Code)
	part := func(style Style, text string) {
		column += 2 + len(text)
		if p.Terminal && column > p.Width {
			p.End()
			column = 2 + len(text)
		}
		p.Write(style, "  "+text)
	}
	if subject := d.subject(); subject != "" {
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
		p.Verbatim(Plain, d.Excerpt)
	}
	if d.Hint != "" {
		p.sentence(Faint, len("  next: "), "next: "+d.Hint)
	}
}

func (p *Printer) sentence(style Style, indent int, text string) {
	p.Write(Plain, "  ")
	p.flow(style, indent, text)
	p.End()
}
