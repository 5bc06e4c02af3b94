package plan

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

const keepOrForce = "keep it with `mcpsw import`, or overwrite it with `mcpsw apply --force`"

// flag marks a change as needing a person if there is any warning about it, and reports the warnings.
func (p *planner) flag(s *Step, part *part, warnings diag.List) {
	if exposesSecret(s, part.opened) {
		warnings = append(warnings,
			diag.Warningf(diag.LiteralSecret, "an inline secret would be written to a file inside a git work tree").
				Next("remove inline from the secret, or write it all the same with --force"))
	}
	hardLinked := part.opened.File.Content.HardLinked
	if len(warnings) == 0 && !hardLinked || slices.ContainsFunc(p.in.Ledger.Allowed, s.repeats) {
		return
	}
	if len(warnings) > 0 {
		s.Flag = warnings[0].Code
		place := part.opened.File.Place(s.Destination.At(s.Name))
		for _, warning := range warnings {
			part.report.add(warning.For(s.Client(), s.Server).At(place))
		}
	} else {
		s.Flag = hardLinkWarning.Code
	}
	if hardLinked && !part.warnedOfLink {
		part.warnedOfLink = true
		part.report.add(hardLinkWarning.For(s.Client(), "").In(s.File()))
	}
}

// A file is replaced, never rewritten in place, so that a crash cannot leave half of it.
var hardLinkWarning = diag.Diagnostic{
	Severity: diag.Warning,
	Code:     diag.ConfigIO,
	Message:  "the file has another hard link, which would keep the old content",
	Hint:     "replace the hard link with a symlink, or break it with --force",
}

// overwriteWarning explains the code that entry.overwrites gave.
func (p *planner) overwriteWarning(s *Step, e *entry, code diag.Code) diag.List {
	switch {
	case code == "":
		return nil
	case code == diag.Drift:
		const format = "the entry was edited outside mcpsw, and this %s would undo that"
		return diag.List{diag.Warningf(code, format, s.Action).
			Next(keepOrForce)}
	case e.holder != nil && p.in.Snapshot.Standings[e.holder.Manifest] == snapshot.Other:
		owner := p.in.Machine.Abbreviate(e.holder.Manifest)
		return diag.List{diag.Warningf(code, "the entry belongs to %s, which wants it otherwise", owner).
			Next("make the two manifests agree, or overwrite it with --force")}
	default:
		return diag.List{diag.Warningf(code, "an entry of this name is there already, and differs from the manifest").
			Next(keepOrForce)}
	}
}

// repeats reports whether the step is one that an interrupted apply had been allowed to take.
func (s *Step) repeats(allowed ledger.Allowed) bool {
	return allowed.Deletes == (s.Action == Delete) && allowed.Entry == s.Slot().Entry() &&
		allowed.Before.Equal(s.Before)
}

// exposesSecret reports whether the step writes, where git can see it, an inline value that the entry did not hold.
func exposesSecret(s *Step, opened snapshot.Opened) bool {
	if !opened.Writing.InGit {
		return false
	}
	before := slices.Collect(s.Before.Strings())
	return slices.ContainsFunc(s.Secrets, func(secret string) bool {
		return !slices.ContainsFunc(before, func(text string) bool { return strings.Contains(text, secret) })
	})
}
