package paste

import (
	"encoding/base64"
	"net/url"
	"strings"
	"testing"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/edit"
)

// read returns the pasted servers' blocks on one line, or the code of the error.
func read(text string) string {
	servers, problems := Reader{Home: "/h"}.Text("paste", []byte(text))
	if problems.Err() != nil {
		return string(problems[len(problems)-1].Code)
	}
	var blocks string
	for _, s := range servers {
		blocks += edit.Style{}.Server(
			edit.Server{ID: s.Name, Comment: s.Comment, Clients: s.Clients, Server: s.Server},
		).String() + " "
	}
	return strings.Join(strings.Fields(blocks), " ")
}

func TestShapes(t *testing.T) {
	const entry, want = `{"command": "run", "args": ["???>>>"]}`, `server "a" { command = "run" args = ["???>>>"] }`
	whole, named := `{"mcpServers": {"a": `+entry+`}}`, `{"name": "a", `+entry[1:]
	std := base64.StdEncoding.EncodeToString
	vscode := "vscode:mcp/install?" + url.PathEscape(named)
	for _, text := range []string{
		whole, "\uFEFF" + whole, whole[1 : len(whole)-1], `"a": ` + entry + ",", `{"a": ` + entry + `}`, named,
		"text\r\n```jsonc\r\n// c\r\n" + whole + "\r\n```\r\nmore",
		"# Title\r\r```json\r// c\r" + whole + "\r```\rmore",
		"mcpServers:\n\u00a0\u00a0a:\n\u00a0 \u00a0 command: run\n    args: ['???>>>']",
		`{"id": "a", "server": ` + entry + `}`, `{"mcpServers": {"a": {"server": ` + entry + `}}}`,
		`{"servers": {"a": ` + entry + `}}`, `{mcp: {servers: {a: ` + entry + `}}}`, `{"amp.mcpServers": {"a": ` + entry + `}}`,
		`{"mcp": {"a": {"type": "local", "command": ["run", "???>>>"]}}}`,
		`{"context_servers": {"a": {"command": {"path": "run", "args": ["???>>>"]}}}}`,
		`{"mcpServers": {"a": {"transport": ` + entry + `}}}`, `"a": {"command": "run '???>>>'"}`,
		"[mcp_servers.a]\ncommand = 'run'\nargs = ['???>>>']",
		"extensions:\n  own: {type: builtin}\n  a: {type: stdio, cmd: run, args: ['???>>>']}",
		"ccswitch://v1/import?resource=mcp&config=" + std([]byte(whole)),
		"ccswitch://v1/import?resource=mcp&config=" + strings.ReplaceAll(std([]byte(whole)), "+", "%20") + "%0D%0A",
		"ccswitch://v1/import?resource=mcp&name=a&config=" + url.PathEscape(entry),
		"cursor://anysphere.cursor-deeplink/mcp/install?name=a&config=" + base64.RawURLEncoding.EncodeToString([]byte(entry)),
		"https://cursor.com/en/install-mcp?name=x&amp;config=" + url.QueryEscape(std([]byte(`{"a": `+entry+`}`))),
		"```sh\nnpm i a\n```\n```json\n{}\n```\nthen\n~~~\n" + whole + "\n~~~", "```json " + whole + " ```", "```\n" + whole,
		"https://vscode.dev/redirect/mcp/install?name=a&config=" + url.QueryEscape(entry),
		vscode, "https://vscode.dev/redirect?url=" + url.QueryEscape(vscode),
		"https://insiders.vscode.dev/redirect/mcp/install?name=a&inputs=%5B%5D&config=" + url.PathEscape(entry),
	} {
		if got := read(text); got != want {
			t.Errorf("%s\ngives %s", text, got)
		}
	}
}

