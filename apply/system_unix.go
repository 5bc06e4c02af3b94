//go:build unix

package apply

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// inherit gives f the owner and the extended attributes of the file at path, which it replaces, and the mode.
// It changes only what differs, since some file systems refuse both calls.
func inherit(f *os.File, path string, old fs.FileInfo, mode fs.FileMode) error {
	copyAttributes(f, path)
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

// copyAttributes keeps an access list or a security label, where the system has them and allows it.
func copyAttributes(f *os.File, path string) {
	var names [4 << 10]byte
	size, err := unix.Listxattr(path, names[:])
	if err != nil || size == 0 {
		return
	}
	value := make([]byte, 64<<10)
	for name := range strings.SplitSeq(string(names[:size-1]), "\x00") {
		if size, err := unix.Getxattr(path, name, value); err == nil {
			_ = unix.Fsetxattr(int(f.Fd()), name, value[:size], 0)
		}
	}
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
