package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// shortfall is what a command needs that this shell's PATH has, and an app's may not.
type shortfall struct {
	// program and interpreter are full paths. Each is empty if an app would find it too.
	program, interpreter string
}

// checkDesktopPath warns of the programs that this shell finds and an app may not: the server's own, those of its
// secrets, and the interpreters that they name.
func (e *examination) checkDesktopPath(conn launch.Connection) {
	if conn.Command != "" {
		lacks := shortfallOf(conn)
		e.warnOfShortfall(conn, lacks, adviceForServer(conn, lacks))
	}
	for _, secret := range e.subject.Server.Refs() {
		if secret.Kind != spec.FromCommand {
			continue
		}
		// It runs with the entry's variables, of which PATH may be one.
		command := conn
		command.Command = e.options.Machine.Expand(secret.Command[0])
		lacks := shortfallOf(command)
		e.warnOfShortfall(command, lacks, adviceForSecret(secret, command, lacks))
	}
}

func shortfallOf(conn launch.Connection) shortfall {
	var lacks shortfall
	program, err := conn.LookPath(os.Getenv("PATH"))
	if err != nil {
		return lacks
	}
	if _, err := conn.LookPath(launch.DesktopPath()); err != nil {
		lacks.program = program
	}
	conn.Command = interpreterOf(program)
	if conn.Command == "" {
		return lacks
	}
	if _, err := conn.LookPath(launch.DesktopPath()); err != nil {
		// It stays empty if the shell lacks it too, which the handshake would have shown.
		lacks.interpreter, _ = conn.LookPath(os.Getenv("PATH"))
	}
	return lacks
}

// interpreterOf returns the program that a script has env look up on PATH, as npx does node, or "".
func interpreterOf(program string) string {
	words, _, _ := launch.Shebang(program) // What cannot be read names none.
	if len(words) == 0 || filepath.Base(words[0]) != "env" {
		return ""
	}
	for _, word := range words[1:] {
		if !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return word
		}
	}
	return ""
}

func (e *examination) warnOfShortfall(conn launch.Connection, lacks shortfall, advice string) {
	if lacks == (shortfall{}) {
		return
	}
	what := fmt.Sprintf("%q is", conn.Command)
	if lacks.interpreter != "" {
		what = fmt.Sprintf("%q needs %s, which is", conn.Command, filepath.Base(lacks.interpreter))
	}
	const format = "%s only on your shell's PATH, which %s may not have when it is started from the desktop"
	for _, client := range e.subject.clientsWhere(func(c Client) bool { return c.Target.Client.Desktop }) {
		warning := diag.Warningf(diag.ServerDoubtful, format, conn.Redact(what), client)
		e.note(client, warning.Next("%s", conn.Redact(advice)))
	}
}

func adviceForServer(conn launch.Connection, lacks shortfall) string {
	var settings []string
	if lacks.program != "" {
		settings = append(settings, fmt.Sprintf("command = %q", lacks.program))
	}
	if lacks.interpreter != "" {
		settings = append(settings, fmt.Sprintf("env = { PATH = %q }", pathWith(conn, lacks)))
	}
	return "set " + strings.Join(settings, " and ")
}

// adviceForSecret puts PATH into the command itself, since a remote server has no env.
func adviceForSecret(secret *spec.Ref, conn launch.Connection, lacks shortfall) string {
	if lacks.interpreter == "" {
		return fmt.Sprintf("start the command of %s with %q", secret, lacks.program)
	}
	path := "PATH=" + pathWith(conn, lacks)
	return fmt.Sprintf(`start the command of %s with "/usr/bin/env", %q, %q`, secret, path, conn.Command)
}

// pathWith returns a PATH that has what an app's lacks.
func pathWith(conn launch.Connection, lacks shortfall) string {
	var dirs []string
	for _, program := range []string{lacks.program, lacks.interpreter} {
		if program != "" {
			dirs = append(dirs, filepath.Dir(program))
		}
	}
	rest, set := conn.Variable("PATH")
	if !set {
		rest = launch.DesktopPath()
	}
	return strings.Join(append(slices.Compact(dirs), rest), string(filepath.ListSeparator))
}

// explainPath adds to a failure that the server's own PATH is what hides its command.
func explainPath(conn launch.Connection, failure launch.Failure) launch.Failure {
	if failure.Cause != launch.CommandNotFound {
		return failure
	}
	shell := conn
	shell.Env = nil
	found, err := shell.LookPath(os.Getenv("PATH"))
	if err != nil {
		return failure
	}
	failure.Message += ", which is only on your shell's PATH, not on the one in the server's env"
	return failure.Next("set command = %q", conn.Redact(found))
}
