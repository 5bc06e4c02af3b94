package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/doctor/probe"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// examination is the work on one subject.
type examination struct {
	options Options
	secrets *secrets
	results probeResults
	subject *Subject
	// signIn is nil unless the subject uses one.
	signIn *oauth.SignIn
	report Report
}

// probeResults spares a second start to the forms of a server that differ only in their filters.
type probeResults map[string]probe.Result

func (e *examination) run(ctx context.Context) Report {
	s := e.subject
	e.report = Report{
		Server:    s.ID,
		Origin:    s.Origin,
		Clients:   s.ClientNames(),
		Directory: s.Directory,
		Transport: s.Server.Transport,
		Pending:   s.clientsWhere(func(c Client) bool { return c.Pending }),
		Blocked:   s.clientsWhere(func(c Client) bool { return c.Blocked }),
		Status:    OK,
	}
	if s.Skip != "" {
		e.report.Status, e.report.Message = Skipped, s.Skip
		return e.report
	}
	conn, err := e.prepare(ctx)
	if err != nil {
		e.fail("", failureToPrepare(err))
		return e.report
	}
	e.signIn = oauth.For(s.Server, conn, e.options.Machine)
	result := e.probe(ctx, conn)
	switch failure := result.Failure; {
	case failure == nil:
		e.measure(result)
		e.checkLockedTools(result)
		e.checkDesktopPath(conn)
		e.checkLiterals()
		e.checkSignIn()
	case e.wantsSignIn(ctx, *failure):
		e.demandSignIn(*failure)
	default:
		e.report.Stderr = result.Stderr
		e.fail("", explainPath(conn, *failure))
	}
	return e.report
}

// prepare resolves the subject as its clients would, in the directory in which they would start it.
func (e *examination) prepare(ctx context.Context) (launch.Connection, error) {
	s := e.subject
	machine := e.options.Machine
	machine.Project = cmp.Or(s.Directory, machine.Project)
	if s.Origin != Declared {
		if err := checkEntry(s.Clients[0], machine.Project); err != nil {
			return launch.Connection{}, err
		}
	}
	reveal := func(ref *spec.Ref) (string, error) {
		if ref.Kind == spec.Directory {
			return launch.Resolve(ctx, ref, machine)
		}
		return e.resolve(ctx, ref)
	}
	conn, err := packages.Prepare(ctx, s.Server, machine, reveal)
	if err != nil && diag.From(err)[0].Code == diag.PackageFailed {
		// apply installs nothing for a server that waits for a secret, so that is the cause to name.
		if _, secretErr := launch.Prepare(s.Server, machine, reveal); secretErr != nil {
			err = secretErr
		}
	}
	conn.Dir = host.PathFrom(machine.Project, conn.Dir)
	return conn.Hiding(slices.Concat(s.Secrets, e.options.Private)), err
}

// checkEntry finds what would stop a client before it reaches the server that an entry stands for.
func checkEntry(c Client, dir string) error {
	if fault := c.Entry.Fault(); fault != "" {
		return launch.Failf(launch.InvalidEntry, "%s refuses the entry: %s", c.Target.Name, fault).Next("repair it")
	}
	// The program may be mcpsw itself, or start with a ~ that this client takes as it is.
	written := c.Entry.AsWritten()
	command, isPlain := written.Command.Plain()
	_, route := c.Entry.Server()
	if !isPlain || route == adapters.Native && !strings.HasPrefix(command, "~") {
		return nil
	}
	_, err := launch.Connection{Command: command, Dir: dir}.LookPath(os.Getenv("PATH"))
	return err
}

func (e *examination) probe(ctx context.Context, conn launch.Connection) probe.Result {
	server := e.subject.Server
	options := probe.Options{
		Timeout: cmp.Or(e.options.Timeout, server.StartupTimeout, defaultTimeout),
		Version: e.options.Version,
	}
	if e.signIn != nil {
		options.Keeper = e.signIn.PassiveKeeper()
	}
	server.AllowTools, server.DenyTools = nil, nil
	key := fmt.Sprintf("%s %#v %v", formOf(server), conn, options.Timeout)
	result, known := e.results[key]
	if !known {
		result = probe.Check(ctx, conn, options)
		e.results[key] = result
	}
	return result
}

// fail records a failure, which concerns one client or, with no name, all of the subject's.
func (e *examination) fail(client string, failure launch.Failure) {
	if e.report.Status != Failed {
		e.report.Status, e.report.Cause, e.report.Message = Failed, failure.Cause, failure.Message
	}
	if e.subject.Origin == Drifted {
		failure.Message = "the entry was edited outside mcpsw, and fails: " + failure.Message
		failure = failure.Next("`mcpsw plan` shows the edit, and `mcpsw apply --force` undoes it")
	}
	e.note(client, failure.Diagnostic)
}

func (e *examination) note(client string, d diag.Diagnostic) {
	if e.subject.Origin != Declared {
		client = e.subject.Clients[0].Target.Name
	}
	e.report.Diagnostics = append(e.report.Diagnostics, d.For(client, e.subject.ID).At(e.subject.Place))
}
