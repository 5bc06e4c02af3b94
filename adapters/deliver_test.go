package adapters_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

func TestReferences(t *testing.T) {
	token := spec.EnvRef("T")
	forwarded := withEnv(local(), "T", text(token))
	denying := remote()
	denying.DenyTools = []string{"a$b"}
	bearer := withHeader("Authorization", text("Bearer ", token))
	checkSpellings(t, false, []spelling{
		{"codex", forwarded, `"env_vars":["T"]`},
		{"claude-code", forwarded, `"env":{"T":"${T}"}`},
		{"opencode", forwarded, `"environment":{"T":"{env:T}"}`},
		{"cursor", forwarded, `"env":{"T":"${env:T}"}`},
		{"vscode", forwarded, `"env":{"T":"${env:T}"}`},
		{"goose", forwarded, `"env_keys":["T"]`},
		{"kimi", forwarded, `"--env","T=@[env:T]","--","run"]}`},
		{"cline", forwarded, `"env":{"MCPSW_ENV_T":"${env:T}"}`},
		{"claude-desktop", forwarded, "unsupported: claude-desktop cannot pass the variable T on"},

		{"codex", bearer, `"bearer_token_env_var":"T"`},
		{"kimi", bearer, `"bearerTokenEnvVar":"T"`},
		{"goose", bearer, `"headers":{"Authorization":"Bearer ${T}"},"env_keys":["T"]`},
		{"cline", bearer, "unsupported"},
		{"codex", withHeader("X-Key", text(token)), `"env_http_headers":{"X-Key":"T"}`},
		{"codex", withHeader("X-Key", text("key ", token)), "unsupported"},
		{"claude-code", withHeader("X-Key", text(spec.EnvRef("NPM_TOKEN"))), "unsupported"},
		{"codebuddy", withHeader("X-Key", text(spec.EnvRef("lower"))), "unsupported"},
		{"openclaw", withHeader("X-Key", text("${LITERAL}", token)), `"X-Key":"$${LITERAL}${T}"`},
		{"grok", withHeader("X-Key", text("a$b ", token)), `"X-Key":"a$$$$b ${T}"`},
		{"gemini", denying, "unsupported"},
	})
}

func TestNativeOAuth(t *testing.T) {
	signIn, altered := remote(), remote()
	signIn.OAuth = &spec.OAuth{ClientID: "id", Scopes: []string{"a", "b"}, CallbackPort: 9}
	altered.OAuth = &spec.OAuth{ClientID: "a$b"}
	checkSpellings(t, false, []spelling{
		{"codex", signIn, `"oauth":{"client_id":"id","callback_port":9},"scopes":["a","b"]`},
		{"claude-code", signIn, `"oauth":{"clientId":"id","scopes":"a b","callbackPort":9}`},
		{"gemini", signIn, `"oauth":{"enabled":true,"clientId":"id","scopes":["a","b"],` +
			`"redirectUri":"http://localhost:9/oauth/callback"}`},
		{"opencode", signIn, `"oauth":{"clientId":"id","scope":"a b","callbackPort":9}`},
		{"hermes", signIn, `"auth":"oauth","oauth":{"client_id":"id","scope":"a b","redirect_port":9}`},
		{"gemini", altered, "unsupported"},
		{"kimi", signIn, "unsupported"},
		{"codebuddy", signIn, "unsupported"},
	})
}

func TestDefaults(t *testing.T) {
	database := withEnv(local(), "DB", text(withDefault("DB", "pg://dev")))
	checkSpellings(t, false, []spelling{
		{"claude-code", database, `"env":{"DB":"${DB:-pg://dev}"}`},
		{"claude-code", local(text(withDefault("A", "a}b"))), `"d=env:A:-a}b"`},
		{"claude-code", local(text(withDefault("A", "${B}"))), `"d=env:A:-@[u+24]{B}"`},
		{"qwen", database, `"--format=2","--secret","d=env:DB:-pg://dev","--env","DB=@[secret:d]"`},
		{"codex", database, `"DB=@[secret:d]","--","run"],"env_vars":["DB"]`},
		{"codex", withHeader("Authorization", text("Bearer ", withDefault("T", "none"))), "unsupported"},
		{"codex", withHeader("X-Team", text(withDefault("T", "none"))), "unsupported"},
	})
}

