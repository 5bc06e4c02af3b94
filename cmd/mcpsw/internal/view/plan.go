package view

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/parallel"
	"github.com/mcpsw/mcpsw/plan"
)

// changedFile is a file with the steps that change it, and its diff once that is rendered.
type changedFile struct {
	path  string
	steps []*plan.Step
	diff  bytes.Buffer
}

func changedFiles(p *plan.Plan) []*changedFile {
	var files []*changedFile
	byPath := map[string]*changedFile{}
	for step := range p.Changing() {
		file := byPath[step.File()]
		if file == nil {
			file = &changedFile{path: step.File()}
			byPath[step.File()] = file
			files = append(files, file)
		}
		file.steps = append(file.steps, step)
	}
	return files
}

// diffs prints a unified diff for each file that changes, with a hunk for each entry.
func (p *Printer) diffs(pl *plan.Plan, backups map[string]string, detail Detail) {
	files := changedFiles(pl)
	parallel.Compute(files, func(file *changedFile) {
		part := p.into(&file.diff)
		part.fileDiff(file, backups[file.path], detail)
		_ = part.flush() // A buffer takes everything.
	})
	for _, file := range files {
		p.w.Write(file.diff.Bytes())
	}
}

func (p *Printer) fileDiff(file *changedFile, backup string, detail Detail) {
	p.Verbatim(Bold, "--- ", p.Path(file.path))
	p.Verbatim(Bold, "+++ ", p.Path(file.path), "  (", strings.Join(clientsOf(file.steps), ", "), ")")
	if backup != "" {
		p.Line(Yellow, "# %s", p.backupNotice(backup))
	}
	// Clients that share a file each have a step for the same entry.
	shown := make(map[ledger.EntryKey]bool, len(file.steps))
	for _, step := range file.steps {
		if entry := step.Slot().Entry(); !shown[entry] {
			shown[entry] = true
			p.hunk(step, detail)
		}
	}
	p.End()
}

func (p *Printer) backupNotice(backup string) string {
	return p.Path(backup) + " is replaced too, or the client would restore what is removed"
}

func (p *Printer) hunk(step *plan.Step, detail Detail) {
	p.Write(Cyan, "@@ ", string(step.Action), " ", step.Server, " @@")
	if step.Flag != "" {
		p.Write(Yellow+Bold, " ", string(step.Flag))
	}
	var remarks []string
	if directory := step.Destination.Directory; directory != "" {
		remarks = append(remarks, "only in "+p.Path(directory))
	}
	if step.Reason != "" {
		remarks = append(remarks, fmt.Sprintf("through mcpsw %s, as %s", step.Route, step.Reason))
	}
	if step.From != "" {
		remarks = append(remarks, "renamed from "+step.From)
	}
	remarks = append(remarks, step.Remarks...)
	if len(remarks) > 0 {
		p.Write(Faint, " ", strings.Join(remarks, "; "))
	}
	p.End()
	for _, line := range diff(step, detail) {
		line.print(p)
	}
}

// clientsOf names the clients of some steps, each once.
func clientsOf(steps []*plan.Step) []string {
	var clients []string
	for _, step := range steps {
		clients = lists.AppendNew(clients, step.Client())
	}
	return clients
}
