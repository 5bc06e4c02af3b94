package packages

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/disk"
)

// ancestors lists a directory and those above it.
func ancestors(dir string) []string {
	dirs := []string{dir}
	for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Dir(dir))
	}
	return dirs
}

// filesIn returns the paths in a directory whose names start with the prefix.
func filesIn(dir, prefix string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// readText returns "" for a file that cannot be read.
func readText(path string) string {
	const limit = 4 << 20
	file, _ := disk.Read(path, limit)
	return string(file.Data)
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