func TestWorkspace(t *testing.T) {
	inArgs, inCwd := local(text(workspace, "/src")), withCwd(text(workspace, "/src"))
	besideSecret := withEnv(inCwd, "K", text(spec.Part{Ref: &spec.Ref{Kind: spec.FromFile, Name: "k", Path: "/k"}}))
	checkSpellings(t, false, []spelling{
		{"vscode", inArgs, `"command":"run","args":["${workspaceFolder}/src"]`},
		{"vscode", inCwd, `"cwd":"${workspaceFolder}/src"`},
		{"vscode", besideSecret, `"--format=1","--secret","k=file:/k","--cwd=${workspaceFolder}/src"`},
		{"vscode", local(text("${workspaceFolder}")), `"@[u+24]{workspaceFolder}"`},
		{"codex", inArgs, `"--format=2","--","run","@[dir:workspace]/src"]}`},
		{"cursor", inArgs, `"@[dir:workspace]/src"],"env":{"MCPSW_WORKSPACE":"${workspaceFolder}"}`},
		{"claude-desktop", inArgs, "unsupported: claude-desktop has no folder"},
	})
	for _, client := range []string{"vscode", "codex", "cursor"} {
		back, _ := deliver(client, besideSecret, false).Entry.Server()
		if !back.Cwd.Equal(besideSecret.Cwd) || len(back.Env) != 1 {
			t.Errorf("%s: it reads back as %+v", client, back)
		}
	}
}

func TestRawTextReachesOnlyClientsThatExpandIt(t *testing.T) {
	arg := func(s string) spec.Server { return local(text(raw(s))) }
	ownVariable := withEnv(arg("X-Key:${KEY}"), "KEY", text("k"))
	script := local(text("-c"), text(raw("cd $HOME")))
	script.Command = text("sh")
	checkSpellings(t, true, []spelling{
		{"vscode", arg("${input:key}"), `"args":["${input:key}"]`},
		{"claude-code", arg("${input:key}"), "unsupported: claude-code cannot expand ${input:key} in args"},
		{"claude-code", arg("${A:-hunter2}"), `"args":["${A:-hunter2}"]`},
		{"qwen", arg("${A:-hunter2}"), "unsupported: qwen cannot expand ${A:-...} in args"},
		{"codebuddy", arg("${lower}"), "unsupported"},
		{"opencode", arg("{file:key}"), `"command":["run","{file:key}"]`},
		{"crush", arg("$(pass show key)"), `"args":["$(pass show key)"]`},
		{"gemini", arg("$(pass show key)"), "unsupported: gemini cannot expand $(...) in args"},
		{"pi", withEnv(local(), "K", text(raw("!pass show key"))), `"K":"!pass show key"`},
		{"codex", withEnv(local(), "K", text(raw("!pass show key"))), "unsupported: codex cannot expand !... in env"},
		{"goose", arg("${A}"), "unsupported: goose cannot expand ${A} in args"},
		{"claude-code", withCwd(text(raw("${A}"))), `"--cwd=${A}"`},
		{"codex", withCwd(text(raw("${A}"))), "unsupported"},
		{"codex", arg("./relative"), `"args":["./relative"]`},

		{"codex", ownVariable, `"args":["X-Key:${KEY}"]`},
		{"claude-code", ownVariable, `"args":["X-Key:${KEY}"]`},
		{"crush", ownVariable, `"X-Key:@[u+24]{KEY}"`},
		{"codex", script, `"args":["-c","cd $HOME"]`},
	})

	refused := deliver("codex", arg("${workspaceFolder}/a"), false)
	if !refused.Hold || !refused.Unsupported || !strings.HasPrefix(refused.Diagnostics[0].Hint, "use workspace") {
		t.Errorf("got %+v", refused)
	}
	meant := order(arg("${workspaceFolder}/a"), false)
	meant.Wanted.OwnRaw = []string{"${workspaceFolder}/a"}
	if got := spelled(adapters.Deliver(recipient("codex"), meant)); !strings.Contains(got, `["${workspaceFolder}/a"]`) {
		t.Errorf("raw text of the client's own block came to %s", got)
	}
}

