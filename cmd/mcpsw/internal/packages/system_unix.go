//go:build unix

package packages

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const (
	onWindows        = false
	executableSuffix = ""
)

// HoldForLife keeps a tree from being pruned while this process lives, even once it has become the server: the
// descriptor stays open across exec. A store that is missing or read-only is not pruned either.
func (s Store) HoldForLife(digest string) {
	descriptor, err := unix.Open(s.lockFile(digest, "use"), unix.O_RDONLY|unix.O_CREAT, 0o600)
	if err == nil {
		_ = unix.Flock(descriptor, unix.LOCK_SH)
	}
}

// isRootAsGuest reports whether this process is root's, and the home another user's.
func isRootAsGuest(home string) bool {
	var stat unix.Stat_t
	return unix.Geteuid() == 0 && unix.Stat(home, &stat) == nil && stat.Uid != 0
}

// syncPath passes over what cannot be opened or synced at all. It leaves emptying the drive's own cache, which on
// macOS os.File.Sync would do for each file, to the sync of the ready file.
func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	err = unix.Fsync(int(file.Fd()))
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return os.NewSyscallError("fsync", err)
}
