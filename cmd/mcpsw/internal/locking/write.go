package locking

import (
	"os"
	"path/filepath"
	"reflect"

	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

func (c *Change) isWritten() bool {
	return c.succeeds() && (c.kept == nil || !reflect.DeepEqual(c.kept.Encode(), c.After.Encode()))
}

// Dirs lists the locks that writing changes.
func (u *Update) Dirs() []string {
	var dirs []string
	if !u.locks.Exist() {
		dirs = append(dirs, u.locks.Shared.Dir)
	}
	for _, c := range u.Changes {
		if c.isWritten() {
			dirs = lists.AppendNew(dirs, c.lock.Dir)
		}
	}
	for _, dropped := range u.Dropped {
		dirs = lists.AppendNew(dirs, dropped.lock.Dir)
	}
	return dirs
}

// Write writes the resolved trees together with other files, all or none, and then removes the dropped ones.
func (u *Update) Write(others ...atomicfile.Content) error {
	var contents []atomicfile.Content
	for _, dir := range u.Dirs() {
		if err := u.confine(dir); err != nil {
			return err
		}
		marker := lockfile.SharedMarker
		if dir == u.locks.Local.Dir {
			marker = lockfile.LocalMarker
		}
		if path := filepath.Join(dir, marker.Name); !disk.Exists(path) {
			contents = append(contents, atomicfile.Content{Path: path, Data: marker.Data})
		}
	}
	for _, c := range u.Changes {
		if !c.isWritten() {
			continue
		}
		dir := filepath.Join(c.lock.Dir, c.Request.Name())
		// What stands where a new tree goes is no tree. It could be links, through which the files would be written.
		if c.kept == nil {
			if err := removeTree(dir); err != nil {
				return err
			}
		}
		for _, content := range packages.Contents(dir, c.After) {
			if err := u.confine(content.Path); err != nil {
				return err
			}
			contents = append(contents, content)
		}
	}
	if err := atomicfile.Write(append(contents, others...)...); err != nil {
		return err
	}
	for _, dropped := range u.Dropped {
		if err := removeTree(filepath.Join(dropped.lock.Dir, dropped.Tree.Request.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (u *Update) confine(path string) error {
	project := u.manifests.Whole.ProjectDir()
	if project == "" {
		return nil
	}
	return disk.Confine(project, disk.RealPath(path))
}

// removeTree renames first, so that an interruption leaves no half of a tree.
func removeTree(dir string) error {
	if !disk.Exists(dir) {
		return nil
	}
	aside := filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir))
	_ = os.RemoveAll(aside) // The rename tells if it is still there.
	if err := atomicfile.Rename(dir, aside); err != nil {
		return atomicfile.Unwritable(dir, err)
	}
	return atomicfile.Unwritable(dir, os.RemoveAll(aside))
}
