package state

import (
	"os"
	"path/filepath"

	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/apply/stored"
	"github.com/mcpsw/mcpsw/manifest/disk"
)

// stagingFile is staging.json. It names the files of which an apply makes temporary copies, so that those can be
// removed after a kill. The journal does that too, but is itself written and synced at the same time as the copies.
type stagingFile struct {
	stored.Header
	Files []string `json:"files"`
}

func (s *Store) stagingPath() string { return filepath.Join(s.dir, "staging.json") }

// IsStaging reports whether an apply is making temporary files, or was killed at that.
func (s *Store) IsStaging() bool { return disk.Exists(s.stagingPath()) }

// BeginStaging must precede an apply's first temporary file. It waits for no sync.
func (s *Store) BeginStaging(paths []string) error {
	file := stagingFile{Header: stored.Current, Files: convert(paths, s.codec().StorePath)}
	err := os.WriteFile(s.stagingPath(), stored.Encode(file), 0o600)
	atomicfile.GiveToDirectoryOwner(s.stagingPath())
	return atomicfile.Unwritable(s.stagingPath(), err)
}

// EndStaging follows once the temporary files are gone, or the journal is there to tell of them.
func (s *Store) EndStaging() error { return atomicfile.Remove(s.stagingPath()) }

// SweepStaging removes what an apply left that was killed between BeginStaging and EndStaging.
func (s *Store) SweepStaging() error {
	if !s.IsStaging() {
		return nil
	}
	var file stagingFile
	// A list that a kill has cut short was followed by no temporary file.
	_, _ = stored.Load(s.stagingPath(), &file)
	paths := convert(file.Files, s.codec().LoadPath)
	if err := atomicfile.NewBatch(s.Token()).Sweep(paths...); err != nil {
		return err
	}
	return s.EndStaging()
}
