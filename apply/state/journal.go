package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/mcpsw/mcpsw/adapters/observe"
	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/apply/stored"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/plan"
)

// Journal is written before an apply changes any file, and moves into the history when it has ended.
type Journal struct {
	Apply plan.HistoryEntry
	// Inherited are the steps that an earlier, interrupted apply left undone.
	Inherited []plan.AppliedStep
}

// journalFile is journal.json, and each file of the history.
type journalFile struct {
	stored.Header
	Time      time.Time      `json:"time"`
	Manifest  string         `json:"manifest"`
	Project   string         `json:"project,omitempty"`
	Undoes    int            `json:"undoes,omitempty"`
	Maps      []stored.Steps `json:"maps"`
	Inherited []stored.Steps `json:"inherited,omitempty"`
}

// Sort divides an interrupted apply's steps by what the clients' files hold now.
func (j *Journal) Sort(machine host.Machine) (landed, unfinished []plan.AppliedStep) {
	observer := observe.New(machine)
	layout := observer.ResolveSlots(plan.Slots(j.Apply.Steps), j.Apply.Project)
	for _, step := range j.Apply.Steps {
		if step.Action == plan.Keep {
			landed = append(landed, step)
			continue
		}
		hasLanded, known := false, false
		if d := layout.Places[step.Slot.MapKey()].Destination; d != nil {
			found, err := observer.File(d.File, step.Before.Exists()).Entry(d.Map, step.Slot.Name)
			known = err == nil
			hasLanded = known && step.Landed(found)
		}
		// Of a file that cannot be read, assume what loses no ownership.
		if hasLanded || !known && step.Ledger.Now != nil {
			landed = append(landed, step)
		}
		if !hasLanded {
			unfinished = append(unfinished, step)
		}
	}
	return landed, append(unfinished, j.Inherited...)
}

// HasJournal reports whether an apply of this scope is under way, or was interrupted.
func (s *Store) HasJournal() bool {
	_, err := os.Lstat(s.journalPath())
	return !errors.Is(err, fs.ErrNotExist)
}

// ReadJournal returns nil if there is none.
func (s *Store) ReadJournal() (*Journal, error) { return s.readJournal(s.journalPath()) }

// JournalPaths returns the journals of all scopes.
func (s *Store) JournalPaths() []string {
	names, _ := fs.Glob(os.DirFS(s.dir), "journal*.json") // the pattern is sound
	return convert(names, func(name string) string { return filepath.Join(s.dir, name) })
}

// OpenScopeOf returns the store of the scope that a journal belongs to, or nil if the journal has gone.
func (s *Store) OpenScopeOf(journalPath string) (*Store, error) {
	j, err := s.readJournal(journalPath)
	if j == nil || err != nil {
		return nil, err
	}
	return Open(s.Machine, j.Apply.Project), nil
}

func (s *Store) readJournal(path string) (*Journal, error) {
	var file journalFile
	content, err := stored.Load(path, &file)
	if err != nil || !content.Exists {
		return nil, err
	}
	codec := s.codec()
	j := &Journal{
		Apply: plan.HistoryEntry{
			Time:     file.Time,
			Manifest: codec.LoadPath(file.Manifest),
			Project:  codec.LoadOptionalPath(file.Project),
			Undoes:   file.Undoes,
			Steps:    codec.LoadSteps(file.Maps),
		},
		Inherited: codec.LoadSteps(file.Inherited),
	}
	return j, stored.Damaged(path, codec.Err)
}

// JournalWrite returns the file that replaces the journal.
func (s *Store) JournalWrite(j *Journal) (*atomicfile.Replacement, error) {
	return s.journalWrite(s.journalPath(), j)
}

// RemoveJournal removes the journal, and what a killed run left of the next one.
func (s *Store) RemoveJournal() error {
	return errors.Join(atomicfile.NewBatch(s.Token()).Sweep(s.journalPath()), atomicfile.Remove(s.journalPath()))
}

func (s *Store) journalWrite(path string, j *Journal) (*atomicfile.Replacement, error) {
	codec := s.codec()
	data := stored.Encode(journalFile{
		Header:    stored.Current,
		Time:      j.Apply.Time,
		Manifest:  codec.StorePath(j.Apply.Manifest),
		Project:   codec.StorePath(j.Apply.Project),
		Undoes:    j.Apply.Undoes,
		Maps:      codec.StoreSteps(j.Apply.Manifest, j.Apply.Steps),
		Inherited: codec.StoreSteps(j.Apply.Manifest, j.Inherited),
	})
	old, err := disk.Read(path, disk.MaxJSONSize)
	return &atomicfile.Replacement{Path: path, Old: old, Pieces: [][]byte{data}, Access: atomicfile.Private}, err
}
