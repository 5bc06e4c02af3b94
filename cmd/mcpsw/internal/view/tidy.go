package view

import (
	"strings"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/plan/tidy"
)

// TidyEdit prints an edit with its reason, and what it does to the manifest's text.
func (p *Printer) TidyEdit(edit tidy.Edit) {
	p.Line(Bold, "%s", edit.Summary)
	p.indented(Plain, 2, edit.Reason)
	for _, excerpt := range edit.Excerpts {
		for _, line := range diffTexts(excerpt.Before, excerpt.After) {
			if strings.TrimSpace(line.text) != "" {
				line.text = " " + credential.MaskLine(line.text)
				line.print(p)
			}
		}
	}
	p.End()
}

// MaxTidyHints is how many edits init names.
const MaxTidyHints = 20

// TidyHint says what tidy would do.
func (p *Printer) TidyHint(edits []tidy.Edit) {
	if len(edits) == 0 {
		return
	}
	p.End()
	p.Line(Plain, "`mcpsw tidy` would shorten it:")
	for _, edit := range edits[:min(len(edits), MaxTidyHints)] {
		p.Line(Plain, "  %s", edit.Summary)
	}
	if len(edits) > MaxTidyHints {
		p.Line(Plain, "  and more")
	}
}
