package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// Resolve follows the symlinks in a path whose last elements need not exist. A dangling one is an error.
func Resolve(path string) (string, error) {
	existing, missing := path, ""
	for {
		_, err := os.Lstat(existing)
		if !errors.Is(err, fs.ErrNotExist) || existing == filepath.Dir(existing) {
			break
		}
		missing = filepath.Join(filepath.Base(existing), missing)
		existing = filepath.Dir(existing)
	}
	realPath, err := filepath.EvalSymlinks(existing)
	if err == nil {
		return filepath.Join(realPath, missing), nil
	}
	if link, linkErr := os.Readlink(existing); linkErr == nil && errors.Is(err, fs.ErrNotExist) {
		return "", diag.Errorf(diag.ConfigIO, "a symlink to %q, which does not exist", link).In(existing).
			Next("create its target, or remove the link")
	}
	return "", unreadable(path, err)
}

// RealPath returns the absolute path that Resolve leads to, or the path itself if it leads nowhere.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if realPath, err := Resolve(path); err == nil {
		return realPath
	}
	return path
}

// Exists reports whether there is anything at the path, even a dangling link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsLink reports whether the path's last element is a symlink.
func IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// Missing reports whether the path is known to lead to nothing. One that cannot be examined is not missing.
func Missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Same reports whether two paths lead to one file, through links or in another letter case.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// WorkTree returns the root of the git work tree that holds a directory, or "".
func WorkTree(dir string) string {
	for !Exists(filepath.Join(dir, ".git")) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// Confine refuses a path that a symlink takes out of a project's directory.
func Confine(project, path string) error {
	relative, err := filepath.Rel(RealPath(project), RealPath(path))
	// A path that leads nowhere is reported by whoever reads it.
	if _, dangling := Resolve(path); dangling != nil || err == nil && filepath.IsLocal(relative) {
		return nil
	}
	return diag.Errorf(diag.ConfigIO, "a symlink leads out of the project").In(path).
		Next("replace the link with a file of the project's own")
}
