package adapters_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

func TestEquivalentSpellings(t *testing.T) {
	for _, c := range []struct {
		client, a, b string
		same         bool
	}{
		{"gemini", `{"httpUrl":"https://x"}`, `{"url":"https://x","type":"http"}`, true},
		{"gemini", `{"command":"c","env":{"A":"$A","B":"b"}}`,
			`{"command":"c","args":[],"env":{"B":"b","A":"${A}"}}`, true},
		{"qwen", `{"httpUrl":"https://x"}`, `{"url":"https://x","type":"http"}`, false},
		{"cline", `{"transport":{"type":"streamableHttp","url":"https://x"}}`,
			`{"type":"streamableHttp","url":"https://x"}`, true},
		{"cline", `{"url":"https://x"}`, `{"type":"streamableHttp","url":"https://x"}`, false},
		{"cline", `{"type":"http","url":"https://x"}`, `{"type":"streamableHttp","url":"https://x"}`, false},
		{"claude-code", `{"url":"https://x"}`, `{"type":"http","url":"https://x"}`, false},
		{"claude-code", `{"command":"cmd","args":["/c","npx","p"]}`,
			`{"type":"stdio","command":"npx","args":["p"]}`, true},
		{"cursor", `{"command":"npx -y p"}`, `{"command":"npx","args":["-y","p"]}`, true},
		{"kimi", `{"command":"npx -y p"}`, `{"command":"npx","args":["-y","p"]}`, false},
		{"openclaw", `{"command":"c","type":"local"}`, `{"command":"c"}`, true},
		{"openclaw", `{"url":"https://x","transport":"http","type":"http"}`,
			`{"url":"https://x","transport":"streamable-http"}`, false},
		{"kimi", `{"command":"c","env":{"N":1}}`, `{"command":"c","env":{"N":"1"}}`, false},
		{"openclaw", `{"command":"c","env":{"N":1}}`, `{"command":"c","env":{"N":"1"}}`, true},
		{"grok", `{"url":"https://x","headers":{"authorization":"Bearer $T"}}`,
			`{"url":"https://x","bearer_token_env_var":"T"}`, true},
	} {
		a, b := read(t, c.client, c.a), read(t, c.client, c.b)
		if a.Same(b, adapters.Connection) != c.same {
			t.Errorf("%s: %s and %s: same is not %v", c.client, c.a, c.b, c.same)
		}
	}
}

func TestFatalEntries(t *testing.T) {
	for _, c := range []struct {
		client, entry string
		fatal         bool
	}{
		{"codex", `{"command":"c","default_tools_approval_mode":"writes",` +
			`"tools":{"t":{"approval_mode":"approve"}}}`, false},
		{"codex", `{"command":"c","default_tools_approval_mode":"always"}`, true},
		{"codex", `{"command":"c","tools":{"t":{"approval_mode":"never"}}}`, true},
		{"openclaw", `{"command":"c","toolFilter":{"include":["t"]}}`, false},
		{"openclaw", `{"command":"c","toolFilter":{"include":[]}}`, true},
		{"openclaw", `{"command":"c","toolFilter":{"allow":["t"]}}`, true},
	} {
		if read(t, c.client, c.entry).Fatal() != c.fatal {
			t.Errorf("%s: %s: fatal is not %v", c.client, c.entry, c.fatal)
		}
	}
}

// Records hold these fingerprints, so a change would make every stored entry look edited.
func TestFingerprintsStayTheSame(t *testing.T) {
	var got []string
	for _, text := range []string{
		`{"command":"c","args":["a"],"env":{"B":"b"},"env_vars":["A"],"cwd":"/d","enabled":false,` +
			`"startup_timeout_sec":1,"tool_timeout_sec":2,"enabled_tools":["t"],"disabled_tools":["u"]}`,
		`{"url":"https://x","bearer_token_env_var":"T","scopes":["s"],` +
			`"oauth":{"client_id":"i","callback_port":9},"required":true}`,
	} {
		e := read(t, "codex", text)
		for _, field := range append(e.Fields(), "extra/required") {
			got = append(got, e.Fingerprint(field))
		}
	}
	const want = "a488b807d454f3ca fcbcf165908dd18a 52a5d4a071d82cae f5c6582d92d5cd54 6d504447c31d4e45 " +
		"7447f1d6e7592c98 2d58ef1cd935016f 0fb5d63c44a5650e de7d1b721a1e0632 daf59918c0d3a784 " +
		"19581e27de7ced00 5e666d6e2045dfbc"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s", strings.Join(got, " "))
	}
}

