package atomicfile

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
)

// Content is a whole file to write.
type Content struct {
	Path string
	Data []byte
	// Private makes the file 0600, and any new directory 0700.
	Private bool
	// From, unless nil, is what the file held when Data was derived from it. The write is refused if that has changed.
	From []byte
	// New refuses to replace a file.
	New bool
}

// Write writes files that are not a client's, through symlinks: all of them or none.
// A file that holds its data already is left alone.
func Write(files ...Content) error {
	var writes, edits []*Replacement
	for _, c := range files {
		old, err := disk.Read(c.Path, disk.MaxJSONSize)
		if err != nil {
			return err
		}
		if err := c.check(old); err != nil {
			return err
		}
		if old.Exists && !c.Private && bytes.Equal(c.Data, old.Data) {
			continue
		}
		r := &Replacement{Path: c.Path, Old: old, Pieces: [][]byte{c.Data}}
		if c.Private {
			r.Access = Private
		}
		writes = append(writes, r)
		if c.From != nil || c.New {
			edits = append(edits, r)
		}
	}
	batch := NewBatch(rand.Uint32())
	if len(edits) == 0 {
		return batch.Replace(writes, nil)
	}
	// Locking the directory closes the gap between check and rename without leaving a file in it.
	// Where that cannot be done, as on Windows, the check stands alone.
	lock := flock.New(filepath.Dir(edits[0].Old.RealPath), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	return batch.Replace(writes, func() error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_, _ = lock.TryLockContext(ctx, 5*time.Millisecond)
		for _, r := range edits {
			if !r.Old.Current(r.Path) {
				return editedMeanwhile(r.Path)
			}
		}
		return nil
	})
}

func (c Content) check(old disk.Snapshot) error {
	switch {
	case c.New && old.Exists:
		return diag.Errorf(diag.ConfigIO, "the file exists already").In(c.Path).
			Next("move it away, or choose another name")
	case c.From == nil:
		return nil
	case !bytes.Equal(c.From, old.Data):
		return editedMeanwhile(c.Path)
	case old.HardLinked && !bytes.Equal(c.Data, old.Data):
		return diag.Errorf(diag.ConfigIO, "the file has another hard link, which would keep the old content").
			In(c.Path).Next("replace the hard link with a symlink, or with a copy")
	}
	return nil
}

func editedMeanwhile(path string) error {
	return diag.Errorf(diag.StalePlan, "the file changed while mcpsw was editing it, so nothing was written").In(path).
		Next("run the command again")
}
