package main

import (
	"context"
	"fmt"
	"os"
	"os/user"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// entryArgs are left to argv.Decode, which also reads them back from the clients' files.
type entryArgs struct {
	Args []string `arg:"" optional:"" passthrough:"all" help:"The options above, then -- and the server's command."`
}

type execCmd struct{ entryArgs }

const entryHelp = `	--secret NAME=SOURCE   file:PATH, dotenv:PATH, dotenv.KEY:PATH,
	                       env:VARIABLE:-DEFAULT or 'command:WORD WORD...'
	--env NAME=VALUE       Set a variable for the server.
	--cwd DIR              Start the server there.
	--tree DIGEST          Run this locked tree in place of the launcher.
	--install-scripts      The tree's install scripts may run.

In a value, @[env:NAME] and @[secret:NAME] stand for secrets, @[dir:workspace] for the directory in which the
client started mcpsw, and @[u+24] for the character with that hex code.`

func (*execCmd) Help() string {
	return `It reads no manifest: apply writes all that it needs into the client's entry.

` + entryHelp + `

Example:

	mcpsw exec --secret key=file:~/.linear --env API_KEY=@[secret:key] -- linear-mcp`
}

func (c *execCmd) Run(s *session) error { return c.run(argv.Exec, s) }

// run serves a command line with global flags, which no entry has.
func (e entryArgs) run(mode argv.Mode, s *session) error {
	return exitCode(runEntry(append([]string{string(mode)}, e.Args...), s.machine))
}

// isEntry reports whether a client is starting a server, which must not wait for a parser to be built.
func isEntry(args []string) bool {
	if len(args) < 2 || args[0] != string(argv.Exec) && args[0] != string(argv.Bridge) {
		return false
	}
	flag, _, _ := strings.Cut(args[1], "=")
	return !slices.Contains([]string{"--help", "-h", "--home"}, flag)
}

// entryMachine does without HOME, which a client need not pass on.
func entryMachine() host.Machine {
	m, err := thisMachine("")
	if err != nil {
		if me, err := user.Current(); err == nil {
			m.Home = me.HomeDir
		}
	}
	return m
}

// runEntry runs exec or bridge, and returns the exit code. Standard output belongs to the server.
func runEntry(args []string, m host.Machine) int {
	mode, server, err := argv.Decode(spec.Literals(args...))
	if err != nil {
		reportEntry(args[0], launch.Connection{}, oneLine(err))
		return 1
	}
	if mode == argv.Bridge {
		return runBridge(args, server, m)
	}
	conn, err := prepareEntry(context.Background(), server, m)
	code := 1
	if err == nil {
		code, err = conn.Exec()
	}
	if err != nil {
		reportEntry(args[0], conn, err)
	}
	return code
}

// prepareEntry resolves a server's secrets, and finds the tree of one that is locked.
func prepareEntry(ctx context.Context, server spec.Server, m host.Machine) (launch.Connection, error) {
	conn, err := packages.Prepare(ctx, server, m, launch.Resolver(ctx, m))
	if err != nil {
		return conn, oneLine(err)
	}
	return conn, nil
}

// reportEntry writes a line to the client's log.
func reportEntry(mode string, conn launch.Connection, err error) {
	fmt.Fprintf(os.Stderr, "mcpsw %s: %s\n", mode, view.Clean(conn.Redact(err.Error())))
}

// oneLine suits a client's log, which may show no more than a line.
func oneLine(err error) error {
	d := diag.From(err)[0]
	return fmt.Errorf("%s; %s (%s)", d.Message, d.Hint, d.Code)
}