// Records have such strings as raw text, so reading them more finely must not change their fingerprints.
func TestDefaultsAndWorkspaceAreFingerprintedAsRaw(t *testing.T) {
	for client, arg := range map[string]string{"claude-code": "${A}/${B:-b}", "vscode": "${workspaceFolder}/a"} {
		e := read(t, client, `{"command":"run","args":["`+arg+`"]}`)
		if e.Fingerprint(adapters.Connection) != adapters.FingerprintOf(local(text(raw(arg)))) {
			t.Errorf("%s: the fingerprint of %s has changed", client, arg)
		}
	}
}

func TestLoginSurvivesOnlyItsOrigin(t *testing.T) {
	found := read(t, "cline", `{"type":"streamableHttp","url":"https://a.example/mcp","oauth":{"token":"t"}}`)
	parked := parse(t, `{"origin":"https://a.example:443","keys":{"oauth":{"token":"t"}}}`)
	fields := []adapters.Field{adapters.Connection}
	for address, kept := range map[string]bool{
		"https://a.example:443/mcp": true,
		"HTTPS://A.example/v2":      true,
		"https://a.example:8443":    false,
		"http://a.example/mcp":      false,
		"https://b.example/mcp":     false,
	} {
		wanted := deliver("cline", spec.Server{Transport: spec.HTTP, URL: text(address)}, false).Entry
		merged, _ := adapters.Merge(found, wanted, fields)
		unparked, _ := adapters.Unpark(wanted, fields, parked)
		if merged.Get("oauth").Exists() != kept || unparked.Get("oauth").Exists() != kept {
			t.Errorf("%s: kept is not %v", address, kept)
		}
	}
}

func TestKeysInOtherSpellings(t *testing.T) {
	to := recipient("codex")
	to.Dialect = &adapters.Dialect{
		Kinds: []adapters.Kind{{Means: spec.Stdio}, {Means: spec.HTTP}},
		Bare:  spec.HTTP,
		Keys:  adapters.Keys{Args: "argv", Cwd: "dir", Headers: adapters.Key{"request", "headers"}},
	}
	inDirectory := withCwd(text("/a"))
	inDirectory.Args = spec.Literals("x")
	found := to.Dialect.Read(parse(t, `{"url":"https://x","request":{"proxy":"p","headers":{"Old":"1"}}}`))
	for want, s := range map[string]spec.Server{
		`{"request":{"proxy":"p"},"command":"run","argv":["x"],"dir":"/a"}`: inDirectory,
		`{"url":"https://x","request":{"proxy":"p","headers":{"New":"2"}}}`: withHeader("New", text("2")),
		`{"url":"https://x","request":{"proxy":"p"}}`:                       remote(),
	} {
		d := adapters.Deliver(to, order(s, false))
		merged, _ := adapters.Merge(found, d.Entry, d.Fields)
		d.Entry = to.Dialect.Read(merged)
		back, _ := d.Entry.Server()
		if spelled(d) != want || adapters.FingerprintOf(back) != adapters.FingerprintOf(s) {
			t.Errorf("got %s, want %s; it reads back as %+v", spelled(d), want, back)
		}
	}
}