func TestKeysThatOtherClientsLack(t *testing.T) {
	for extra, want := range map[string]string{
		`{"envFile":"/a.env"}`:           "without envFile, which only vscode has",
		`{"oauth":{"clientSecret":"x"}}`: "without oauth, which only vscode has",
		`{"oauth":false,"dev":{"a":1}}`:  "",
	} {
		wanted := order(local(), false)
		wanted.Wanted.Extras = map[string]tree.Value{"vscode": parse(t, extra)}
		d := adapters.Deliver(recipient("codex"), wanted)
		got := ""
		for _, warning := range d.Diagnostics {
			got += warning.Message
		}
		if d.Entry == nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", extra, got, want)
		}
	}
}

func TestExistingNameIsNotRefused(t *testing.T) {
	wanted := order(local(), false)
	wanted.Wanted.Name = "two words"
	if d := adapters.Deliver(recipient("codex"), wanted); d.Entry != nil || d.Diagnostics.Err() == nil {
		t.Errorf("a new entry: got %+v", d)
	}
	wanted.Exists = true
	if d := adapters.Deliver(recipient("codex"), wanted); d.Entry == nil || d.Diagnostics.Err() != nil {
		t.Errorf("an existing entry: got %+v", d)
	}
}

func TestInlineSecretsAreLocated(t *testing.T) {
	secret := spec.Part{Ref: &spec.Ref{Kind: spec.FromFile, Name: "k", Path: "/k", InlineAll: true}}
	for _, c := range []struct {
		client string
		server spec.Server
		want   string
	}{
		{"codex", withEnv(local(text("plain")), "K", text("x-", secret)), "[x-p${W}d]"},
		{"claude-code", local(text("plain"), text(secret)), "[p@[u+24]{W}d]"},
		{"grok", withHeader("X-Key", text(secret)), "[p$$$${W}d]"},
		{"openclaw", local(text(secret)), "[p$${W}d]"},
	} {
		wanted := order(c.server, false)
		wanted.Reveal = func(*spec.Ref) string { return "p${W}d" }
		d := adapters.Deliver(recipient(c.client), wanted)
		if got := fmt.Sprint(d.SecretStrings); got != c.want || !slices.Equal(d.SecretValues, []string{"p${W}d"}) {
			t.Errorf("%s: got %s and %q, want %s", c.client, got, d.SecretValues, c.want)
		}
	}
}

func TestOneTimeoutForStartAndCalls(t *testing.T) {
	to := recipient("codex")
	key := adapters.Timeout{Key: adapters.Key{"timeout"}, Unit: time.Second, Default: time.Minute}
	to.Dialect = &adapters.Dialect{Kinds: []adapters.Kind{{Means: spec.Stdio}}, Startup: key, Tool: key}
	for _, c := range []struct {
		startup, tool time.Duration
		want          string
	}{
		{startup: 5 * time.Second, want: ""},
		{startup: 90 * time.Second, want: "90"},
		{tool: 10 * time.Second, want: "10"},
		{startup: 5 * time.Second, tool: 10 * time.Second, want: "10"},
		{startup: 20 * time.Second, tool: 10 * time.Second, want: "20"},
	} {
		s := local()
		s.StartupTimeout = c.startup
		s.ToolTimeout = c.tool
		if got := adapters.Deliver(to, order(s, false)).Entry.Value.Get("timeout").Text; got != c.want {
			t.Errorf("%v and %v: got %q, want %q", c.startup, c.tool, got, c.want)
		}
	}
}

func TestWindows(t *testing.T) {
	running := func(command string, args ...string) spec.Server {
		return spec.Server{Transport: spec.Stdio, Command: text(command), Args: spec.Literals(args...)}
	}
	for _, c := range []spelling{
		{"claude-code", running("npx", "p"), `"command":"cmd","args":["/c","npx","p"]`},
		{"claude-code", running("npx.cmd", "p"), `"command":"npx.cmd"`},
		{"claude-code", running("npx", "a&b"), `"command":"mcpsw"`},
		{"gemini", running("run", "100%"), `"args":["100%"]`},
		{"gemini", running("run", "%TEMP%\\a"), `"@[u+25]TEMP@[u+25]\\a"`},
		{"gemini", withEnv(local(), "P", text("a%20b%20c")), `"P=a@[u+25]20b@[u+25]20c"`},
		{"gemini", local(text(raw("%TEMP%"))), `"args":["%TEMP%"]`},
		{"qwen", running("run", "%TEMP%"), `"args":["%TEMP%"]`},
		{"qwen", local(text(raw("%TEMP%"))), "unsupported"},
	} {
		got := spelled(adapters.Deliver(onWindows(c.client), order(c.server, false)))
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s in it", c.client, got, c.want)
		}
	}
}

