package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
)

// session is all that a command gets besides its own flags: the terminal, and where it was started.
type session struct {
	*view.Console
	machine host.Machine
	// file is the manifest that -f names, or "".
	file string
	// dir is the current directory, or "" if that is gone.
	dir string
	// args is the command line as it was typed, without the program.
	args []string
}

// exitCode is an error that ends a command with that code, and says nothing.
type exitCode int

func (code exitCode) Error() string { return fmt.Sprintf("exit code %d", int(code)) }

// changesPending is the answer of --detailed-exitcode.
const changesPending exitCode = 2

// newSession returns a session that can report, even with an error.
func newSession(flags globalFlags, args []string) (*session, error) {
	machine, err := thisMachine(flags.Home)
	dir, _ := os.Getwd()
	settings := view.Settings{JSON: flags.JSON, Strict: flags.Strict, NoColor: flags.NoColor}
	console := view.NewConsole(settings, machine)
	return &session{Console: console, machine: machine, file: flags.File, dir: dir, args: args}, err
}

// thisMachine describes the computer. A home that is given replaces the person's own for everything.
func thisMachine(home string) (host.Machine, error) {
	machine := host.Machine{
		OS:        runtime.GOOS,
		Arch:      runtime.GOARCH,
		Getenv:    os.Getenv,
		HasEnv:    hasEnv,
		StartedAs: os.Args[0],
		Sandboxed: home != "",
	}
	var err error
	if home == "" {
		home, err = os.UserHomeDir()
	}
	if err != nil {
		return machine, diag.Errorf(diag.Usage, "the home directory is unknown: %v", err).
			Next("set it, or pass --home DIR")
	}
	machine.Home, err = filepath.Abs(home)
	return machine, err
}

// options tells the workspace which manifest is meant, and where its problems go.
func (s *session) options(flags manifestFlags) workspace.Options {
	return workspace.Options{
		Machine:  s.machine,
		Dir:      s.dir,
		File:     s.file,
		Vars:     flags.Var,
		Profiles: flags.Profile,
		Report:   s.Report,
	}
}

// openForPlan opens the workspace for a command that goes on to plan.
func (s *session) openForPlan(flags planFlags) (*workspace.Workspace, error) {
	options := s.options(flags.manifestFlags)
	options.PlansAll = len(flags.Client)+len(flags.Exclude) == 0
	return workspace.Open(options)
}

// finish reports how the command ended, and returns the exit code.
func (s *session) finish(err error) int {
	code, chosen := errors.AsType[exitCode](err)
	if err != nil && !chosen {
		code = 1
		if !errors.Is(err, view.ErrReported) {
			_ = s.Report(diag.From(err)...)
		}
	}
	if s.Close() != nil {
		return 1
	}
	return int(code)
}

func hasEnv(name string) bool {
	_, isSet := os.LookupEnv(name)
	return isSet
}

// interruptible returns a context that ends when the person or the system asks the program to stop.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
