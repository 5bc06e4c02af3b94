package launch_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpsw/mcpsw/adapters/launch"
	"github.com/mcpsw/mcpsw/manifest"
	_ "github.com/mcpsw/mcpsw/manifest/seeded"
)

func anything(string) bool { return true }

// without is a client that mangles any text that holds one of the fragments.
func without(fragments ...string) func(string) bool {
	return func(text string) bool {
		return !slices.ContainsFunc(fragments, func(f string) bool { return strings.Contains("\x00"+text, f) })
	}
}

func text(parts ...any) (t manifest.Text) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			t = t.Append(manifest.Part{Text: part})
		case *manifest.Secret:
			t = t.Append(manifest.Part{Ref: part})
		case manifest.Part:
			t = t.Append(part)
		}
	}
	return t
}

func words(args []manifest.Text) []string {
	var out []string
	for _, arg := range args {
		out = append(out, arg.String())
	}
	return out
}

// describe spells out all that an entry must carry.
func describe(s manifest.Server) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s allow=%#v deny=%q\n", s.Transport, s.AllowTools, s.DenyTools)
	for site, t := range s.Texts() {
		if b.WriteString(site.Attribute); site.Attribute != "args" {
			fmt.Fprintf(&b, " %q", site.Name)
		}
		for _, p := range t {
			if r := p.Ref; r == nil {
				fmt.Fprintf(&b, " %q/%t", p.Text, p.Raw)
			} else if fmt.Fprintf(&b, " <%q %q %q %q>", r.Env, r.File, r.Dotenv, r.Command); r.Dotenv != "" {
				b.WriteString(r.Name)
			}
		}
		b.WriteString("\n")
	}
	return b.String()
}