func TestQuotingForEachShell(t *testing.T) {
	s := local(text("a b"), text("it's"), text(`C:\a`))
	for want, to := range map[string]adapters.Recipient{
		`"args":["'a b'","'it'\\''s'","'C:\\a'"]`:           recipient("auggie"),
		`"args":["\"a b\"","\"it's\"","C:\\a"]`:             onWindows("auggie"),
		`"--","run","\"a b\"","\"it's\"","\"C:@[u+5c]a\""]`: inProject("auggie"),
	} {
		if got := spelled(adapters.Deliver(to, order(s, false))); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s in it", got, want)
		}
	}
}

// What a client expands must also be known to those who only ask reference.Find.
func TestEverySyntaxIsRecognised(t *testing.T) {
	bodies := map[reference.Kind]string{reference.Variable: "NAME", reference.VariableOrDefault: "NAME:-x"}
	for _, client := range clients.All() {
		expansion := client.Dialect.Expansion
		for _, syntax := range slices.Concat(expansion.Syntaxes, expansion.Doubtful) {
			body := bodies[syntax.Kind]
			if body == "" && syntax.Close != "" {
				body = "x"
			}
			if match, _ := reference.Whole(syntax.Spell(body)); match.Syntax != syntax {
				t.Errorf("%s: %s is taken for %+v", client.Name, syntax.Spell(body), match.Syntax)
			}
		}
	}
}

func TestValuesThatAClientDamages(t *testing.T) {
	s := withEnv(local(text(spec.EnvRef("A"))), "B", text(spec.EnvRef("B")))
	for _, c := range []struct {
		to              adapters.Recipient
		variable, value string
		damaged         bool
	}{
		{recipient("gemini"), "B", "a$b", true},
		{recipient("gemini"), "A", "a$b", false},
		{recipient("gemini"), "B", "a%TEMP%b", false},
		{onWindows("gemini"), "B", "a%TEMP%b", true},
		{recipient("opencode"), "A", `a"b`, true},
		{recipient("claude-code"), "B", `a"$b`, false},
	} {
		entry := adapters.Deliver(c.to, order(s, false)).Entry
		if got := c.to.Dialect.Damages(entry, c.variable, c.value); (got != "") != c.damaged {
			t.Errorf("%s on %s, %s=%s: got %q", c.to.Name, c.to.OS, c.variable, c.value, got)
		}
	}
}

func TestPathsAcrossWSL(t *testing.T) {
	file := spec.Part{Ref: &spec.Ref{Kind: spec.FromFile, Name: "k", Path: "/home/me/k"}}
	throughWSL := local(text("--cd"), text("/home/me/src"))
	throughWSL.Command = text("wsl.exe")
	for _, c := range []struct {
		server spec.Server
		want   string
	}{
		{withCwd(text("/srv/a")), "its cwd"},
		{withEnv(local(), "K", text(file)), "the file of secret.k"},
		{local(text("--root=/home/me/notes")), "a value in its args"},
		{withEnv(local(), "DB", text("/mnt/c/db")), "a value in its env"},
		{spec.Server{Transport: spec.Stdio, Command: text("/usr/bin/node")}, "its command"},
		{withCwd(text(`C:\src`)), ""},
		{withCwd(text("//wsl$/Debian/home/me")), ""},
		{local(text("/c"), text("/data")), ""},
		{throughWSL, ""},
	} {
		to := onWindows("claude-desktop")
		to.HostOS = "linux"
		concern := adapters.Deliver(to, order(c.server, false)).Concern
		if concern == nil {
			concern = &diag.Diagnostic{}
		}
		if !strings.Contains(concern.Message, c.want) || c.want == "" && concern.Message != "" {
			t.Errorf("%+v: got %q, want %q", c.server, concern.Message, c.want)
		}
		if adapters.Deliver(recipient("claude-desktop"), order(c.server, false)).Concern != nil {
			t.Errorf("%+v: a client on this side has a concern", c.server)
		}
	}
}
