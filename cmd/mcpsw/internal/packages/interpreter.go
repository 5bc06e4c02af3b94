package packages

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// interpreter is the Node or Python for which a tree was built.
type interpreter struct {
	Path string `json:"path"`
	// FoundAs is the file that was started to learn the path.
	FoundAs string `json:"found_as"`
	// Size and Modified tell, without starting it, that the file was replaced.
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	// ABI is equal among versions that load the same native modules.
	ABI string `json:"abi"`
}

func (i interpreter) isUnchanged() bool {
	info, err := os.Stat(i.Path)
	return err == nil && info.Size() == i.Size && info.ModTime().Equal(i.Modified)
}

// findInterpreter asks the interpreter where it is, since what PATH has may be a version manager's script.
// For Python that is the one behind the environment in the runner's directory.
func findInterpreter(ctx context.Context, r *runner) (interpreter, error) {
	const (
		askNode   = "[process.versions.modules + '-' + process.arch, process.execPath].join(' ')"
		askPython = "import sys; print(sys.implementation.cache_tag, sys._base_executable)"
	)
	program, args := "node", []string{"-p", askNode}
	if r.job.Line.Kind == launcher.PyPI {
		program, args = uv{runner: r}.python(), []string{"-I", "-X", "utf8", "-c", askPython}
	}
	found, err := r.find(program)
	if err != nil {
		return interpreter{}, err
	}
	output, err := r.run(ctx, found, args...)
	if err != nil {
		return interpreter{}, err
	}
	abi, path, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	if r.job.Line.Kind == launcher.PyPI && !onWindows {
		// An environment reaches its Python through links, any of which can break or be turned to another.
		path = found
	}
	info, err := os.Stat(path)
	if err != nil {
		return interpreter{}, fmt.Errorf("its interpreter does not say where it is: %w", err)
	}
	return interpreter{
		Path: path, FoundAs: disk.RealPath(found), Size: info.Size(), Modified: info.ModTime(), ABI: abi,
	}, nil
}

// reuse fits a build to the interpreter that has replaced its own, if that takes no installing.
func (s Store) reuse(ctx context.Context, job Job, old build) (build, bool) {
	if old.Dir == "" {
		return build{}, false
	}
	if _, err := s.commandLine(job, old); err != nil {
		return build{}, false
	}
	r, err := s.interpreterRunner(job, old)
	if err != nil {
		return build{}, false
	}
	now, err := findInterpreter(ctx, r)
	if err != nil || now.ABI != old.Runtime.ABI && !old.Portable {
		return build{}, false
	}
	old.Runtime = now
	return old, true
}

// interpreterRunner has none of the registry's settings, so it reads no secret.
func (s Store) interpreterRunner(job Job, b build) (*runner, error) {
	job.Line.Settings = nil
	job.Server.Env = lists.Keep(job.Server.Env, func(variable spec.Pair) bool {
		return strings.EqualFold(variable.Name, "PATH")
	})
	return job.runner(s.in(job.Server.Tree.Digest, b.Dir), filepath.Dir(b.Runtime.Path), b.ToolDir)
}

// FollowNode moves an npm tree that is ready to the Node that is now on PATH, as after a version manager has installed
// a new one beside the old. An older Node is followed only if the server sets that PATH itself. If the move fails or
// would take installing, the tree stays with the Node that it has.
func (s Store) FollowNode(ctx context.Context, job Job) {
	old, _, ready := s.ready(job)
	if !ready || job.Line.Kind != launcher.NPM {
		return
	}
	r, err := s.interpreterRunner(job, old)
	if err != nil {
		return
	}
	if found, err := r.find("node"); err != nil || disk.RealPath(found) == old.Runtime.FoundAs {
		return
	}
	_, setsPath := job.Server.Env.Get("PATH")
	if b, ok := s.reuse(ctx, job, old); ok && (setsPath || b.Runtime.generation() >= old.Runtime.generation()) {
		_ = s.markReady(job, b)
	}
}

// generation grows with Node's major version.
func (i interpreter) generation() int {
	modules, _, _ := strings.Cut(i.ABI, "-")
	number, _ := strconv.Atoi(modules)
	return number
}
