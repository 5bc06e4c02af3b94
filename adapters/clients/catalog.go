// Package clients holds the facts about each client, in a file of its own.
package clients

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
)

// All lists the built-in clients in the order in which views show them. Each is put together when it is first asked
// for, so that exec and bridge, which need none, start sooner.
var All = sync.OnceValue(func() []*adapters.Client {
	return []*adapters.Client{
		codex(), claudeCode(), gemini(), grok(), openCode(), openClaw(), hermes(), cline(), cursor(), kimi(),
		codeBuddy(), qwen(), copilot(), vsCode(), claudeDesktop(), zed(), goose(), kiro(), kilo(), crush(), droid(),
		amp(), windsurf(), devin(), antigravity(), junie(), lmStudio(), pi(), continueDev(), auggie(), qoder(),
		qoderCN(), mcporter(), mcpHub(), copilotJetBrains(), copilotXcode(), visualStudio(), vsCodeInsiders(),
		vsCodeServer(), warp(), zoo(), vibe(), openHands(), jan(), reasonix(), deepAgents(), mastraCode(), fx(),
		trae(), traeCN(), ohMyPi(), gitLabDuo(), rovo(), commandCode(), tabnine(), zCode(), miMo(), codebuff(),
	}
})

// Defaults are the clients of a manifest that names none.
var Defaults = []string{"codex", "claude-code"}

// Named returns the client with that name or alias, whatever the case and separators, or nil.
func Named(spelling string) *adapters.Client {
	for _, c := range All() {
		if c.Name == spelling {
			return c
		}
	}
	same := func(name string) bool { return fold(name) == fold(spelling) }
	for _, c := range All() {
		if same(c.Name) || same(c.Title) || slices.ContainsFunc(c.Aliases, same) {
			return c
		}
	}
	return nil
}

// Rank returns the position of a built-in client in All.
func Rank(name string) int {
	return slices.IndexFunc(All(), func(c *adapters.Client) bool { return c.Name == name })
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_ ", r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// Names returns the names of the clients that pass the test.
func Names(test func(*adapters.Client) bool) []string {
	var names []string
	for _, c := range All() {
		if test(c) {
			names = append(names, c.Name)
		}
	}
	return names
}
