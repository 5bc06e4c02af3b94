package observe

import "os"

// minGuardedSize is the smallest last good size from which a client restores its backup.
const minGuardedSize = 512

// ReplacesBackup reports whether writing these pieces must replace the client's backup too, because the
// client would take the smaller file for a damaged one and restore what was removed.
func (f *File) ReplacesBackup(pieces [][]byte) bool {
	if f.Backup == "" {
		return false
	}
	backup, err := os.Stat(f.Backup)
	if err != nil || !backup.Mode().IsRegular() {
		return false
	}
	size := 0
	for _, piece := range pieces {
		size += len(piece)
	}
	// The client compares with the size that it last saw, and several small removals add up.
	lastGood := max(f.Size, int(backup.Size()))
	if lastGood >= minGuardedSize && size*2 < lastGood {
		return true
	}
	// A backup that equals the file was replaced by an earlier apply, and its restoration may still be due.
	return Holds(f.Backup, f.Data)
}
