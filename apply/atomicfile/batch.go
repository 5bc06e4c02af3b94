// Package atomicfile replaces several files so that all change or none does.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/parallel"
)

// Access says who may read a file that is written.
type Access uint8

// The kinds of access.
const (
	// Ordinary keeps the file's mode, and leaves a new one to the umask.
	Ordinary Access = iota
	// Guarded keeps the file's mode, and makes a new one 0600.
	Guarded
	// Private makes the file 0600.
	Private
)

// Replacement is new content for one file.
type Replacement struct {
	// Path is the name for messages; Old.RealPath is what is replaced.
	Path   string
	Old    disk.Snapshot
	Pieces [][]byte
	Access Access
	// Deletes removes the file instead.
	Deletes bool

	// oldMode is known once the replacement is written.
	oldMode fs.FileMode
	// unsynced is the temporary file, between Write and Flush.
	unsynced *os.File
}

// Batch replaces files in three moves: Stage each, Land each, then Sync. Undo takes back whatever was done.
// Staging is safe for concurrent use.
type Batch struct {
	token uint32

	mu          sync.Mutex
	createdDirs []string
	// temporaries has the open file for each that this batch wrote.
	temporaries map[string]*os.File
	landed      []*Replacement
}

// NewBatch returns a batch whose temporary files are named after the token.
func NewBatch(token uint32) *Batch { return &Batch{token: token, temporaries: map[string]*os.File{}} }

func (b *Batch) temporary(realPath string) string {
	dir, name := filepath.Split(realPath)
	return filepath.Join(dir, fmt.Sprintf(".%s.mcpsw-%08x.tmp", name, b.token))
}

// Replace does the whole job for files that need no lock. check, unless nil, runs just before the first rename.
func (b *Batch) Replace(files []*Replacement, check func() error) error {
	err := b.Stage(files...)
	if err == nil && check != nil {
		err = check()
	}
	if err == nil {
		err = b.Land(files...)
	}
	if err == nil {
		err = b.Sync()
	}
	if err != nil {
		err = errors.Join(err, b.Undo())
		b.RemoveCreatedDirs()
	}
	return err
}

// Stage is Write, then Flush.
func (b *Batch) Stage(files ...*Replacement) error {
	if err := b.Write(files...); err != nil {
		return err
	}
	return b.Flush(files...)
}

// Write puts each new content beside its file, with that file's mode and owner.
func (b *Batch) Write(files ...*Replacement) error {
	return errors.Join(parallel.Map(files, b.write)...)
}

// Flush syncs what Write wrote. Files that were all written before the first is synced share the disk's work.
func (b *Batch) Flush(files ...*Replacement) error {
	return parallel.Try(files, func(r *Replacement) error {
		if r.Deletes {
			return nil
		}
		return Unwritable(r.Path, syncAndClose(r.unsynced))
	})
}

func (b *Batch) write(r *Replacement) error {
	realPath := r.Old.RealPath
	mode, dirMode := fs.FileMode(0o600), fs.FileMode(0o700)
	if r.Access == Ordinary {
		mode, dirMode = 0o666, 0o777
	}
	old, err := os.Stat(realPath)
	if errors.Is(err, fs.ErrNotExist) && !r.Deletes {
		if err := b.makeDirs(filepath.Dir(realPath), dirMode); err != nil {
			return Unwritable(r.Path, err)
		}
		r.unsynced, err = b.writeTemporary(realPath, r.Pieces, mode, nil)
		return Unwritable(r.Path, err)
	}
	if err != nil {
		return Unwritable(r.Path, err)
	}
	if err := disk.CheckReplaceable(r.Path, realPath); err != nil {
		return err
	}
	r.oldMode = old.Mode()
	if r.Deletes {
		return nil
	}
	if r.Access != Private {
		mode = r.oldMode
	}
	r.unsynced, err = b.writeTemporary(realPath, r.Pieces, mode, old)
	return Unwritable(r.Path, err)
}

