//go:build unix

package main

import (
	"strings"
	"testing"
)

const twoSecrets = `clients = ["claude-code"]
secret "a" { file = "~/a" }
secret "b" { file = "~/b" }
server "s" {
  command = "s"
  args    = [secret.a, secret.b, env.C]
}
`

func TestSecretSetTakesAllThatIsPasted(t *testing.T) {
	const key = "-----BEGIN EC PRIVATE KEY-----\nMHcCAQ\nEEIA==\n-----END EC PRIVATE KEY-----"
	long := strings.Repeat("0123456789", 2000)
	for name, c := range map[string]struct{ keys, want string }{
		"typed and corrected": {"wrong\x15tulipz\x7f\x1b[Ds\r", "tulips"},
		"marked paste":        {pasted(key+"\n") + "\r", key},
		"unmarked paste":      {"{\r\n  \"a\": 1\r\n}\r\n", "{\n  \"a\": 1\n}"},
		"long line":           {long + "\r", long},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.write("mcpsw.hcl", twoSecrets)
			terminal := h.onTerminal("secret", "set", "a")
			terminal.answer("(hidden)", c.keys)
			terminal.ends("Stored", 0)
			if got := h.read("a"); got != c.want {
				t.Errorf("stored %q, want %q", got, c.want)
			}
			if strings.Contains(terminal.shown, c.want[:5]) {
				t.Errorf("the terminal showed %q", terminal.shown)
			}
		})
	}
}

func TestSecretSetLeavesTheTerminalAsItWasAfterCtrlC(t *testing.T) {
	h := newHome(t)
	h.write("mcpsw.hcl", twoSecrets)
	h.write("a", "old")
	terminal := h.onTerminal("secret", "set", "a")
	terminal.answer("(hidden)", "half\x03")
	terminal.ends("Cancelled", 1)
	settings := terminal.settings(terminal.keyboard)
	if strings.Contains(settings, "-echo ") || h.read("a") != "old" {
		t.Errorf("the file holds %q, and the terminal has %s", h.read("a"), settings)
	}
}

func TestSecretSetAsksForAllThatAreMissing(t *testing.T) {
	h := newHome(t)
	h.write("mcpsw.hcl", twoSecrets)
	terminal := h.onTerminal("secret", "set")
	terminal.answer("Value of a (hidden)", "\r")
	terminal.answer("Value of b (hidden)", "roses\r")
	terminal.answer("Make it a stored secret?", "y\n")
	terminal.answer("Value of env.C (hidden)", "ferns\r")
	terminal.ends("mcpsw apply", 0)
	if b, c := h.read("b"), h.read(".local/share/mcpsw/secrets/c"); b != "roses" || c != "ferns" {
		t.Errorf("stored %q and %q", b, c)
	}
	list := h.must("secret", "list").stdout
	if strings.Count(list, " missing ") != 2 || strings.Contains(list, "env.C") {
		t.Errorf("only a should be missing:\n%s", list)
	}
}

func TestRemoveOffersToTakeSecretsAlong(t *testing.T) {
	h := newHome(t)
	h.write("mcpsw.hcl", twoSecrets)
	terminal := h.onTerminal("remove", "s")
	terminal.answer("Remove s", "y\n")
	terminal.answer("secret.a. Remove it too?", "y\n")
	terminal.answer("secret.b. Remove it too?", "\n")
	terminal.ends("mcpsw secret remove b", 0)
	if text := h.read("mcpsw.hcl"); strings.Contains(text, `"a"`) || !strings.Contains(text, `secret "b"`) {
		t.Errorf("the manifest is\n%s", text)
	}
}
