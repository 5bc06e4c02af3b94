// Package packages turns what launchers would fetch into locked trees that start without them.
//
// The person's own npm, uv and docker do the resolving and the installing. This package tells them what to do, checks
// what they did, and keeps the result in the store.
package packages

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Job is a server that runs through a launcher, on one machine.
type Job struct {
	Server  spec.Server
	Line    launcher.Line
	Machine host.Machine
	// Reveal resolves the references in the settings that the launcher would have had. No other secret is read.
	Reveal spec.Reveal
	// Registries are those of the server's own directory, which the manifest's other servers do not share.
	Registries spec.Pairs
}

// NewJob reads the server's command line. Its errors are those of launcher.Read.
func NewJob(server spec.Server, machine host.Machine, reveal spec.Reveal) (Job, error) {
	line, err := launcher.Read(server)
	return Job{Server: server, Line: line, Machine: machine, Reveal: reveal}, err
}

// Request is what the job asks a registry for.
func (j Job) Request() lockfile.Request { return lockfile.RequestOf(j.Line, j.Server, j.Registries...) }

// Dir is the directory in which the launcher would have run. It is empty where only the client knows that.
func (j Job) Dir() string {
	dir := j.Machine.Expand(j.path(j.Server.Cwd))
	if filepath.IsAbs(dir) {
		return dir
	}
	if j.Machine.Project == "" {
		return ""
	}
	return filepath.Join(j.Machine.Project, dir)
}

// path spells a text whose references are all to the home or the project. It returns "" for any other.
func (j Job) path(text spec.Text) string {
	var path strings.Builder
	for _, part := range text {
		switch {
		case part.Ref == nil && !part.Raw:
			path.WriteString(part.Text)
		case part.Ref != nil && part.Ref.Dir == spec.HomeDir:
			path.WriteString(j.Machine.Home)
		case part.Ref != nil && part.Ref.Dir == spec.ProjectDir:
			path.WriteString(j.Machine.Project)
		default:
			return ""
		}
	}
	return path.String()
}

// launcherDir is the launcher's directory, if the command line gives one.
func (j Job) launcherDir() string {
	path := j.Machine.Expand(j.path(j.Line.Launcher))
	if !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Dir(path)
}

// runner runs tools with the settings that the job's launcher would have had.
type runner struct {
	job Job
	// dir is where the tools run.
	dir string
	// flags are the line's settings, each as --flag=value.
	flags []string
	// settings has the variables, and knows which values are secret.
	settings launch.Connection
}

// runner resolves the job's settings. Tools that are not on PATH are also sought in alsoIn.
func (j Job) runner(dir string, alsoIn ...string) (*runner, error) {
	var settings spec.Server
	for _, setting := range j.Line.Settings {
		word := spec.Literal(setting.Name)
		if len(setting.Value) > 0 {
			word = spec.Literal(setting.Name + "=").Append(j.anchored(setting.Value)...)
		}
		settings.Args = append(settings.Args, word)
	}
	for _, variable := range j.Server.Env {
		if variable.Value.HasRaw() {
			continue
		}
		// Install scripts read variables of their own.
		if j.needs(variable.Name) || j.Server.Tree.Scripts && isPlain(variable.Value) {
			settings.Env = append(settings.Env, variable)
		}
	}
	resolved, err := launch.Prepare(settings, j.Machine, j.Reveal)
	if err != nil {
		return nil, err
	}
	r := &runner{job: j, dir: dir, flags: resolved.Args, settings: resolved}
	if j.Machine.Sandboxed {
		r.settings.Env = slices.Concat(inHome(j.Machine.Home), r.settings.Env)
	}
	path := joinPath(slices.Concat([]string{j.launcherDir(), pathOf(resolved)}, alsoIn)...)
	r.settings.Env = append(r.settings.Env, "PATH="+path)
	return r, nil
}

// useOwnCache gives npm or uv an empty cache within the runner's directory, and returns its path.
func (r *runner) useOwnCache() string {
	flag, cache := "--cache-dir=", filepath.Join(r.dir, "cache")
	if r.job.Line.Kind == launcher.NPM {
		flag = "--cache="
	}
	r.flags = append(r.flags, flag+cache)
	return cache
}

// needs reports whether the tools read a variable.
func (j Job) needs(variable string) bool {
	return j.Line.Kind.SteeredBy(variable) || strings.Contains(j.npmrcText(), "${"+variable)
}

func isPlain(text spec.Text) bool {
	_, plain := text.Plain()
	return plain
}

