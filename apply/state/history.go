package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/plan"
)

// The history's bounds. The latest apply is kept whatever its size.
const (
	maxHistory     = 100
	maxHistorySize = 64 << 20
)

// historyName has the apply's number and its start, by which one that is already there is recognised.
const historyName = "%d-%d.json"

type historyFile struct {
	number  int
	started int64
}

func (s *Store) historyPath(f historyFile) string {
	return filepath.Join(s.HistoryDir(), fmt.Sprintf(historyName, f.number, f.started))
}

// historyFiles lists the latest first.
func (s *Store) historyFiles() ([]historyFile, error) {
	entries, err := os.ReadDir(s.HistoryDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Errorf(diag.ConfigIO, "cannot read: %v", disk.Cause(err)).In(s.HistoryDir()).
			Next("check its permissions")
	}
	var files []historyFile
	for _, entry := range entries {
		var f historyFile
		_, err := fmt.Sscanf(entry.Name(), historyName, &f.number, &f.started)
		if err == nil && filepath.Base(s.historyPath(f)) == entry.Name() {
			files = append(files, f)
		}
	}
	slices.SortFunc(files, func(a, b historyFile) int { return b.number - a.number })
	return files, nil
}

func nextHistoryFile(files []historyFile, started time.Time) historyFile {
	next := historyFile{number: 1, started: started.UnixNano()}
	if len(files) > 0 {
		next.number = files[0].number + 1
	}
	return next
}

// History lists the numbers of the applies that are remembered, of all scopes, the latest first.
func (s *Store) History() ([]int, error) {
	files, err := s.historyFiles()
	numbers := make([]int, len(files))
	for i, f := range files {
		numbers[i] = f.number
	}
	return numbers, err
}

// HistoryEntry returns one apply of the history.
func (s *Store) HistoryEntry(number int) (plan.HistoryEntry, error) {
	files, err := s.historyFiles()
	if err != nil {
		return plan.HistoryEntry{}, err
	}
	for _, f := range files {
		if f.number != number {
			continue
		}
		j, err := s.readJournal(s.historyPath(f))
		if err != nil {
			return plan.HistoryEntry{}, err
		}
		if j != nil {
			j.Apply.Number = number
			return j.Apply, nil
		}
	}
	return plan.HistoryEntry{}, diag.Errorf(diag.Usage, "the history has no apply %d", number).
		Next("mcpsw history lists them")
}

// HistoryWrites returns the file that adds an apply to the history, or none if it is there already.
func (s *Store) HistoryWrites(apply plan.HistoryEntry) ([]*atomicfile.Replacement, error) {
	files, err := s.historyFiles()
	isThisApply := func(f historyFile) bool { return f.started == apply.Time.UnixNano() }
	if err != nil || slices.ContainsFunc(files, isThisApply) {
		return nil, err
	}
	write, err := s.journalWrite(s.historyPath(nextHistoryFile(files, apply.Time)), &Journal{Apply: apply})
	return []*atomicfile.Replacement{write}, err
}

// Archive moves the journal, which started at that time, into the history.
func (s *Store) Archive(started time.Time) error {
	files, err := s.historyFiles()
	if err != nil {
		return err
	}
	if len(files) == 0 {
		if err := atomicfile.MkdirAll(s.HistoryDir(), 0o700); err != nil {
			return err
		}
	}
	latest := nextHistoryFile(files, started)
	if err := atomicfile.Rename(s.journalPath(), s.historyPath(latest)); err != nil {
		return atomicfile.Unwritable(s.historyPath(latest), err)
	}
	s.prune(files)
	return nil
}

// prune drops the oldest of the earlier applies. What it cannot remove is left for the next time.
func (s *Store) prune(earlier []historyFile) {
	var size int64
	for i, f := range earlier {
		if info, err := os.Stat(s.historyPath(f)); err == nil {
			size += info.Size()
		}
		if i+1 >= maxHistory || size > maxHistorySize {
			_ = os.Remove(s.historyPath(f))
		}
	}
}
