//go:build unix

package apply

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// inherit gives f the owner of the file that it replaces, and the mode.
// It changes only what differs, since some file systems refuse both calls.
func inherit(f *os.File, old fs.FileInfo, mode fs.FileMode) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	is, was := info.Sys().(*syscall.Stat_t), old.Sys().(*syscall.Stat_t)
	if is.Uid != was.Uid || is.Gid != was.Gid {
		if err := f.Chown(int(was.Uid), int(was.Gid)); err != nil {
			return errors.New("its owner and group cannot be kept")
		}
	}
	if info.Mode() == mode {
		return nil
	}
	return f.Chmod(mode)
}

func rename(from, to string) error { return os.Rename(from, to) }

func syncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	// Some network file systems cannot sync a directory.
	if err := f.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
