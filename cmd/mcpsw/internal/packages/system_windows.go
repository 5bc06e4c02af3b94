package packages

import (
	"os"

	"golang.org/x/sys/windows"
)

const (
	onWindows        = true
	executableSuffix = ".exe"
)

// HoldForLife keeps a tree from being pruned while this process lives, which is as long as its server does.
// A store that is missing or read-only is not pruned either.
func (s Store) HoldForLife(digest string) {
	handle, err := windows.Open(s.lockFile(digest, "use"), windows.O_RDONLY|windows.O_CLOEXEC, 0)
	if err == nil {
		_ = windows.LockFileEx(handle, 0, 0, 1, 0, &windows.Overlapped{})
	}
}

func isRootAsGuest(string) bool { return false }

// syncPath passes over what cannot be opened for writing, such as a directory, since Windows syncs nothing else.
func syncPath(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	return file.Sync()
}