// makeDirs takes turns, since a file that is made before its new directory has its owner would stay root's.
func (b *Batch) makeDirs(dir string, mode fs.FileMode) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	created, err := makeDirs(dir, mode)
	b.createdDirs = append(b.createdDirs, created...)
	return err
}

func (b *Batch) writeTemporary(realPath string, pieces [][]byte, mode fs.FileMode, old fs.FileInfo) (*os.File, error) {
	temporary := b.temporary(realPath)
	f, err := writeCopy(temporary, realPath, pieces, mode, old)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.temporaries[temporary] = f
	return f, err
}

// Land puts staged files in their places.
func (b *Batch) Land(files ...*Replacement) error {
	for _, r := range files {
		if err := b.land(r); err != nil {
			return Unwritable(r.Path, err)
		}
		b.landed = append(b.landed, r)
	}
	return nil
}

func (b *Batch) land(r *Replacement) error {
	if r.Deletes {
		return os.Remove(r.Old.RealPath)
	}
	temporary := b.temporary(r.Old.RealPath)
	if err := Rename(temporary, r.Old.RealPath); err != nil {
		return err
	}
	delete(b.temporaries, temporary)
	return nil
}

// Sync makes the renames and the new directories durable.
func (b *Batch) Sync() error {
	names := slices.Clone(b.createdDirs)
	for _, r := range b.landed {
		names = append(names, r.Old.RealPath)
	}
	seen := map[string]bool{}
	onePerDir := slices.DeleteFunc(names, func(name string) bool {
		dir := filepath.Dir(name)
		repeated := seen[dir]
		seen[dir] = true
		return repeated
	})
	return parallel.Try(onePerDir, func(name string) error { return Unwritable(name, syncDir(filepath.Dir(name))) })
}

// Tidy removes what was staged and did not land.
func (b *Batch) Tidy() error {
	var errs []error
	for temporary, f := range b.temporaries {
		_ = f.Close() // Windows removes no open file. Most are closed already.
		errs = append(errs, Remove(temporary))
	}
	clear(b.temporaries)
	return errors.Join(errs...)
}

// Sweep removes what a killed batch with the same token staged for these files.
func (b *Batch) Sweep(paths ...string) error {
	for _, path := range paths {
		b.temporaries[b.temporary(disk.RealPath(path))] = nil
	}
	return b.Tidy()
}

// Undo puts back the files that landed, and removes the rest.
func (b *Batch) Undo() error {
	errs := []error{b.Tidy()} // first, to make room on a full disk
	for _, r := range slices.Backward(b.landed) {
		if err := b.restore(r); err != nil {
			problem := diag.Errorf(diag.ConfigIO, "cannot be put back, and keeps its new content: %v", disk.Cause(err))
			errs = append(errs, problem.In(r.Path).Next("run the command again to finish the job"))
		}
	}
	b.landed = nil
	errs = append(errs, b.Tidy())
	return errors.Join(errs...)
}

func (b *Batch) restore(r *Replacement) error {
	realPath := r.Old.RealPath
	asLeft := disk.FileEquals(realPath, r.Pieces...) || r.Deletes && disk.Missing(realPath)
	if !asLeft {
		return errors.New("another program has written it since")
	}
	if !r.Old.Exists {
		return os.Remove(realPath)
	}
	info, err := os.Stat(realPath)
	if err != nil && !r.Deletes {
		return err
	}
	f, err := b.writeTemporary(realPath, [][]byte{r.Old.Data}, r.oldMode, info)
	if err != nil {
		return err
	}
	if err := syncAndClose(f); err != nil {
		return err
	}
	return Rename(b.temporary(realPath), realPath)
}

// RemoveCreatedDirs removes the directories that staging made, unless something has moved in.
func (b *Batch) RemoveCreatedDirs() {
	slices.Sort(b.createdDirs) // parents before their children
	for _, dir := range slices.Backward(b.createdDirs) {
		_ = os.Remove(dir)
	}
}
