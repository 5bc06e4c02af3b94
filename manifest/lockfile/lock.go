package lockfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/parallel"
)

// Suffix ends the name of a lock's directory.
const Suffix = ".lock"

// maxFile is far above the size of any real package-lock.json.
const maxFile = 32 << 20

// The files that keep a lock without trees in being. That of a shared lock also keeps git from changing the line ends,
// and that of a local one keeps the lock out of git.
var (
	SharedMarker = File{Name: ".gitattributes", Data: []byte("* text eol=lf\n")}
	LocalMarker  = File{Name: ".gitignore", Data: []byte("*\n")}
)

// Lock is the trees of one manifest.
type Lock struct {
	Dir string
	// Exists is false where nobody has run lock yet.
	Exists bool
	// Trees are in the order of their names.
	Trees []*Tree
}

// Locate returns the directory of a manifest's lock. It is sought beside the path as found, then beside the file that
// the path leads to. A new one goes beside that file, if it can be written.
func Locate(manifest string) string {
	found := strings.TrimSuffix(manifest, ".hcl") + Suffix
	if !disk.IsLink(manifest) || disk.Exists(found) {
		return found
	}
	target := disk.RealPath(manifest)
	beside := strings.TrimSuffix(target, ".hcl") + Suffix
	isElsewhere := disk.RealPath(found) != beside
	if isElsewhere && (disk.Exists(beside) || disk.CheckReplaceable(target, target) == nil) {
		return beside
	}
	return found
}

// Read reads a lock, which need not exist. Its errors are diagnostics, and beside them it returns the sound trees.
func Read(dir string) (*Lock, error) {
	lock := &Lock{Dir: dir}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) && !disk.Exists(dir) {
		return lock, nil
	}
	if err != nil {
		return lock, diag.Errorf(diag.LockInvalid, "cannot read the lock: %v", disk.Cause(err)).
			In(dir).
			Next("it must be a directory that you can read")
	}
	lock.Exists = true
	type result struct {
		name string
		tree *Tree
		err  error
	}
	var results []*result
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && disk.Exists(filepath.Join(dir, entry.Name(), requestFile)) {
			results = append(results, &result{name: entry.Name()})
		}
	}
	parallel.Each(results, func(r *result) { r.tree, r.err = readNamed(dir, r.name) })
	var problems []error
	for _, r := range results {
		if r.err == nil {
			lock.Trees = append(lock.Trees, r.tree)
		}
		problems = append(problems, r.err)
	}
	return lock, errors.Join(problems...)
}

func readNamed(lockDir, name string) (*Tree, error) {
	dir := filepath.Join(lockDir, name)
	tree, err := ReadTree(dir)
	if err == nil && tree.Request.Name() != name {
		err = fmt.Errorf("it holds %q, and its name belongs to another request", tree.Request)
	}
	if err == nil {
		return tree, nil
	}
	problem := diag.Errorf(diag.LockInvalid, "this part of the lock cannot be used: %v", err).In(dir)
	switch {
	case errors.Is(err, errNewerFormat):
		return nil, problem.Next("upgrade mcpsw")
	case errors.Is(err, errConflict):
		return nil, problem.Next("take the directory from one side of the merge, or delete it and run `mcpsw lock`")
	default:
		return nil, problem.Next("restore the directory, or delete it and run `mcpsw lock`")
	}
}

// ReadTree reads the directory of one tree.
func ReadTree(dir string) (*Tree, error) {
	return decode(func(name string) ([]byte, error) {
		file, err := disk.Read(filepath.Join(dir, name), maxFile)
		if err != nil {
			return nil, fmt.Errorf("%s: %s", name, diag.From(err)[0].Message)
		}
		text := Normalize(file.Data)
		if bytes.HasPrefix(text, []byte("<<<<<<<")) || bytes.Contains(text, []byte("\n<<<<<<<")) {
			return nil, fmt.Errorf("%s %w", name, errConflict)
		}
		return text, nil
	})
}

var errConflict = errors.New("has the markers of a merge conflict")

// Normalize undoes what git and editors do to a file on Windows, so that a tree has one digest everywhere.
func Normalize(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if bytes.Contains(text, []byte("\r\n")) {
		return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	return text
}

// Find returns the tree of a request, or nil.
func (l *Lock) Find(request Request) *Tree {
	return l.first(func(t *Tree) bool { return t.Request.Equal(request) })
}

// WithDigest returns a tree that has that digest, or nil.
func (l *Lock) WithDigest(digest string) *Tree {
	return l.first(func(t *Tree) bool { return t.Digest == digest })
}

func (l *Lock) first(matches func(*Tree) bool) *Tree {
	i := slices.IndexFunc(l.Trees, matches)
	if i < 0 {
		return nil
	}
	return l.Trees[i]
}
