package launch

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
)

// stopWait is how long a server gets to end by itself, and again after it was asked to.
const stopWait = time.Second

// LookPath finds the server's program as if started in its directory with that PATH, unless it declares its own.
func (c Connection) LookPath(path string) (string, error) {
	dir, err := filepath.Abs(c.Dir)
	if err != nil || !isDirectory(dir) {
		return "", Failf(DirectoryMissing, "the directory %q does not exist", c.Dir).Next("create it, or correct cwd")
	}
	if filepath.Base(c.Command) != c.Command {
		found, err := exec.LookPath(host.PathFrom(dir, c.Command))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, exec.ErrNotFound) {
			return "", Failf(CommandNotFound, "command not found: %q", c.Command).Next("install it, or correct command")
		}
		if err != nil {
			return "", Failf(NotStarted, "%q is not an executable file", c.Command)
		}
		return found, nil
	}
	if own, set := c.Variable("PATH"); set {
		path = own
	}
	for _, entry := range filepath.SplitList(path) {
		found, err := exec.LookPath(host.PathFrom(dir, filepath.Join(entry, c.Command)))
		if err == nil {
			return found, nil
		}
	}
	return "", Failf(CommandNotFound, "command not found on PATH: %q", c.Command).
		Next("install it, or give its full path as command")
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (c Connection) command() (*exec.Cmd, error) {
	path, set := os.LookupEnv("PATH")
	if !set {
		path = DesktopPath()
	}
	program, err := c.LookPath(path)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: program, Args: slices.Concat([]string{c.Command}, c.Args), Dir: c.Dir}
	cmd.Env = append(cmd.Environ(), c.Env...)
	return cmd, nil
}

func (c Connection) notStarted(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return Failf(NotStarted, "cannot start %q: its interpreter is missing", c.Command).
			Next("check its #! line, which must not end in CRLF")
	}
	return Failf(NotStarted, "cannot start %q: %v", c.Command, disk.Cause(err))
}

// Process is a running stdio server. Whatever it starts ends with it.
type Process struct {
	Stdin io.WriteCloser
	// Stdout stays readable after the server has ended, until it is closed.
	Stdout io.ReadCloser
	// Ended is closed once the server and its children are gone.
	Ended <-chan struct{}

	cmd   *exec.Cmd
	group processGroup
}

// Start runs the server as a child.
func (c Connection) Start(stderr io.Writer) (*Process, error) {
	cmd, err := c.command()
	if err != nil {
		return nil, err
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, c.notStarted(err)
	}
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, c.notStarted(err)
	}
	defer theirs.Close()
	cmd.Stdout = theirs
	cmd.Stderr = stderr
	cmd.WaitDelay = stopWait / 10
	group, err := startGroup(cmd)
	if err != nil {
		stdout.Close()
		return nil, c.notStarted(err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = cmd.Wait() // Stop reports how it ended.
		group.kill()
	}()
	return &Process{Stdin: stdin, Stdout: stdout, Ended: ended, cmd: cmd, group: group}, nil
}

// Stop closes the server's input, then asks it to end, then kills it. It returns how the server ended.
func (p *Process) Stop() *os.ProcessState {
	// On Windows, closing waits for a write that the server is not reading.
	go p.Stdin.Close()
	for _, end := range []func(){p.group.terminate, p.group.kill} {
		select {
		case <-p.Ended:
		case <-time.After(stopWait):
			end()
		}
	}
	<-p.Ended
	return p.cmd.ProcessState
}
