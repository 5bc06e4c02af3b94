package packages

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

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
