package packages

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// KeepFor has a tree kept for as long as one of the places names it: a client's file, a directory of history, or a
// lock. The store serves every manifest and project of its user, and so cannot ask any one of them what is needed.
func (s Store) KeepFor(digest string, places ...string) error {
	var notes []atomicfile.Content
	for _, place := range slices.Compact(slices.Sorted(slices.Values(places))) {
		place, err := filepath.Abs(place)
		if err != nil {
			return err
		}
		name := sha256.Sum256([]byte(place))
		note := s.in(digest, "users", fmt.Sprintf("%x", name[:8]))
		notes = append(notes, atomicfile.Content{Path: note, Data: []byte(place)})
	}
	return atomicfile.Write(notes...)
}

// Prune removes the trees that no place names and no process holds, and of the others the builds that were replaced or
// never finished. The caller may know of some digests that they are needed.
func (s Store) Prune(needed []string) error {
	var problems []error
	places := placeReader{}
	for _, dir := range filesIn(s.dir, "") {
		digest := filepath.Base(dir)
		isNamed := func(note string) bool {
			return slices.Contains(needed, digest) || places.names(readText(note), digest)
		}
		if spec.IsDigest(digest) {
			problems = append(problems, s.prune(digest, isNamed))
		}
	}
	return errors.Join(problems...)
}

func (s Store) prune(digest string, isNamed func(note string) bool) error {
	use := flock.New(s.lockFile(digest, "use"))
	defer use.Close()
	unused, err := use.TryLock()
	if !unused {
		return err
	}
	needed := slices.ContainsFunc(filesIn(s.in(digest, "users"), ""), isNamed)
	var current []string
	for _, readyFile := range filesIn(s.in(digest), "ready-") {
		b, _ := readBuild(readyFile)
		current = append(current, s.in(digest, b.Dir))
		// These go first, so that half a tree is never taken for a whole one.
		if !needed {
			err = errors.Join(err, os.Remove(readyFile))
		}
	}
	if !needed && err == nil {
		return os.RemoveAll(s.in(digest))
	}
	for _, dir := range filesIn(s.in(digest), "build-") {
		if !slices.Contains(current, dir) {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}
	return err
}

// placeReader holds the text of each place that was read. That of a lock is its digests.
type placeReader map[string]placeText

type placeText struct {
	text []byte
	// err is set for a place that is there but cannot be read, and so may name any tree.
	err error
}

func (r placeReader) names(place, digest string) bool {
	read, ok := r[place]
	if !ok {
		read.text, read.err = readPlace(place)
		r[place] = read
	}
	return read.err != nil || bytes.Contains(read.text, []byte(digest))
}

func readPlace(place string) ([]byte, error) {
	info, err := os.Stat(place)
	switch {
	case disk.Missing(place):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.IsDir():
		return os.ReadFile(place)
	}
	var text []byte
	if strings.HasSuffix(place, lockfile.Suffix) {
		lock, err := lockfile.Read(place)
		for _, tree := range lock.Trees {
			text = fmt.Appendln(text, tree.Digest)
		}
		return text, err
	}
	for _, file := range filesIn(place, "") {
		more, err := readPlace(file)
		if err != nil {
			return nil, err
		}
		text = append(text, more...)
	}
	return text, nil
}
