package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback sends a file's data on its way to the disk, so that a later sync has less to wait for.
func startWriteback(f *os.File) {
	_ = unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // the sync reports any failure
}
