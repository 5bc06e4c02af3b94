package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/lazy"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

type bridgeCmd struct{ entryArgs }

func (*bridgeCmd) Help() string {
	return `It passes every message both ways, and ends when its client does. A server that wants OAuth gets the
sign-in that mcpsw login made for it.

	--url URL              The server, in place of a command.
	--transport sse        The server speaks SSE, not streamable HTTP.
	--header 'NAME: VALUE' Send a header, to the URL's origin only.
	--oauth-NAME VALUE     A setting of the oauth block, such as --oauth-account work.
	--allow-tool NAME      Hide every tool but these; --no-tools hides all.
	--deny-tool NAME       Hide this tool.
	--lazy                 Start a locked tree only when a request needs it.
	--lazy-env NAME        A variable on which a lazy server's lists depend.
` + entryHelp + `

Example:

	mcpsw bridge --header 'Authorization: Bearer @[env:TOKEN]' --url https://example.com/mcp`
}

func (c *bridgeCmd) Run(s *session) error { return c.run(argv.Bridge, s) }

// runBridge serves the client on the standard streams. It returns the exit code.
func runBridge(args []string, server spec.Server, m host.Machine) int {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	out := &guardedOutput{catchSignals: sync.OnceFunc(func() { catchSignals(stop) })}
	if server.Transport == spec.Stdio {
		out.catchSignals()
	} else {
		// There is no process to stop, so the first request need not wait for this.
		go out.catchSignals()
		adoptNetworkVariables(m)
	}
	b := &bridged{server: server, machine: m}
	var err error
	if server.Tree.Lazy {
		err = lazy.Serve(ctx, os.Stdin, out, b.lazily(args))
	} else {
		err = b.relay(ctx, os.Stdin, out)
	}
	if err == nil {
		return 0
	}
	failure, _ := errors.AsType[launch.Failure](err)
	return max(1, failure.Status)
}

// catchSignals has an interrupt call stop.
func catchSignals(stop func()) {
	interrupted, _ := interruptible() // It lasts as long as the process.
	context.AfterFunc(interrupted, stop)
	// A write to a client that is gone must fail rather than kill, so that the server is still stopped.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}

// guardedOutput is the standard output, which the client hears nothing from before the signals are caught.
type guardedOutput struct{ catchSignals func() }

func (o *guardedOutput) Write(message []byte) (int, error) {
	o.catchSignals()
	return os.Stdout.Write(message)
}

// bridged is the server of a bridge's entry.
type bridged struct {
	server  spec.Server
	machine host.Machine
	// conn is set by relay, before it writes anything.
	conn launch.Connection
}

// lazily has the relay, and so every secret, wait until a request needs the server.
func (b *bridged) lazily(args []string) lazy.Options {
	dir, _ := os.Getwd() // A directory that is gone is one more key.
	key := append([]string{dir}, args...)
	for _, name := range b.server.Tree.LazyEnv {
		key = append(key, b.machine.Getenv(name))
	}
	store := packages.OpenStore(b.machine)
	store.HoldForLife(b.server.Tree.Digest)
	return lazy.Options{
		Dir:       store.RecordsDir(b.server.Tree.Digest),
		Key:       key,
		Run:       b.relay,
		IsPrivate: func(answer string) bool { return b.conn.Redact(answer) != answer },
	}
}

// relay relays to the server or, if it cannot be prepared, tells the client why.
func (b *bridged) relay(ctx context.Context, in io.Reader, out io.Writer) error {
	server, m := b.server, b.machine
	conn, unprepared := prepareEntry(ctx, server, m)
	b.conn = conn
	o := bridge.Options{Server: conn, Filter: server.Filter(), Stderr: os.Stderr}
	o.Report = func(err error) { reportEntry(string(argv.Bridge), conn, err) }
	if server.Transport != spec.Stdio {
		o.Reread = func(ctx context.Context) (launch.Connection, error) {
			return launch.Prepare(server, m, launch.Resolver(ctx, m))
		}
	}
	if signIn := oauth.For(server, conn, m); signIn != nil {
		o.Keeper = signIn.Keeper()
	}
	if unprepared != nil {
		return bridge.Refuse(ctx, in, out, o, unprepared)
	}
	return bridge.Run(ctx, in, out, o)
}

// adoptNetworkVariables puts the proxy and certificate variables right for the libraries that read them. A client may
// have forwarded one under another name or, if it is not set, as the reference itself.
func adoptNetworkVariables(m host.Machine) {
	for _, name := range argv.NetworkVariables {
		value := launch.Variable(name, m)
		if value != m.Getenv(name) {
			_ = os.Setenv(name, value)
		}
	}
}
