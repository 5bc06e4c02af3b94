package apply

import (
	"errors"
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/observe"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/tree"
	"github.com/mcpsw/mcpsw/plan"
)

// edit is the change to one file, however many clients' paths lead to it.
type edit struct {
	// file is the first of names, which are the file as each of those clients knows it.
	file    adapters.File
	names   []adapters.File
	opened  snapshot.Opened
	project string
	steps   []*plan.Step

	// due are the steps that the file still needs.
	due []*plan.Step
	// writes carry them out: the client's backup, if need be, then the file.
	writes  []*atomicfile.Replacement
	refusal error
}

// addName reports whether the name is new.
func (e *edit) addName(file adapters.File) bool {
	isSame := func(known adapters.File) bool {
		return known.Path == file.Path && known.Format == file.Format && known.Lock == file.Lock
	}
	if slices.ContainsFunc(e.names, isSame) {
		return false
	}
	e.names = append(e.names, file)
	return true
}

// splice works out the new content from what was found.
func (e *edit) splice() error {
	e.due, e.writes = nil, nil
	edits, err := e.dueEdits()
	if err != nil || len(edits) == 0 {
		return err
	}
	found := e.opened.File
	pieces, err := found.Doc.Edit(append(e.seeds(), edits...))
	if err != nil {
		return snapshot.Invalid(found.Path, err)
	}
	access := atomicfile.Guarded
	if slices.ContainsFunc(e.due, func(s *plan.Step) bool { return len(s.Secrets) > 0 && s.After.Exists() }) {
		access = atomicfile.Private
	}
	replace := func(path string, old disk.Snapshot) {
		e.writes = append(e.writes, &atomicfile.Replacement{Path: path, Old: old, Pieces: pieces, Access: access})
	}
	if e.opened.BackupAtRisk(pieces) {
		replace(e.file.Backup, e.opened.Writing.Backup)
	}
	replace(found.Path, found.Content)
	return nil
}

// dueEdits fills in due, and returns one edit for each entry that those steps change.
func (e *edit) dueEdits() ([]document.Edit, error) {
	var edits []document.Edit
	var errs []error
	firstAt := make(map[string]*plan.Step, len(e.steps))
	for _, s := range e.steps {
		progress, err := Locate(s, e.opened.File, s.Before.Equal, s.After.Equal)
		errs = append(errs, err)
		if progress != Due {
			continue
		}
		e.due = append(e.due, s)
		at := s.Destination.At(s.Name)
		first := firstAt[ledger.Join(at)]
		switch {
		case first == nil:
			firstAt[ledger.Join(at)] = s
			edits = append(edits, document.Edit{Path: at, From: s.From, Value: s.After})
		case !first.After.Equal(s.After) || first.From != s.From:
			errs = append(errs, disagreement(first, s, "different entries for "+s.Server))
		}
	}
	return edits, errors.Join(errs...)
}

// seeds are the keys that a file gets with its first servers, if it has no settings yet.
func (e *edit) seeds() []document.Edit {
	if !e.file.Seed.Exists() {
		return nil
	}
	found, _ := e.opened.File.Doc.Get() // A file that cannot be read as a whole has settings.
	isSetting := func(member tree.Member) bool { return member.Key != "$schema" }
	if !e.opened.File.Blank && (found.Kind != tree.Map || slices.ContainsFunc(found.Members, isSetting)) {
		return nil
	}
	var edits []document.Edit
	for _, member := range e.file.Seed.Members {
		written := slices.ContainsFunc(e.steps, func(s *plan.Step) bool { return s.Destination.Map[0] == member.Key })
		if !written && !found.Get(member.Key).Exists() {
			edits = append(edits, document.Edit{Path: adapters.Key{member.Key}, Value: member.Value})
		}
	}
	return edits
}

// maxRetries bounds the chase after a client that keeps writing without a lock.
const maxRetries = 20

// refresh stages again until what is staged was spliced into what the file holds now.
func (e *edit) refresh(batch *atomicfile.Batch) error {
	for try := 0; !e.opened.File.Content.Current(e.file.Path); try++ {
		if try == maxRetries {
			return diag.Errorf(diag.Locked, "another program keeps rewriting the file").In(e.file.Path).
				Next("try again, or quit the client first")
		}
		if err := e.readAgain(); err != nil {
			return err
		}
		if err := e.splice(); err != nil {
			return err
		}
		if err := batch.Stage(e.writes...); err != nil {
			return err
		}
	}
	return nil
}

func (e *edit) readAgain() error {
	file := observe.ReadAgain(e.file, !e.opened.File.Blank)
	if file.Err != nil {
		return file.Err
	}
	e.opened = snapshot.Opened{File: file, Writing: observe.Writing(e.file, file.Content, e.project)}
	return e.opened.Writing.Refusal
}
