package clients

import "github.com/mcpsw/mcpsw/adapters"

// Widespread lists the clients that READMEs are written for. How a paste is read and which ID an installed server
// gets depend on these alone, and on their order, so a new client changes neither. Leave the list as it is.
func Widespread() []*adapters.Client {
	return []*adapters.Client{
		codex(), claudeCode(), gemini(), grok(), openCode(), openClaw(), hermes(), cline(), cursor(), kimi(),
		codeBuddy(), qwen(), copilot(), vsCode(), claudeDesktop(), zed(), goose(), kiro(), kilo(), crush(), droid(),
		amp(), windsurf(), devin(), antigravity(), junie(), lmStudio(),
	}
}
