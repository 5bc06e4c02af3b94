package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Eject plans to rewrite entries so that they run without mcpsw, and to drop their records. It starts from the
// entries as they stand, so it makes none of the manifest's pending changes. values has what each entry Needs.
func Eject(in Input, dependents []*Dependent, values map[spec.Source]Revealed) *Plan {
	e := ejector{
		in:     in,
		values: values,
		plan:   &Plan{Manifest: in.Manifest.Identity, FoundAs: in.Snapshot.FoundAs, Project: in.Manifest.ProjectDir()},
	}
	e.checkSelection(dependents)
	e.checkFiles()
	for _, d := range dependents {
		e.eject(d)
	}
	return e.plan
}

type ejector struct {
	in     Input
	values map[spec.Source]Revealed
	plan   *Plan
}

func (e *ejector) checkSelection(dependents []*Dependent) {
	known := map[string]bool{}
	for _, server := range e.in.Manifest.Servers {
		known[server.ID] = true
	}
	for _, d := range dependents {
		known[d.ID] = true
	}
	for _, id := range e.in.Selection.Servers {
		if !known[id] {
			e.plan.Diagnostics = append(e.plan.Diagnostics, e.in.Manifest.NoSuchServer(id))
		}
	}
}

// checkFiles refuses to pass over a file that has entries on record and cannot be read.
func (e *ejector) checkFiles() {
	reported := map[*snapshot.File]bool{}
	for _, record := range e.in.Ledger.Maps() {
		file := e.in.Snapshot.Files[e.in.Snapshot.Places[record.MapKey()].Destination].File
		if file != nil && file.Err != nil && !reported[file] && e.in.Selection.HasClient(record.Client) {
			reported[file] = true
			e.plan.Diagnostics = append(e.plan.Diagnostics, UnusableFor(record.Client, file.Err)...)
		}
	}
}

func (e *ejector) eject(d *Dependent) {
	written := d.Needs(e.in.Machine)
	delivery := d.deliver(written, e.values)
	if obstacle := e.obstacle(d, written, delivery); obstacle.Cause != "" {
		warning := diag.Warningf(diag.NeedsMcpsw, "the entry still needs mcpsw: %s", obstacle.Cause)
		// Without a file, the warnings of all its clients are shown as one.
		warning = warning.For(d.readers[0].found.Destination.Target.Name, d.ID).Next("%s", obstacle.Remedy)
		e.plan.Diagnostics = append(e.plan.Diagnostics, warning)
		return
	}
	first := d.readers[0].found
	after, remarks := adapters.Merge(first.Entry, delivery.Entry, delivery.Fields)
	step := Step{
		Name:    first.Name,
		Server:  d.ID,
		Action:  Update,
		Before:  first.Entry.Value,
		After:   after,
		Route:   adapters.Native,
		Remarks: remarks,
		Secrets: slices.Concat(e.in.secretsOf(delivery), d.formerSecrets(after)),
	}
	// Only an entry that is as it was written holds nothing but the manifest's text.
	if d.isOnRecord() && len(d.readers[0].record.Edited(first.Entry)) == 0 {
		step.PublicStrings = slices.Collect(delivery.Entry.Value.Strings())
	}
	for _, ref := range written {
		step.Remarks = append(step.Remarks, "writes in the value of "+ref.String())
	}
	for _, warning := range e.concerns(d, written, &step) {
		step.Flag = cmp.Or(step.Flag, warning.Code)
		e.report(d, warning)
	}
	for _, r := range d.readers {
		step.Destination, step.Was = r.found.Destination, r.record
		e.plan.Steps = append(e.plan.Steps, step)
	}
}

// formerSecrets returns the strings that are on record as holding a secret, and what becomes of them: the value of an
// argument of mcpsw may now stand alone.
func (d *Dependent) formerSecrets(after tree.Value) []string {
	first := d.readers[0]
	var secrets []string
	for _, former := range first.record.SecretsIn(first.found.Entry.Value) {
		secrets = append(secrets, former)
		for text := range after.Strings() {
			if text != "" && strings.HasSuffix(argv.Unescape(former), text) {
				secrets = append(secrets, text)
			}
		}
	}
	return secrets
}

// obstacle is empty if the entry can be replaced by the delivery.
func (e *ejector) obstacle(d *Dependent, written []*spec.Ref, delivery adapters.Delivery) Obstacle {
	if d.holder != nil {
		owner := e.in.Machine.Abbreviate(d.holder.Manifest)
		return Obstacle{Cause: "it belongs to " + owner, Remedy: "run `mcpsw eject -f " + owner + "`"}
	}
	if d.Obstacle.Cause != "" {
		return d.Obstacle
	}
	for _, ref := range written {
		if err := e.values[ref.Source()].Err; err != nil {
			problem := diag.From(err)[0]
			return Obstacle{Cause: problem.Message, Remedy: cmp.Or(problem.Hint, "give it a value")}
		}
	}
	if runsAlone(delivery) {
		return Obstacle{}
	}
	if len(written) == 0 {
		// Name what the client lacks even with all values written in.
		delivery = d.deliver(d.Server.Refs(), nil)
	}
	return Obstacle{
		Cause:  cmp.Or(delivery.Reason, d.readers[0].found.Destination.Target.Name+" cannot name its open folder"),
		Remedy: "keep mcpsw for it, or change the server so that the client can run it, and apply that",
	}
}

// concerns are the warnings that flag the change.
func (e *ejector) concerns(d *Dependent, written []*spec.Ref, step *Step) diag.List {
	var warnings diag.List
	warn := func(code diag.Code, message string) {
		warnings = append(warnings, diag.Warningf(code, "%s", message).Next("do it all the same with --force"))
	}
	writes := func(kind spec.RefKind) bool {
		return slices.ContainsFunc(written, func(ref *spec.Ref) bool { return ref.Kind == kind })
	}
	opened := e.in.Snapshot.Files[d.readers[0].found.Destination]
	if !d.isOnRecord() {
		warn(diag.Unmanaged, "the entry needs mcpsw, but no manifest manages it")
	}
	if exposesSecret(step, opened) {
		warn(diag.LiteralSecret, "a secret would be written to a file inside a git work tree")
	}
	if writes(spec.FromCommand) {
		warn(diag.LiteralSecret, "a secret that comes from a command would be written to the file, and never renewed")
	}
	if writes(spec.Directory) {
		warn(diag.MachinePath, "a path of this machine would be written to the project's file")
	}
	if d.losesWorkspace {
		warn(diag.UnsupportedField, "the open folder would be named by . or by the client's own variable, "+
			"and the server may need its full path")
	}
	if opened.File.Content.HardLinked {
		warnings = append(warnings, hardLinkWarning)
	}
	return warnings
}

func (e *ejector) report(d *Dependent, problem diag.Diagnostic) {
	problem = problem.For(d.readers[0].found.Destination.Target.Name, d.ID)
	e.plan.Diagnostics = append(e.plan.Diagnostics, problem.In(d.readers[0].found.Destination.File.Path))
}