// anchored makes a setting that names a file beside the launcher hold in any directory.
func (j Job) anchored(value spec.Text) spec.Text {
	name, plain := value.Plain()
	if !plain || j.Dir() == "" || filepath.IsAbs(name) {
		return value
	}
	path := filepath.Join(j.Dir(), name)
	if _, err := os.Stat(path); err != nil {
		return value
	}
	return spec.Literal(path)
}

// inHome returns the variables that keep the tools' settings and caches within another home.
func inHome(home string) []string {
	return []string{"HOME=" + home, "USERPROFILE=" + home, "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=", "XDG_DATA_HOME="}
}

// variableOf returns a variable as a process would get it.
func variableOf(conn launch.Connection, name string) string {
	if value, set := conn.Variable(name); set {
		return value
	}
	return os.Getenv(name)
}

func pathOf(conn launch.Connection) string {
	if path := variableOf(conn, "PATH"); path != "" {
		return path
	}
	return launch.DesktopPath()
}

func joinPath(dirs ...string) string {
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })
	return strings.Join(dirs, string(os.PathListSeparator))
}

// find returns a tool's path.
func (r *runner) find(tool string) (string, error) {
	conn := r.settings
	conn.Command, conn.Dir = tool, r.dir
	path, err := conn.LookPath(pathOf(conn))
	if err != nil {
		return "", missingTool{name: tool}
	}
	return path, nil
}

// missingTool is the error for a tool that is not on PATH.
type missingTool struct{ name string }

func (m missingTool) Error() string { return m.name + " is not on PATH" }

// toolFailure is the error for a tool that ended with another status than 0. Its texts are safe to show.
type toolFailure struct{ stdout, stderr string }

func (f toolFailure) Error() string {
	const most = 600
	return diag.Clip(strings.Join(strings.Fields(f.stderr), " "), most)
}

// run returns a tool's standard output. When ctx ends, so does the tool.
func (r *runner) run(ctx context.Context, tool string, args ...string) ([]byte, error) {
	conn := r.settings
	conn.Args, conn.Dir = args, r.dir
	var err error
	conn.Command, err = r.find(tool)
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	process, err := conn.Start(&stderr)
	if err != nil {
		return nil, err
	}
	defer process.Stdout.Close()
	process.Stdin.Close()
	defer context.AfterFunc(ctx, func() { process.Stop() })()
	stdout, err := io.ReadAll(process.Stdout)
	<-process.Ended
	switch state := process.Stop(); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !state.Success():
		if stderr.Len() == 0 {
			fmt.Fprintf(&stderr, "%s ended with %v", filepath.Base(tool), state)
		}
		return nil, toolFailure{stdout: r.redact(string(stdout)), stderr: r.redact(stderr.String())}
	}
	return stdout, err
}

func (r *runner) redact(text string) string {
	var safe strings.Builder
	for line := range strings.Lines(r.settings.Redact(text)) {
		safe.WriteString(credential.MaskLine(line))
	}
	return safe.String()
}

// failed describes why a job could not be done. An error that names its own remedy keeps it.
func (j Job) failed(action string, err error) error {
	if errors.Is(err, context.Canceled) {
		return diag.Errorf(diag.Interrupted, "interrupted").Next("run the command again")
	}
	problem := diag.Errorf(diag.PackageFailed, "cannot %s %s: %v", action, j.Request(), err).
		Next("check the package's name and the connection to its registry, or set lock = false on the server")
	if errors.Is(err, errOtherPlatform) {
		return otherPlatform{problem: problem.Next("limit the server to the machines that it suits, with when")}
	}
	if missing, ok := errors.AsType[missingTool](err); ok {
		return problem.Next("install %s, or set lock = false on the server", missing.name)
	}
	if known, ok := errors.AsType[diag.Diagnostic](err); ok && known.Hint != "" {
		return problem.Next("%s", known.Hint)
	}
	return problem
}

var errOtherPlatform = errors.New("it is for another platform")

// otherPlatform is the diagnostic of a sound tree that cannot be installed on this machine.
type otherPlatform struct{ problem diag.Diagnostic }

func (o otherPlatform) Error() string { return o.problem.Error() }
func (o otherPlatform) Unwrap() error { return o.problem }

// IsForOtherPlatform reports whether an install failed only because the tree does not suit this machine.
func IsForOtherPlatform(err error) bool {
	_, ok := errors.AsType[otherPlatform](err)
	return ok
}

// withHint gives an error its next step.
func withHint(err error, format string, args ...any) error {
	return diag.Errorf(diag.PackageFailed, "%v", err).Next(format, args...)
}