func TestMeaning(t *testing.T) {
	for text, want := range map[string]string{
		`"a": {"url": "https://x/sse"}`:                                       `server "a" { type = "sse" url = "https://x/sse" }`,
		`"a": {"serverUrl": "https://x/sse", "type": "streamableHttp"}`:       `server "a" { url = "https://x/sse" }`,
		`"a": {"command": "cmd", "args": ["/c", "npx", 1], "disabled": true}`: `server "a" { command = "npx" args = ["1"] enabled = false }`,
		`"a": {"command": "r", "timeout": 60, "excludeTools": ["x"]}`:         `server "a" { command = "r" deny_tools = ["x"] }`,
		`"a": {"command": "r", "args": ["${A}", "{env:B}", "$C", "a$b", "${env.D}", "${secret.e}", "${userHome}/f", "${workspaceFolder}"]}`: `server "a" { command = "r" args = ` +
			`[env.A, env.B, env.C, "a$b", "$${env.D}", "$${secret.e}", "/h/f", workspace] }`,
		`{"inputs": [{"id": "r", "default": "eu"}], "name": "a", "command": "r", "env": {"R": "${input:r}", "K": "${input:k}"}}`: `server "a" { command = "r" env = { R = "eu" K = env.K } }`,
		`{"id": "a", "server": {"command": "r"}, "apps": {"codex": true, "gemini": false}, "tags": ["x", "y"]}`:                  `server "a" { # tags: x, y command = "r" clients = ["codex"] }`,
		"[mcp_servers.a]\nurl = 'https://x'\nbearer_token_env_var = 'T'\ntool_timeout_sec = 5":                                   `server "a" { url = "https://x" headers = { Authorization = "Bearer ${env.T}" } tool_timeout = "5s" }`,

		`"a": {"command": "npx -y p", "args": ["b"], "cwd": "src"}`:   `server "a" { command = "npx" args = ["-y", "p", "b"] cwd = raw("src") }`,
		`"a": {"command": "r", "tags": ["ghp_aaaaaaaaaaaaaaaaaaaa"]}`: `server "a" { # tags: ******** command = "r" }`,

		`"a": {"command": "r", "enabled_tools": []}`:                `server "a" { command = "r" allow_tools = [] }`,
		`"a": {"command": "r", "tools": ["*"], "enabledTools": []}`: `server "a" { command = "r" }`,

		"mcp_servers:\n  a: {command: r, timeout: 90}": `server "a" { command = "r" tool_timeout = "90s" }`,
		"claude mcp add a \\\r  -- r\r":                `server "a" { command = "r" }`,

		`"a": {"command": "r", "args": "-y p"}`: string(diag.InvalidSpec),
		``:                                      string(diag.InvalidSpec),
		`{"mcpServers": {}}`:                    string(diag.InvalidSpec),
		`"a": {"url": "ws://x", type: "ws"}`:    string(diag.InvalidSpec),
		`"a": {"command": "mcpsw", "args": ["exec", "--format=1", "--secret", "s=file:/s", "--", "r", "@[secret:s]"]}`: string(diag.InvalidSpec),
		`{"mcpServers": {"a": {"command": run}}}`: string(diag.InvalidJSON),
		`[1]`:                                    string(diag.InvalidJSON),
		`cursor://x/mcp/install?name=a&config=!`: string(diag.InvalidJSON),
		`ccswitch://v1/import?resource=provider&name=foo`: string(diag.InvalidJSON),
	} {
		if got := read(text); got != want {
			t.Errorf("%s\ngives %s\nwant  %s", text, got, want)
		}
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`"a": {"url": "https://x", "env": {"A": "b"}, "args": [], "autoApprove": ["t"]}`: "left out of the paste: autoApprove, env",
		`"a": {"command": "r", "headers": {"A": "b"}}`:                                   "left out of the paste: headers",
	} {
		if _, problems := (Reader{}).Text("paste", []byte(text)); len(problems) != 1 || problems[0].Message != want {
			t.Errorf("%s gives %v", text, problems)
		}
	}
}

func TestAnErrorPointsIntoTheBrokenBlock(t *testing.T) {
	_, problems := Reader{}.Text("paste", []byte("```sh\nnpm i a\n```\n```json\n{\n\"a\": ?}\n```"))
	if len(problems) != 1 || problems[0].Line != 6 {
		t.Errorf("%+v", problems)
	}
}
