package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

const useFile = "keep the value in a file or command secret, which reaches every client whole"

// secrets resolves each secret once and one at a time, so that a password manager asks once.
type secrets struct {
	machine host.Machine
	mu      sync.Mutex
	known   []resolved
}

type resolved struct {
	secret *spec.Ref
	value  string
	err    error
}

func (s *secrets) resolve(ctx context.Context, secret *spec.Ref) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.known {
		if r.secret.SameSource(secret) {
			return r.value, r.err
		}
	}
	value, err := launch.Resolve(ctx, secret, s.machine)
	s.known = append(s.known, resolved{secret: secret, value: value, err: err})
	return value, err
}

// resolve returns a secret's value. For a variable, it also follows the value through each client.
func (e *examination) resolve(ctx context.Context, secret *spec.Ref) (string, error) {
	inShell, err := e.secrets.resolve(ctx, secret)
	if secret.Kind != spec.FromEnv {
		return inShell, err
	}
	found := inShell
	var lacking []string
	for _, c := range e.subject.Clients {
		if secret.Inlined(c.Target.Name) {
			continue
		}
		value := cmp.Or(inShell, e.ownValue(ctx, c.Target, secret.Env))
		found = cmp.Or(found, value)
		if value == "" {
			lacking = append(lacking, c.Target.Name)
		} else {
			e.checkDamage(c, secret.Env, value)
			e.checkEmpty(c, secret.Env)
		}
	}
	if err == nil {
		return inShell, nil
	}
	e.checkOwnFiles(ctx, secret.Env, lacking, found != "")
	if found == "" {
		return "", err
	}
	return found, nil
}

// checkDamage fails a client that would alter a variable's value.
func (e *examination) checkDamage(c Client, variable, value string) {
	damage := c.Target.Client.Dialect.Damages(c.Entry, variable, value)
	if damage == "" {
		return
	}
	const format = "the value of %s would not arrive whole: %s %s"
	e.fail(c.Target.Name, launch.Failf(launch.SecretDamaged, format, variable, c.Target.Name, damage).Next(useFile))
}

// checkEmpty fails a client that would hand the server an empty variable, where the others give its default.
func (e *examination) checkEmpty(c Client, variable string) {
	machine := e.options.Machine
	if c.Entry == nil || !slices.Contains(c.Entry.IgnoredDefaults(), variable) {
		return
	}
	if machine.HasEnv(variable) && machine.Getenv(variable) == "" {
		const format = "%s is set but empty, and %s would pass that on in place of the default"
		failure := launch.Failf(launch.SecretDamaged, format, variable, c.Target.Name)
		e.fail(c.Target.Name, failure.Next("unset the variable, or give it a value"))
	}
}

// checkOwnFiles explains a variable that only a client's own .env file sets. It looks beyond the server's clients,
// since a variable is often left where another client had it.
func (e *examination) checkOwnFiles(ctx context.Context, variable string, lacking []string, anyHasIt bool) {
	var paths []string
	for _, target := range e.options.Targets {
		if e.ownValue(ctx, target, variable) != "" {
			paths = append(paths, e.options.Machine.Abbreviate(target.EnvFile))
		}
	}
	slices.Sort(paths)
	files := strings.Join(slices.Compact(paths), " and ")
	const only = "%s is set only in a client's own %s, so "
	switch {
	case files == "":
	case len(lacking) > 0:
		clients := strings.Join(lacking, ", ")
		failure := launch.Failf(launch.VariableInOneClient, only+"%s will not get it", variable, files, clients)
		e.fail("", failure.Next(useFile))
	case anyHasIt:
		e.note("", diag.Notef(diag.SecretMissing, only+"other clients would not get it", variable, files))
	}
}

// ownValue returns what the client's own .env file sets a variable to, or "".
func (e *examination) ownValue(ctx context.Context, target *adapters.Target, variable string) string {
	path := target.EnvFile
	if path == "" {
		return ""
	}
	value, _ := e.secrets.resolve(ctx, &spec.Ref{Kind: spec.FromDotenv, Name: variable, Key: variable, Path: path})
	return value
}

// checkLiterals finds the literal values that a client would replace, given the variables that are set here.
func (e *examination) checkLiterals() {
	const format = "the value of %s is the name of a variable that is set, " +
		"and a reader of %s would pass on that variable instead"
	machine := e.options.Machine
	for _, c := range e.subject.Clients {
		if c.Entry == nil {
			continue
		}
		for _, name := range c.Entry.Misread(machine.Getenv) {
			warning := diag.Warningf(diag.ServerDoubtful, format, name, machine.Abbreviate(c.Target.Usual.File.Path))
			e.note(c.Target.Name, warning.Next("unset that variable where the client is started"))
		}
	}
}
