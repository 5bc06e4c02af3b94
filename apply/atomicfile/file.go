package atomicfile

import (
	"bufio"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
)

// writeCopy writes the file that is to take the place of realPath, and leaves it open to be synced. old describes the
// file at realPath, and is nil if there is none yet; only then does the umask apply to mode.
func writeCopy(path, realPath string, pieces [][]byte, mode fs.FileMode, old fs.FileInfo) (*os.File, error) {
	firstMode := mode
	if old != nil {
		firstMode = 0o600
	}
	f, err := createAnew(path, firstMode)
	if err != nil {
		return nil, err
	}
	w := bufio.NewWriter(f)
	for _, piece := range pieces {
		w.Write(piece)
	}
	err = w.Flush()
	if old == nil {
		GiveToDirectoryOwner(path)
	} else if err == nil {
		err = inherit(f, realPath, old, mode)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	startWriteback(f)
	return f, nil
}

func syncAndClose(f *os.File) error { return errors.Join(f.Sync(), f.Close()) }

// createAnew never writes through what a killed run, or anyone else, left at the path.
func createAnew(path string, mode fs.FileMode) (*os.File, error) {
	const exclusive = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	f, err := os.OpenFile(path, exclusive, mode)
	if !errors.Is(err, fs.ErrExist) {
		return f, err
	}
	if err := os.Remove(path); err != nil {
		return nil, err
	}
	return os.OpenFile(path, exclusive, mode)
}

// MkdirAll is os.MkdirAll with GiveToDirectoryOwner for each new directory. Its error is a diagnostic.
func MkdirAll(dir string, mode fs.FileMode) error {
	realDir, err := disk.Resolve(dir)
	if err != nil {
		return err
	}
	_, err = makeDirs(realDir, mode)
	return Unwritable(dir, err)
}

// makeDirs returns the directories that it made, parents first.
func makeDirs(dir string, mode fs.FileMode) (created []string, err error) {
	var missing []string
	for dir != filepath.Dir(dir) && disk.Missing(dir) {
		missing = append(missing, dir)
		dir = filepath.Dir(dir)
	}
	for _, dir := range slices.Backward(missing) {
		err := os.Mkdir(dir, mode)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return created, err
		}
		GiveToDirectoryOwner(dir)
		created = append(created, dir)
	}
	return created, nil
}

// Remove removes a file that may be missing.
func Remove(path string) error {
	err := os.Remove(path)
	if err == nil {
		return nil
	}
	// A read-only file system refuses even to remove what is not there.
	if _, statErr := os.Lstat(path); errors.Is(statErr, fs.ErrNotExist) {
		return nil
	}
	return diag.Errorf(diag.ConfigIO, "cannot remove: %v", disk.Cause(err)).In(path).Next("the next apply tries again")
}

// Unwritable describes the failure to write a file. It returns nil for a nil error.
func Unwritable(path string, err error) error {
	if err == nil {
		return nil
	}
	return diag.Errorf(diag.ConfigIO, "cannot write: %v", disk.Cause(err)).In(path).
		Next("check the free space, and that the file and its directory can be replaced")
}
