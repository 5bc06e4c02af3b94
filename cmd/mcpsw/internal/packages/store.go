package packages

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

// Store holds the installed trees of one user. Each has a directory, named by its digest:
//
//	lock/          the tree as the lock had it, from which it can be built again
//	build-*/       an installation, which stays where it was made
//	ready-*.json   points to a build that is complete; writing it is what makes an installation count
//	users/         a file for each place that names the tree
//	records/       what lazy servers answer from
type Store struct{ dir string }

// OpenStore returns the store of the machine's user, which need not exist.
func OpenStore(machine host.Machine) Store {
	return Store{dir: filepath.Join(machine.DataDir(), "packages")}
}

func (s Store) in(digest string, names ...string) string {
	return filepath.Join(s.dir, digest, filepath.Join(names...))
}

// RecordsDir is where lazy servers of that tree keep their records, which go when the tree does.
func (s Store) RecordsDir(digest string) string { return s.in(digest, "records") }

// buildVersion is the version of a ready file. One of another version counts as missing.
const buildVersion = 1

// build is a complete installation of a tree.
type build struct {
	Version int `json:"version"`
	// Dir is the name of its directory.
	Dir string `json:"dir"`
	// Roots are the names of the packages that were asked for.
	Roots   []string    `json:"roots"`
	Runtime interpreter `json:"runtime"`
	// Portable is set if it runs on any version of the runtime.
	Portable bool `json:"portable"`
	// ToolDir held npm or uv, which a desktop app's PATH may lack when the tree has to be built again.
	ToolDir string `json:"tool_dir"`
}

// Installation is equal for the locked jobs that one build serves.
func (j Job) Installation() string {
	python, _ := j.Line.Settings.Get("--python")
	return fmt.Sprintf("%s %t %q %q", j.Server.Tree.Digest, j.Server.Tree.Scripts, j.launcherDir(), j.path(python))
}

func (s Store) readyFile(job Job) string {
	name := sha256.Sum256([]byte(job.Installation()))
	return s.in(job.Server.Tree.Digest, fmt.Sprintf("ready-%x.json", name[:4]))
}

func readBuild(readyFile string) (build, bool) {
	var b build
	data, err := os.ReadFile(readyFile)
	ok := err == nil && json.Unmarshal(data, &b) == nil && b.Version == buildVersion && len(b.Roots) > 0
	return b, ok && disk.Exists(filepath.Join(filepath.Dir(readyFile), b.Dir))
}

// Ready reports whether the job's tree is installed, for a runtime that is still as it was. It only reads.
func (s Store) Ready(job Job) bool {
	_, _, ready := s.ready(job)
	return ready
}

// ready also returns the build, and the words that start the job's program from it.
func (s Store) ready(job Job) (build, []string, bool) {
	b, ok := readBuild(s.readyFile(job))
	if !ok || !b.Runtime.isUnchanged() {
		return b, nil, false
	}
	words, err := s.commandLine(job, b)
	return b, words, err == nil
}

func (s Store) commandLine(job Job, b build) ([]string, error) {
	dir := s.in(job.Server.Tree.Digest, b.Dir)
	if job.Line.Kind == launcher.NPM {
		return nodeCommandLine(job.Line, b, dir)
	}
	return pythonCommandLine(job.Line, b, dir)
}

// Tree returns the store's own copy of a tree, or nil.
func (s Store) Tree(digest string) *lockfile.Tree {
	tree, err := lockfile.ReadTree(s.in(digest, "lock"))
	if err != nil || tree.Digest != digest {
		return nil
	}
	return tree
}

// Install makes the job's tree ready, unless it is. Any number of processes may ask at once: one installs while the
// others wait. If it fails or is killed, nothing that was ready has changed. The errors are diagnostics.
func (s Store) Install(ctx context.Context, job Job, tree *lockfile.Tree) error {
	if err := s.install(ctx, job, tree); err != nil {
		return job.failed("install", err)
	}
	return nil
}

func (s Store) install(ctx context.Context, job Job, tree *lockfile.Tree) error {
	switch {
	case !isRequestOf(job, tree):
		return withHint(fmt.Errorf("its tree is that of %s", tree.Request), "run `mcpsw apply`")
	case tree.NeedsBuilding() && !job.Server.Tree.Scripts:
		return withHint(errors.New("it must be built from source"), "set install_scripts = true on the server")
	}
	release, err := s.Hold(tree.Digest)
	if err != nil {
		return err
	}
	defer release()
	turn := flock.New(s.lockFile(tree.Digest, "install"))
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer turn.Close()
	atomicfile.GiveToDirectoryOwner(turn.Path())
	old, _, ready := s.ready(job)
	if ready {
		return nil
	}
	if err := atomicfile.Write(Contents(s.in(tree.Digest, "lock"), withoutRecords(tree))...); err != nil {
		return err
	}
	b, ok := s.reuse(ctx, job, old)
	if !ok {
		b, err = s.buildAnew(ctx, job, tree, old)
	}
	if err != nil {
		return err
	}
	return s.markReady(job, b)
}

