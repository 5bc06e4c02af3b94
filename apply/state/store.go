// Package state keeps what mcpsw remembers between runs.
package state

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/observe"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/apply/stored"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/plan"
)

// How runs of mcpsw wait for each other. One may itself be waiting for a client's lock.
const (
	lockPoll    = 5 * time.Millisecond
	lockTimeout = 30 * time.Second
)

// Store is what mcpsw remembers about the user's scope, or about one project.
type Store struct {
	Machine host.Machine
	// Project is the project's directory, or "" in user scope.
	Project string

	dir string
	mu  sync.Mutex
	// last is the state as last read, or nil.
	last *State
}

// Open touches no file.
func Open(machine host.Machine, project string) *Store {
	return &Store{Machine: machine, Project: project, dir: machine.StateDir()}
}

// Token names the temporary files, and marks the locks, of all the runs that take turns at this state directory.
func (s *Store) Token() uint32 { return crc32.ChecksumIEEE([]byte(s.dir)) }

func (s *Store) codec() *stored.Codec { return &stored.Codec{Machine: s.Machine} }

func (s *Store) statePath() string  { return filepath.Join(s.dir, "state.json") }
func (s *Store) parkedPath() string { return filepath.Join(s.dir, "parked.json") }
func (s *Store) lockPath() string   { return filepath.Join(s.dir, "lock") }

// HistoryDir holds a file for each apply that can be rolled back.
func (s *Store) HistoryDir() string { return filepath.Join(s.dir, "history") }

// journalPath differs by scope, so that an apply settles only what belongs to its own.
func (s *Store) journalPath() string {
	if s.Project == "" {
		return filepath.Join(s.dir, "journal.json")
	}
	sum := sha256.Sum256([]byte(s.Machine.Abbreviate(s.Project)))
	return filepath.Join(s.dir, fmt.Sprintf("journal-%x.json", sum[:8]))
}

// Paths returns the files of the state that an apply writes which changes these servers.
func (s *Store) Paths(servers []string) []string {
	paths := []string{s.journalPath(), s.statePath(), s.parkedPath()}
	if s.Project == "" {
		return paths
	}
	for _, server := range slices.Compact(slices.Sorted(slices.Values(servers))) {
		paths = append(paths, s.serverPath(server))
	}
	return append(paths, s.markerPath())
}

// Load returns what is on record, as it will be once an interrupted apply is settled. It writes nothing.
func (s *Store) Load() (ledger.Ledger, error) {
	var interrupted *Journal
	if s.HasJournal() {
		// The apply may be alive. If it cannot be awaited, its journal still tells the truth so far.
		lock := flock.New(s.lockPath(), flock.SetFlag(os.O_RDONLY))
		defer lock.Close()
		ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
		defer cancel()
		_, _ = lock.TryRLockContext(ctx, lockPoll)
		var err error
		interrupted, err = s.ReadJournal()
		if err != nil {
			return ledger.Ledger{}, err
		}
	}
	st, err := s.Read()
	if err != nil {
		return ledger.Ledger{}, err
	}
	if interrupted == nil {
		return st.Ledger, nil
	}
	landed, unfinished := interrupted.Sort(s.Machine)
	l := st.After(Changes(landed)).Ledger
	l.Interrupted = true
	for _, step := range unfinished {
		allowed := ledger.Allowed{Entry: step.Slot.Entry(), Before: step.Before, Deletes: step.Action == plan.Delete}
		l.Allowed = append(l.Allowed, allowed)
	}
	return l, nil
}

// Applied reports whether a plan that vouches for the manifest with that real path was ever committed on this machine.
func (s *Store) Applied(manifest string) (bool, error) {
	st, err := s.Read()
	if err != nil {
		return false, err
	}
	return slices.Contains(st.applied, manifest) || slices.ContainsFunc(st.applied, func(recorded string) bool {
		return observe.StandingOf(recorded, st.Ledger.FoundAs[recorded], manifest) == snapshot.Ours
	}), nil
}

// AppliedManifests returns each path by which a manifest was applied on this machine. A path may come twice.
func (s *Store) AppliedManifests() ([]string, error) {
	st, err := s.Read()
	if err != nil {
		return nil, err
	}
	paths := slices.Clone(st.applied)
	for _, manifest := range st.applied {
		paths = append(paths, st.Ledger.FoundAs[manifest]...)
	}
	return paths, nil
}

// Lock waits until no other run is writing. Closing the result ends this run's turn.
func (s *Store) Lock(ctx context.Context) (*flock.Flock, error) {
	if err := atomicfile.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(s.lockPath())
	wait, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	_, err := lock.TryLockContext(wait, lockPoll)
	switch {
	case err == nil:
		atomicfile.GiveToDirectoryOwner(s.lockPath())
		return lock, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case wait.Err() != nil:
		return nil, diag.Errorf(diag.Locked, "another mcpsw has held this lock for %v", lockTimeout).In(s.lockPath()).
			Next("let it finish, then try again")
	default:
		return nil, atomicfile.Unwritable(s.lockPath(), err)
	}
}
