package packages

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/detach"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Prepare is launch.Prepare for a server that may be locked: its connection then starts the package's program in
// place of the launcher. A tree that is not ready is installed first.
func Prepare(
	ctx context.Context, server spec.Server, machine host.Machine, reveal spec.Reveal,
) (launch.Connection, error) {
	if !server.Locked() {
		return launch.Prepare(server, machine, reveal)
	}
	job, err := NewJob(server, machine, reveal)
	if err != nil || job.Line.Kind == launcher.Image {
		return launch.Connection{}, diag.Errorf(diag.Usage, "--tree needs the command line of npx, uvx or their like").
			Next("run `mcpsw apply`")
	}
	store := OpenStore(machine)
	store.HoldForLife(server.Tree.Digest)
	b, words, ready := store.ready(job)
	if !ready {
		if err := installApart(ctx, job); err != nil {
			return launch.Connection{}, err
		}
		store.HoldForLife(server.Tree.Digest)
		b, words, ready = store.ready(job)
	}
	if !ready {
		return launch.Connection{}, job.failed("install", withHint(errors.New("it was cut short"), "run `mcpsw apply`"))
	}
	server.Command = spec.Literal(words[0])
	server.Args = append(spec.Literals(words[1:]...), job.Line.Args...)
	server.Env = slices.Concat(server.Env, exportedSettings(job.Line))
	conn, err := launch.Prepare(server, machine, reveal)
	if err != nil {
		return launch.Connection{}, err
	}
	conn.Env = append(conn.Env, launcherVariables(job.Line, conn, b, store.in(server.Tree.Digest, b.Dir))...)
	return conn, nil
}

// InstallWord is the command with which mcpsw runs itself to install a tree.
const InstallWord = "--install-tree"

// installOrder is the input of that command.
type installOrder struct {
	Home, Project string
	Sandboxed     bool
	// Entry is the server, as the arguments of exec.
	Entry []string
}

// installApart installs in a process of its own, which goes on if the client gives up and kills this one.
func installApart(ctx context.Context, job Job) error {
	order := installOrder{Home: job.Machine.Home, Project: job.Machine.Project, Sandboxed: job.Machine.Sandboxed}
	for _, word := range argv.Encode(argv.Exec, job.Server, func(string) bool { return true }) {
		order.Entry = append(order.Entry, word.String())
	}
	input, err := json.Marshal(order)
	if err != nil {
		return err
	}
	output, err := detach.Run(ctx, InstallWord, input)
	if errors.Is(err, detach.ErrNotStarted) {
		return installFromAnyLock(ctx, job)
	}
	var problems diag.List
	_ = json.Unmarshal(output, &problems) // Without an answer, the store shows how it ended.
	return errors.Join(err, problems.Err())
}

// ServeInstall is the whole of the command InstallWord. It returns the exit code.
func ServeInstall(args []string, machine host.Machine) int {
	return detach.Serve(args, func(input []byte) []byte {
		output, _ := json.Marshal(diag.From(installAsOrdered(input, machine)))
		return output
	})
}

func installAsOrdered(input []byte, machine host.Machine) error {
	var order installOrder
	if err := json.Unmarshal(input, &order); err != nil {
		return err
	}
	machine.Home, machine.Project, machine.Sandboxed = order.Home, order.Project, order.Sandboxed
	_, server, err := argv.Decode(spec.Literals(order.Entry...))
	if err != nil {
		return err
	}
	ctx := context.Background()
	job, err := NewJob(server, machine, launch.Resolver(ctx, machine))
	if err != nil {
		return err
	}
	if err := installFromAnyLock(ctx, job); err != nil {
		return err
	}
	// A project's teammates may never run apply, which prunes otherwise.
	_ = OpenStore(machine).Prune([]string{server.Tree.Digest})
	return nil
}

// installFromAnyLock installs a tree that an entry names. An entry does not say whose it is, so the tree is sought in
// the project around the working directory, beside the person's own manifest, and in the store.
func installFromAnyLock(ctx context.Context, job Job) error {
	store, digest := OpenStore(job.Machine), job.Server.Tree.Digest
	project := launch.ProjectDir(job.Machine)
	tree, lockDir, damage := findInLocks(locksIn(project), digest)
	if tree != nil {
		job.Machine.Project = project
	} else {
		own := job.Machine.DefaultManifest()
		tree, lockDir, _ = findInLocks(append(locksIn(filepath.Dir(own)), lockfile.Locate(own)), digest)
	}
	if tree == nil {
		tree = store.Tree(digest)
	}
	switch {
	case tree == nil && damage != nil:
		return damage
	case tree == nil:
		return job.failed("start", withHint(errors.New("its locked tree is not on this machine"), "run `mcpsw apply`"))
	case lockDir == "":
		return store.Install(ctx, job, tree)
	}
	return store.InstallFor(ctx, job, tree, lockDir)
}

// InstallFor is Install, after which the tree is kept for those places.
func (s Store) InstallFor(ctx context.Context, job Job, tree *lockfile.Tree, places ...string) error {
	release, err := s.Hold(tree.Digest)
	if err != nil {
		return err
	}
	defer release()
	if err := s.Install(ctx, job, tree); err != nil {
		return err
	}
	return s.KeepFor(tree.Digest, places...)
}

func locksIn(dir string) []string {
	if dir == "" {
		return nil
	}
	return slices.DeleteFunc(filesIn(dir, ""), func(path string) bool {
		return !strings.HasSuffix(path, lockfile.Suffix) || len(filesIn(path, "")) == 0
	})
}

// findInLocks also returns what is wrong with the locks that it read.
func findInLocks(dirs []string, digest string) (tree *lockfile.Tree, lockDir string, damage error) {
	for _, dir := range dirs {
		lock, err := lockfile.Read(dir)
		if tree := lock.WithDigest(digest); tree != nil {
			return tree, dir, nil
		}
		damage = errors.Join(damage, err)
	}
	return nil, "", damage
}
