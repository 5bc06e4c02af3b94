package launch_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// resolves checks a secret's value or, where want starts with "!", the cause of its failure.
func resolves(ctx context.Context, t *testing.T, secret spec.Ref, m host.Machine, want string) {
	t.Helper()
	got, err := launch.Resolve(ctx, &secret, m)
	cause, fails := strings.CutPrefix(want, "!")
	switch {
	case !fails && (err != nil || got != want):
		t.Errorf("got %q, %v; want %q", got, err, want)
	case fails && (err == nil || !strings.Contains(err.Error(), cause)):
		t.Errorf("got %q, %v; want the error %q", got, err, cause)
	case fails && diag.From(err)[0].Code != diag.SecretMissing:
		t.Errorf("%q is not about a missing secret", err)
	case fails && (strings.Contains(err.Error(), "\n") || strings.Contains(err.Error(), "hunter2")):
		t.Errorf("%q has several lines, or the value", err)
	}
}

func TestResolveVariable(t *testing.T) {
	for value, want := range map[string]string{
		"a$b": "a$b", "${OTHER}": "${OTHER}", "": "!not set", "${T}": "!not set", "${env:T}": "!not set", " ": "!empty",
	} {
		m := host.Machine{Getenv: func(name string) string { return map[string]string{"T": value}[name] }}
		resolves(t.Context(), t, spec.Ref{Env: "T"}, m, want)
	}
}

func TestResolveDefault(t *testing.T) {
	for value, want := range map[string]string{"set": "set", "": "usual", "${T:-usual}": "usual", "{env:T}": "usual"} {
		m := host.Machine{Getenv: func(name string) string { return map[string]string{"T": value}[name] }}
		resolves(t.Context(), t, spec.Ref{Env: "T", Default: new("usual")}, m, want)
	}
	unset := host.Machine{Getenv: func(string) string { return "" }}
	resolves(t.Context(), t, spec.Ref{Env: "T", Default: new("")}, unset, "")
}

func TestResolveFiles(t *testing.T) {
	m := host.Machine{Home: t.TempDir()}
	file := spec.Ref{Kind: spec.FromFile, Name: "K", Path: "~/s"}
	resolves(t.Context(), t, file, m, "!secret.K has no value: the file ~/s does not exist")
	for secret, cases := range map[*spec.Ref]map[string]string{
		{Kind: spec.FromFile, Name: "K", Path: "~/s"}: {
			"a$b\n": "a$b", " a \r\n": " a ", "a\nb\n\n": "a\nb\n", "\ufeffa": "a", "\xff\xfea\x00\r\x00\n\x00": "a",
			"": "!empty", "\r\n": "!empty", "hunter2\x00": "!NUL", strings.Repeat("x", 16<<20+1): "!limit of 16 MiB",
		},
		{Kind: spec.FromDotenv, Name: "K", Key: "K", Path: "~/s"}: {
			"K=pa$SWORD1":                        "pa$SWORD1",
			"\ufeffK=a\r\nL=b\r\n":               "a",
			"  export K = a=b  # note":           "a=b",
			"K=a#b":                              "a#b",
			`K="a\n${X} # b" # "note"`:           `a\n${X} # b`,
			`K='it's'`:                           "it's",
			"K=\"a\r\nb\"\r\n":                   "a\nb",
			"K=old\nK=new\n#K=no\n# K=no":        "new",
			"K=a\nPEM='x\nK=inside\n'\nnonsense": "a",
			"L='open\nK=a":                       "a",
			"K=\"hunter2\n":                      "!never closed",
			"KK=hunter2\nk=hunter2":              "!not set",
			"export K=\"a\";\nL=\"hunter2\"":     "a",
			"K='a'#prod\nL='hunter2'":            "a",
			"K=\"a\"; L=\"hunter2\"":             "a",
			"L=\"hunter2\"; K=\"a\"":             "a",
			"export K=\"a\" L=\"hunter2\"":       "a",
			"K=a\rL=hunter2\r":                   "a",
			`K="a";b"`:                           `a";b`,
			"K=\"x\nYQ=\"\nL=\"b\"":              "x\nYQ=",
			"K=\"a\",\nL=\"hunter2\"":            "!after its closing quote",
			"K=\"a\nL=\"hunter2\"":               "!never closed",
			"L=\"open\nK=\"a\"":                  "a",
			"K= # none":                          "!empty",
		},
	} {
		for content, want := range cases {
			if err := os.WriteFile(filepath.Join(m.Home, "s"), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			resolves(t.Context(), t, *secret, m, want)
		}
	}
}

func command(words ...string) spec.Ref {
	return spec.Ref{Kind: spec.FromCommand, Name: "K", Command: words}
}

func TestResolveCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for sh")
	}
	for script, want := range map[string]string{
		`echo 'a$b'; echo noise >&2`:             "a$b",
		"cat; echo no input":                     "no input",
		"sleep 1 & echo agent":                   "agent",
		"echo hunter2; echo hunter2 >&2; exit 3": "!the command sh: exit status 3",
		"true":                                   "!empty",
		"exec cat /dev/zero":                     "!limit",
	} {
		resolves(t.Context(), t, command("sh", "-c", script), host.Machine{}, want)
	}
	resolves(t.Context(), t, command("no-such-program"), host.Machine{}, "!not found")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	resolves(ctx, t, command("sleep", "60"), host.Machine{}, "!deadline")
}
