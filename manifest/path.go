package manifest

import (
	"path/filepath"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// Identity returns the absolute path of a manifest with symlinks resolved, as far as it exists.
func Identity(path string) string {
	abs, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		return resolved
	}
	if dir := filepath.Dir(abs); dir != abs {
		return filepath.Join(Identity(dir), filepath.Base(abs))
	}
	return abs
}

// LocalPath returns the path of the local file that belongs to a manifest.
func LocalPath(path string) string { return filepath.Join(filepath.Dir(path), LocalFileName) }

func notFound(path string) diag.Diagnostic {
	return diag.Errorf(diag.ManifestInvalid, "there is no manifest here").In(path).
		Next("run `mcpsw init` to start one from the servers that you have, or name one with -f")
}