// These words stand in users' files. A change that alters one needs a new format, and Decode must go on reading these.
func TestFormat1(t *testing.T) {
	file := &manifest.Secret{Name: "linear", File: "~/my keys/linear"}
	dotenv := &manifest.Secret{Name: "DB_URL", Dotenv: ".env"}
	command := &manifest.Secret{Name: "a/b", Command: []string{"op", "read", "op://My Vault/x", ""}}
	awkward := manifest.Server{
		Transport: manifest.Stdio, Command: text("./run"), Cwd: text("~/src"),
		Args: manifest.Literals("a$b", "${X}", "{env:X}", "", "@[env:X]", `C:\%T%`, "~/é~"),
	}
	for name, c := range map[string]struct {
		mode   launch.Mode
		server manifest.Server
		safe   func(string) bool
		want   []string
	}{
		"every source": {launch.Exec, manifest.Server{
			Transport: manifest.Stdio, Command: text("npx"), Args: []manifest.Text{text("--db=", dotenv), text("--")}, Cwd: text("/my src"),
			Env: manifest.Pairs{{Name: "A", Value: text(manifest.EnvRef("B"))}, {Name: "K", Value: text(file, ":", command, file)}},
		}, anything, []string{
			"exec", "--format=1", "--secret", "DB_URL=dotenv:.env", "--secret", "linear=file:~/my keys/linear",
			"--secret", "a:2Fb=command:op read op://My@[u+20]Vault/x ", "--cwd=/my src", "--env", "A=@[env:B]",
			"--env", "K=@[secret:linear]:@[secret:a:2Fb]@[secret:linear]", "--", "npx", "--db=@[secret:DB_URL]", "--",
		}},
		"a client that expands nothing": {launch.Exec, awkward, anything, []string{
			"exec", "--format=1", "--cwd=~/src", "--", "./run", "a$b", "${X}", "{env:X}", "", "@[u+40][env:X]", `C:\%T%`, "~/é~",
		}},
		"a client that expands braces and paths": {launch.Exec, awkward, without("${", "\x00~/", "\x00./"), []string{
			"exec", "--format=1", "--cwd=~/src", "--", "@[u+2e]/run", "a$b", "@[u+24]{X}", "{env:X}", "", "@[u+40][env:X]", `C:\%T%`, "@[u+7e]/é~",
		}},
		"a client that expands like a shell": {launch.Exec, awkward, without("$", "{env:", `\`, "%"), []string{
			"exec", "--format=1", "--cwd=~/src", "--", "./run", "a@[u+24]b", "@[u+24]{X}", "@[u+7b]env:X}", "", "@[u+40][env:X]", "C:@[u+5c]@[u+25]T@[u+25]", "~/é~",
		}},
		"sse": {launch.Bridge, manifest.Server{
			Transport: manifest.SSE, URL: text("https://example.com/sse"), AllowTools: []string{"a", "b"}, DenyTools: []string{"c"},
			Headers: manifest.Pairs{{Name: "Authorization", Value: text("Bearer ", manifest.EnvRef("T"))}},
		}, anything, []string{
			"bridge", "--format=1", "--allow-tool", "a", "--allow-tool", "b", "--deny-tool", "c", "--transport=sse",
			"--header", "Authorization: Bearer @[env:T]", "--url", "https://example.com/sse",
		}},
		"no tools": {launch.Bridge, manifest.Server{Transport: manifest.HTTP, URL: text("https://example.com"), AllowTools: []string{}}, anything, []string{
			"bridge", "--format=1", "--no-tools", "--url", "https://example.com",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := words(launch.Encode(c.mode, c.server, c.safe)); !slices.Equal(got, c.want) {
				t.Errorf("encoded as\n%q, want\n%q", got, c.want)
			}
			mode, got, err := launch.Decode(manifest.Literals(c.want...))
			if err != nil || mode != c.mode || describe(got) != describe(c.server) {
				t.Errorf("decoded as %s, %v\n%swant\n%s", mode, err, describe(got), describe(c.server))
			}
		})
	}
}

func TestDecodeReversesEncode(t *testing.T) {
	fragments := strings.Split("a|é|\xff|$|${X}|{env:X}|%|`|\\|~/|./|@|[|]|@[|@[env:X]|u+24]|=|:| |--|--env|\n", "|")
	word := func(least int) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(fragments), least, 4), func(s []string) string { return strings.Join(s, "") })
	}
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(word(1), 3, 3, rapid.ID).Draw(t, "names")
		secrets := []*manifest.Secret{
			{Env: word(1).Draw(t, "env")},
			{Name: names[0], File: word(1).Draw(t, "file")},
			{Name: names[1], Dotenv: word(1).Draw(t, "dotenv")},
			{Name: names[2], Command: append([]string{word(1).Draw(t, "program")}, rapid.SliceOfN(word(0), 0, 2).Draw(t, "words")...)},
		}
		part := rapid.OneOf(
			rapid.Map(word(1), func(s string) manifest.Part { return manifest.Part{Text: s} }),
			rapid.Map(rapid.SampledFrom(secrets), func(s *manifest.Secret) manifest.Part { return manifest.Part{Ref: s} }),
			rapid.Just(manifest.Part{Text: "${workspaceFolder}", Raw: true}),
		)
		value := func(least int) *rapid.Generator[manifest.Text] {
			return rapid.Map(rapid.SliceOfN(part, least, 3), func(p []manifest.Part) manifest.Text { return manifest.Text{}.Append(p...) })
		}
		var pairs manifest.Pairs
		for _, name := range names {
			pairs = append(pairs, manifest.Pair{Name: name, Value: value(0).Draw(t, "value")})
		}
		mode, s := launch.Bridge, manifest.Server{Transport: rapid.SampledFrom([]manifest.Transport{manifest.Stdio, manifest.HTTP, manifest.SSE}).Draw(t, "transport")}
		if s.Transport == manifest.Stdio {
			s.Command, s.Args, s.Env, s.Cwd = value(1).Draw(t, "command"), rapid.SliceOfN(value(0), 0, 3).Draw(t, "args"), pairs, value(0).Draw(t, "cwd")
			mode = rapid.SampledFrom([]launch.Mode{launch.Exec, launch.Bridge}).Draw(t, "mode")
		} else {
			s.URL, s.Headers = value(1).Draw(t, "url"), pairs
		}
		if mode == launch.Bridge {
			s.AllowTools, s.DenyTools = rapid.SampledFrom([][]string{nil, {}, names}).Draw(t, "allow"), names[:rapid.IntRange(0, 2).Draw(t, "deny")]
		}
		safe := without(rapid.SliceOf(rapid.SampledFrom([]string{"$", "${", "{env:", "%", "`", `\`, "\x00~/", "\x00./"})).Draw(t, "client")...)

		args := launch.Encode(mode, s, safe)
		for _, arg := range args {
			for i, p := range arg {
				if p.Ref != nil || !p.Raw && !safe(strings.Repeat("x", i)+p.Text) {
					t.Fatalf("the client would mangle %q", arg)
				}
			}
		}
		gotMode, got, err := launch.Decode(args)
		if err != nil || gotMode != mode || describe(got) != describe(s) {
			t.Fatalf("%q decoded as %s, %v\n%swant\n%s", words(args), gotMode, err, describe(got), describe(s))
		}
	})
}

func TestDecodeRefuses(t *testing.T) {
	for args, want := range map[string]string{
		"run -- x":                        "neither exec nor bridge",
		"exec":                            "command is missing",
		"exec npx":                        "must follow --",
		"exec --format=2 --new -- x":      `reads format 1, not "2"`,
		"exec --url http://x":             `unknown flag "--url"`,
		"exec --no-tools -- x":            `unknown flag "--no-tools"`,
		"exec --cwd":                      "--cwd needs a value",
		"exec --env hunter2 -- x":         "--env takes NAME=VALUE",
		"exec --secret a=vault:x -- x":    "--secret takes",
		"exec -- x @[secret:a]":           `no --secret says where "a" is kept`,
		"bridge --header A:b":             "--url is missing",
		"bridge --header hunter2 --url u": "--header takes",
		"bridge --url u -- x":             "do not go with a command",
		"bridge --transport=ws --url u":   "--transport takes http or sse",
	} {
		_, _, err := launch.Decode(manifest.Literals(strings.Fields(args)...))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}

func TestVariables(t *testing.T) {
	s := manifest.Server{Command: text("x"), Args: []manifest.Text{
		text(manifest.EnvRef("A"), &manifest.Secret{Name: "f", File: "f"}, &manifest.Secret{Name: "b", Env: "B"}, manifest.EnvRef("A")),
	}}
	if got := launch.Variables(s); !slices.Equal(got, []string{"A", "B"}) {
		t.Errorf("got %q", got)
	}
}
