package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/doctor"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

// examineFlags are shared by the commands that start servers to look at them.
type examineFlags struct {
	IDs []string `arg:"" optional:"" name:"id" help:"Only these servers, even if they are off or unmanaged."`
	manifestFlags
	selectionFlags
	Yes     bool          `short:"y" aliases:"auto-approve" help:"Also run what was not applied here, unasked."`
	Timeout time.Duration `placeholder:"DURATION" help:"Time for each server. Default: startup_timeout, or 30s."`
}

type doctorCmd struct{ examineFlags }

func (*doctorCmd) Help() string {
	return `It starts or connects to each server as its clients would, and lists its tools. It calls no tool.

Example:

	mcpsw doctor github`
}

type doctorResult struct {
	Servers []doctor.Report `json:"servers"`
}

func (c *doctorCmd) Run(s *session) error {
	s.Result(doctorResult{Servers: []doctor.Report{}})
	reports, problems, err := c.examine(s)
	if err != nil {
		return err
	}
	s.Result(doctorResult{Servers: reports})
	s.Out.Health(reports)
	return s.Report(problems...)
}

// examine tries the selected servers, once the person has agreed to those that need it.
func (f *examineFlags) examine(s *session) ([]doctor.Report, diag.List, error) {
	if f.Timeout < 0 {
		return nil, nil, diag.Errorf(diag.Usage, "--timeout is negative").Next("write, for example, --timeout 1m")
	}
	w, err := workspace.Open(s.options(f.manifestFlags))
	if err != nil {
		return nil, nil, err
	}
	selection := f.selection()
	selection.Servers = slices.Concat(f.IDs, f.Server)
	checkup, err := w.Checkup(selection)
	if err != nil {
		return nil, nil, err
	}
	if err := f.obtainConsent(s, w, checkup); err != nil {
		return nil, nil, err
	}
	ctx, stop := interruptible()
	defer stop()
	checkup.Options.Timeout = f.Timeout
	checkup.Options.Version = currentVersion()
	checkup.Options.Progress = s.showProgress
	reports := doctor.Examine(ctx, checkup.Subjects, checkup.Options)
	if ctx.Err() != nil {
		return nil, nil, diag.Errorf(diag.Interrupted, "interrupted; the servers that were started have been stopped")
	}
	problems := checkup.Diagnostics
	for _, report := range reports {
		problems = append(problems, report.Diagnostics...)
	}
	return reports, problems, nil
}

// obtainConsent shows what the person has not vouched for, and asks before it is run. With nobody to ask, a manifest
// that may be a stranger's stops the command, and an entry that is not the manifest's is left untried.
func (f *examineFlags) obtainConsent(s *session, w *workspace.Workspace, checkup *workspace.Checkup) error {
	needingConsent := checkup.NeedingConsent()
	if f.Yes || len(needingConsent) == 0 {
		return nil
	}
	isDeclared := func(subject *doctor.Subject) bool { return subject.Origin == doctor.Declared }
	isNew := slices.ContainsFunc(needingConsent, isDeclared)
	switch {
	case isNew:
		return s.trustManifest(w, needingConsent)
	case !s.Interactive():
		checkup.LeaveUntried(needingConsent)
		return nil
	}
	s.Msg.Line(view.Plain, "These entries are not the manifest's. This would run or contact:")
	s.Msg.Exposure(needingConsent, w.Manifest.Private)
	return s.Confirm("Go on?")
}

// trustManifest asks before the servers of a manifest that was never applied here are run or contacted.
func (s *session) trustManifest(w *workspace.Workspace, servers []*doctor.Subject) error {
	if !s.Interactive() {
		const message = "this manifest was never applied here, and this would run its commands and send its secrets"
		return diag.Errorf(diag.Usage, message).In(w.Manifest.Path).Next("read it, then pass --yes")
	}
	s.Msg.Line(view.Plain, "%s was never applied here. This would run or contact:", s.Msg.Path(w.Manifest.Path))
	s.Msg.Exposure(servers, w.Manifest.Private)
	return s.Confirm("Go on?")
}

// showProgress keeps one line up to date on a terminal, and clears it at the end.
func (s *session) showProgress(done, total int, trying []string) {
	line := ""
	if done < total {
		line = fmt.Sprintf("%d/%d  %s", done, total, strings.Join(trying, ", "))
	}
	s.Status(line)
}