func randomTexts() *rapid.Generator[spec.Text] {
	literal := rapid.Map(rapid.SampledFrom([]string{
		"a", "B", " ", "$", "$$", "${X}", "$X", "{", "}", "{env:X}", "${env:X}", "{file:f}", "$(id)", "`", `\`, "%X%",
		"~/", "./", "@[", `"`, "'", "!", "é", "{{session_id}}", "${workspaceFolder}", "${X:-d}", "${{ secrets.X }}",
	}), func(s string) spec.Part { return spec.Part{Text: s} })
	reference := rapid.SampledFrom([]spec.Part{
		spec.EnvRef("TOKEN"), spec.EnvRef("lower"), withDefault("BASE", "a b"), workspace,
		{Ref: &spec.Ref{Kind: spec.FromFile, Name: "key", Path: "/k$y"}},
	})
	join := func(parts []spec.Part) spec.Text { return spec.Text{}.Append(parts...) }
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(literal, literal, reference), 0, 4), join)
}

func randomServers() *rapid.Generator[spec.Server] {
	return rapid.Custom(func(t *rapid.T) spec.Server {
		s := spec.Server{
			Transport:   rapid.SampledFrom([]spec.Transport{spec.Stdio, spec.HTTP, spec.SSE}).Draw(t, "transport"),
			ToolTimeout: rapid.SampledFrom([]time.Duration{0, time.Minute}).Draw(t, "timeout"),
		}
		if s.Transport != spec.Stdio {
			s.URL = text("https://x/").Append(randomTexts().Draw(t, "url")...)
			value := text("Bearer ").Append(randomTexts().Draw(t, "header")...)
			s.Headers = spec.Pairs{{Name: "Authorization", Value: value}}
			return s
		}
		s.Command = text(rapid.SampledFrom([]string{"run", "/my tools/run"}).Draw(t, "command"))
		s.Args = rapid.SliceOfN(randomTexts(), 0, 2).Draw(t, "args")
		s.Cwd = randomTexts().Draw(t, "cwd")
		name := rapid.SampledFrom([]string{"A", "TOKEN", "PYTHONPATH"}).Draw(t, "name")
		return withEnv(s, name, randomTexts().Draw(t, "env"))
	})
}

func sameTexts(a, b spec.Server) bool {
	texts := func(s spec.Server) []spec.Text {
		var all []spec.Text
		for _, text := range s.Texts() {
			all = append(all, text)
		}
		return all
	}
	return slices.EqualFunc(texts(a), texts(b), spec.Text.Equal)
}

// Whatever the route, an entry reads back as the server that it stands for, and any entry can be merged into any other.
func TestEntriesReadBackAndMerge(t *testing.T) {
	for _, client := range clients.All() {
		t.Run(client.Name, rapid.MakeCheck(func(t *rapid.T) {
			places := []func(string) adapters.Recipient{recipient, onWindows, inProject}
			to := rapid.SampledFrom(places).Draw(t, "place")(client.Name)
			s := randomServers().Draw(t, "server")
			d := adapters.Deliver(to, order(s, true))
			if d.Entry == nil {
				needsClient := func(ref *spec.Ref) bool { return ref.Kind != spec.FromFile }
				if !slices.ContainsFunc(s.Refs(), needsClient) {
					t.Fatalf("refused although it needs nothing from the client: %v", d.Diagnostics)
				}
				return
			}
			back, route := d.Entry.Server()
			// Some clients spell SSE as they do HTTP.
			sameTransport := back.Transport == s.Transport || s.Transport == spec.SSE && back.Transport == spec.HTTP
			if route != d.Route || d.Entry.Fault() != "" || !sameTransport || !sameTexts(back, s) {
				t.Fatalf("%s reads back as %+v", spelled(d), back)
			}

			other := adapters.Deliver(to, order(randomServers().Draw(t, "other"), true))
			if other.Entry == nil {
				return
			}
			found := to.Dialect.Read(other.Entry.Value.With(adapters.Key{"theirs"}, tree.Str("kept")))
			merged, _ := adapters.Merge(found, d.Entry, slices.Concat(d.Fields, other.Fields))
			e := to.Dialect.Read(merged)
			same := e.Same(d.Entry, adapters.Connection) && e.Same(d.Entry, adapters.FieldToolTimeout)
			if !same || merged.Get("theirs").Text != "kept" {
				t.Fatalf("merging %s into %s gives %v", spelled(d), spelled(other), merged)
			}
		}))
	}
}