func (s Store) markReady(job Job, b build) error {
	data, err := json.Marshal(b)
	if err != nil {
		return err
	}
	return atomicfile.Write(atomicfile.Content{Path: s.readyFile(job), Data: data})
}

// isRequestOf reports whether the job names the tree's packages. Two requests may have come to one tree.
func isRequestOf(job Job, tree *lockfile.Tree) bool {
	_, err := lockfile.NewTree(job.Request(), tree.Resolution)
	return err == nil
}

// withoutRecords is a tree without what the store has no use for.
func withoutRecords(tree *lockfile.Tree) *lockfile.Tree {
	return &lockfile.Tree{Request: tree.Request, Resolution: tree.Resolution}
}

// Contents returns the files that hold a tree in a directory.
func Contents(dir string, tree *lockfile.Tree) []atomicfile.Content {
	var contents []atomicfile.Content
	for _, file := range tree.Encode() {
		contents = append(contents, atomicfile.Content{Path: filepath.Join(dir, file.Name), Data: file.Data})
	}
	return contents
}

// buildAnew installs in a directory of its own, which nothing points to yet.
func (s Store) buildAnew(ctx context.Context, job Job, tree *lockfile.Tree, old build) (b build, err error) {
	dir, err := os.MkdirTemp(s.in(tree.Digest), "build-")
	if err != nil {
		return build{}, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(dir)
		}
	}()
	r, err := job.runner(dir, old.ToolDir)
	if err != nil {
		return build{}, err
	}
	// Root's files in the user's own cache would break that user's npm or uv.
	if isRootAsGuest(job.Machine.Home) {
		defer os.RemoveAll(r.useOwnCache())
	}
	b = build{Version: buildVersion, Dir: filepath.Base(dir)}
	for _, root := range tree.Roots {
		b.Roots = append(b.Roots, root.Name)
	}
	install, product, tools := uv{runner: r}.install, "uv", []string{"uv"}
	if job.Line.Kind == launcher.NPM {
		install, product, tools = npm{runner: r}.install, "Node.js", []string{"node", "npm"}
	}
	for _, tool := range tools {
		path, err := r.find(tool)
		if err != nil {
			return build{}, withHint(err, "install %s, then run %s", product, job.installCommand())
		}
		b.ToolDir = filepath.Dir(path)
	}
	if err := install(ctx, tree, job.Server.Tree.Scripts); err != nil {
		return build{}, err
	}
	b.Portable = job.Line.Kind == launcher.NPM && !hasNativeCode(dir)
	b.Runtime, err = findInterpreter(ctx, r)
	if err != nil {
		return build{}, err
	}
	giveToOwner(dir)
	if _, err := s.commandLine(job, b); err != nil {
		return build{}, err
	}
	return b, syncTree(dir)
}

// syncTree puts a build on the disk, which neither npm nor uv does. Otherwise a power cut could leave its ready file
// beside empty programs.
func syncTree(dir string) error {
	// A file system serves the requests that wait together with one write of its journal.
	const atOnce = 32
	var syncs errgroup.Group
	syncs.SetLimit(atOnce)
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.IsDir() || entry.Type().IsRegular()) {
			syncs.Go(func() error { return syncPath(path) })
		}
		return err
	})
	return errors.Join(err, syncs.Wait())
}

// installCommand is the one that installs the job's tree from a shell, whose PATH may have more than a client's.
func (j Job) installCommand() string {
	if j.Machine.Project != "" {
		return "`mcpsw doctor` in the project"
	}
	return "`mcpsw apply`"
}

// giveToOwner hands a build that root has made in a user's home to that user.
func giveToOwner(dir string) {
	if os.Geteuid() != 0 {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		atomicfile.GiveToDirectoryOwner(path)
		return nil
	})
}

// lockFile lies outside the tree's directory and is never removed, so that all who lock it lock the same file.
func (s Store) lockFile(digest, purpose string) string {
	return filepath.Join(s.dir, "locks", digest+"."+purpose)
}

// Hold keeps a tree from being pruned until release is called.
func (s Store) Hold(digest string) (release func(), err error) {
	path := s.lockFile(digest, "use")
	if err := atomicfile.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	use := flock.New(path)
	if err := use.RLock(); err != nil {
		return nil, diag.From(atomicfile.Unwritable(path, err))[0]
	}
	atomicfile.GiveToDirectoryOwner(path)
	return func() { _ = use.Close() }, nil
}
