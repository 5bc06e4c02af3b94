package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

const (
	// secretTimeout leaves a person time to unlock a password manager.
	secretTimeout = 2 * time.Minute
	// MaxSecretSize is the most that is read of a secret's file or command.
	MaxSecretSize = 16 << 20
)

// Resolve returns the value of a reference, which is blank only by its own default. Its errors are failures.
func Resolve(ctx context.Context, ref *spec.Ref, m host.Machine) (string, error) {
	if ref.Kind == spec.Directory {
		return directory(ref.Dir, m)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, secretTimeout, fmt.Errorf("no answer within %v", secretTimeout))
	defer cancel()
	value, err := read(ctx, ref, m)
	switch {
	case errors.Is(err, errNotSet) && ref.Default != nil:
		return *ref.Default, nil
	case err != nil:
		return "", missing(ref, m, err)
	case strings.TrimSpace(value) == "":
		return "", missing(ref, m, errors.New("it is empty"))
	case strings.ContainsRune(value, 0):
		return "", missing(ref, m, errors.New("it holds a NUL byte, which no variable, argument or header can"))
	}
	return value, nil
}

// Resolver returns Resolve for one context and machine.
func Resolver(ctx context.Context, m host.Machine) spec.Reveal {
	return func(ref *spec.Ref) (string, error) { return Resolve(ctx, ref, m) }
}

func read(ctx context.Context, secret *spec.Ref, m host.Machine) (string, error) {
	switch secret.Kind {
	case spec.FromEnv:
		return fromVariable(secret.Env, m)
	case spec.FromFile:
		text, err := fromFile(ctx, SecretPath(secret, m))
		return WithoutFinalBreak(text), err
	case spec.FromDotenv:
		text, err := fromFile(ctx, SecretPath(secret, m))
		if err != nil {
			return "", err
		}
		return dotenvValue(text, secret.Key)
	default:
		text, err := fromCommand(ctx, secret.Command, m)
		return WithoutFinalBreak(text), err
	}
}

// SourceOf says where a secret is kept. Of a command it names only the program.
func SourceOf(secret *spec.Ref, m host.Machine) string {
	switch secret.Kind {
	case spec.FromEnv:
		return "the variable " + secret.Env
	case spec.FromFile:
		return "the file " + m.Abbreviate(secret.Path)
	case spec.FromDotenv:
		return secret.Key + " in " + m.Abbreviate(secret.Path)
	default:
		return "the command " + secret.Command[0]
	}
}

// missing says why a secret has no value, and how to give it one.
func missing(secret *spec.Ref, m host.Machine, err error) Failure {
	why := ": " + disk.Cause(err).Error()
	if rest, isAboutSource := strings.CutPrefix(why, ": it "); isAboutSource {
		why = " " + rest
	} else if secret.Kind == spec.FromFile && errors.Is(err, fs.ErrNotExist) {
		why = " does not exist"
	}
	failure := Failf(SecretMissing, "%s has no value: %s%s", secret, SourceOf(secret, m), why)
	switch secret.Kind {
	case spec.FromEnv:
		return failure.Next("set it where the client is started, or keep the value in a file or command secret")
	case spec.FromFile:
		return failure.Next("run `mcpsw secret set %s`", secret.Name)
	case spec.FromDotenv:
		return failure.Next("add a line %s=VALUE to that file", secret.Key)
	default:
		return failure.Next("run the secret's command in a terminal to see what it needs")
	}
}

func fromVariable(name string, m host.Machine) (string, error) {
	if value := Variable(name, m); value != "" {
		return value, nil
	}
	return "", errNotSet
}

// Variable returns a variable's value as a client may have forwarded it, or "" if it is not set.
func Variable(name string, m host.Machine) string {
	for _, value := range []string{m.Getenv(name), m.Getenv(argv.AliasPrefix + name)} {
		// Asked to forward a variable that is not set, some clients pass on the reference itself.
		match, isReference := reference.Whole(value)
		if value != "" && (!isReference || match.Body != name) {
			return value
		}
	}
	return ""
}

func fromFile(ctx context.Context, path string) (string, error) {
	type result struct {
		text []byte
		err  error
	}
	// Password managers serve files through named pipes, which block until someone writes.
	done := make(chan result, 1)
	go func() {
		f, err := os.Open(path)
		if err != nil {
			done <- result{err: err}
			return
		}
		defer f.Close()
		text, err := host.ReadText(f, MaxSecretSize)
		done <- result{text: text, err: err}
	}()
	select {
	case r := <-done:
		return string(r.text), r.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// fromCommand gives the command no input, which would be the client's, and drops its stderr, which may quote the value.
func fromCommand(ctx context.Context, words []string, m host.Machine) (string, error) {
	cmd := exec.CommandContext(ctx, m.Expand(words[0]), words[1:]...)
	cmd.Dir = m.Project
	if err := throughInterpreter(cmd); err != nil {
		return "", err
	}
	output, stdout := io.Pipe()
	defer output.Close()
	cmd.Stdout = stdout
	// An agent that the command leaves running may keep its output open.
	cmd.WaitDelay = 100 * time.Millisecond
	go func() {
		err := cmd.Run()
		if errors.Is(err, exec.ErrWaitDelay) {
			err = nil
		}
		stdout.CloseWithError(cmp.Or(context.Cause(ctx), err))
	}()
	text, err := host.ReadText(output, MaxSecretSize)
	return string(text), err
}

// WithoutFinalBreak drops the one line break with which editors and programs end a value.
func WithoutFinalBreak(value string) string {
	if line, found := strings.CutSuffix(value, "\n"); found {
		return strings.TrimSuffix(line, "\r")
	}
	return value
}
