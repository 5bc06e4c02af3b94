package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/doctor"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/plan/mask"
)

// Health prints a line for each of doctor's reports, and their sum.
func (p *Printer) Health(reports []doctor.Report) {
	width := 0
	count := map[doctor.Status]int{}
	for _, r := range reports {
		width = max(width, len(r.Server))
		count[r.Status]++
	}
	forms := formsPerServer(reports)
	for _, r := range reports {
		p.Write(styleOfHealth(r.Status), fit(string(r.Status), len("skipped")+2))
		p.Write(Bold, fit(r.Server, width+2))
		p.outcome(r)
		p.flow(Faint, len("skipped")+2+width+2, p.clientRemarks(r, forms[r.Server] > 1))
		p.End()
		p.stderr(r)
	}
	p.Line(Bold, "%d ok, %d failed, %d skipped.", count[doctor.OK], count[doctor.Failed], count[doctor.Skipped])
	if totals := doctor.Totals(reports); len(totals) > 0 {
		const format = "Their tools take up to %d tokens, in %s; `mcpsw tools` lists them."
		p.Line(Plain, format, totals[0].Tokens, totals[0].Client)
	}
	p.pending(reports)
}

func formsPerServer(reports []doctor.Report) map[string]int {
	forms := map[string]int{}
	for _, r := range reports {
		forms[r.Server]++
	}
	return forms
}

func styleOfHealth(status doctor.Status) Style {
	switch status {
	case doctor.OK:
		return Green
	case doctor.Failed:
		return Red + Bold
	default:
		return Faint
	}
}

func (p *Printer) outcome(r doctor.Report) {
	switch r.Status {
	case doctor.OK:
		p.Write(Plain, cost(r.Tools, r.Tokens), fmt.Sprintf(", started in %d ms", r.StartupMS))
		if r.Hidden > 0 {
			p.Write(Faint, fmt.Sprintf(", %d hidden", r.Hidden))
		}
	case doctor.Failed:
		p.Write(Plain, strings.ReplaceAll(string(r.Cause), "_", " "))
	default:
		p.Write(Faint, r.Message)
	}
}

func (p *Printer) stderr(r doctor.Report) {
	for _, line := range r.Stderr {
		p.Verbatim(Faint, "         | ", line)
	}
}

// clientRemarks says which clients a report is about, unless that is all of the server's and there is no more to say.
func (p *Printer) clientRemarks(r doctor.Report, isOneOfSeveral bool) string {
	var remarks []string
	switch {
	case r.Origin == doctor.Drifted:
		remarks = append(remarks, "as edited in "+Join(r.Clients))
	case r.Origin == doctor.Unmanaged:
		remarks = append(remarks, "unmanaged, in "+Join(r.Clients))
	case isOneOfSeveral:
		remarks = append(remarks, "in "+Join(r.Clients))
	}
	if r.Directory != "" {
		remarks = append(remarks, "for "+p.Path(r.Directory))
	}
	if len(r.Blocked) > 0 {
		remarks = append(remarks, "blocked in "+Join(r.Blocked))
	}
	if len(r.NeedsLogin) > 0 {
		remarks = append(remarks, "`mcpsw login` for "+Join(r.NeedsLogin))
	}
	if len(r.OwnSignIn) > 0 && r.Status != doctor.Skipped {
		remarks = append(remarks, "own sign-in in "+Join(r.OwnSignIn))
	}
	if len(remarks) == 0 {
		return ""
	}
	return " (" + strings.Join(remarks, "; ") + ")"
}

// pending names the servers that were tried as the manifest has them, and as their clients do not yet.
func (p *Printer) pending(reports []doctor.Report) {
	var ids []string
	for _, r := range reports {
		if r.Status != doctor.Skipped && len(r.Pending) > 0 {
			ids = lists.AppendNew(ids, r.Server)
		}
	}
	if len(ids) > 0 {
		p.Line(Yellow, "Not in the clients like this until `mcpsw apply`: %s.", Join(ids))
	}
}

// Exposure prints all that trying the subjects would run, read or contact.
func (p *Printer) Exposure(subjects []*doctor.Subject, private []string) {
	shown := map[string]bool{}
	for _, subject := range subjects {
		label := subject.ID
		masker := mask.ForManifest(private)
		if subject.Origin != doctor.Declared {
			label += " in " + Join(subject.ClientNames())
			masker = mask.ForEntry(slices.Concat(subject.Secrets, private))
		}
		for _, line := range masker.Exposure(subject.Server) {
			line = label + ": " + line
			if !shown[line] {
				p.Verbatim(Plain, "  ", line)
			}
			shown[line] = true
		}
	}
}
