package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"
)

// modelClients has a client for each syntax, with a parser that mcpsw's editors have no part in.
var modelClients = map[string]struct {
	file, key string
	unmarshal func([]byte, any) error
	marshal   func(any) ([]byte, error)
}{
	"codex":       {".codex/config.toml", "mcp_servers", toml.Unmarshal, toml.Marshal},
	"claude-code": {".claude.json", "mcpServers", json.Unmarshal, json.Marshal},
	"hermes":      {".hermes/config.yaml", "mcp_servers", yaml.Unmarshal, yaml.Marshal},
}

var (
	modelClientNames = slices.Sorted(maps.Keys(modelClients))
	modelServers     = []string{"a", "b", "c"}
)

type place struct{ client, server string }

// cell is all that the model knows about one place. The command is mcpsw's field, and the note the client's own key.
// Without a command there is no entry, and without written no record.
type cell struct {
	command, note string
	written       string
	created       bool
	parked        string
}

func (c cell) sameRecord(d cell) bool { return c.written == d.written && c.created == d.created }

func (c *cell) takeRecord(from cell) { c.written, c.created = from.written, from.created }

type declaration struct {
	command string
	clients []string
	active  bool
}

type world map[place]cell

// transition is one apply.
type transition struct{ before, after world }

// model follows the ownership rules as the manual gives them, beside the real program.
type model struct {
	*home
	*rand.Rand
	declared  map[string]declaration
	world     world
	history   []transition
	story     []string
	mustForce bool
}

func places() (all []place) {
	for _, client := range modelClientNames {
		for _, server := range modelServers {
			all = append(all, place{client, server})
		}
	}
	return all
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func (m *model) command() string { return pick(m.Rand, "one", "two", "three") }

func (m *model) editManifest() {
	server := pick(m.Rand, modelServers...)
	clients := slices.Clone(modelClientNames)
	m.Shuffle(len(clients), func(i, j int) { clients[i], clients[j] = clients[j], clients[i] })
	if m.declared[server] = (declaration{m.command(), clients[m.IntN(3):], m.IntN(5) > 0}); m.IntN(5) == 0 {
		delete(m.declared, server)
	}
	var text strings.Builder
	for server, d := range m.declared {
		clients, _ := json.Marshal(d.clients)
		fmt.Fprintf(&text, "server %q {\n command = %q\n clients = %s\n when = %t\n}\n", server, d.command, clients, d.active)
	}
	m.write("mcpsw.hcl", text.String())
	m.story = append(m.story, fmt.Sprint("manifest ", m.declared))
}

// servers parses a client's file, and returns it with its server map.
func (m *model) servers(client string) (file, servers map[string]any) {
	c := modelClients[client]
	file = map[string]any{"setting": "mine"}
	if data, err := os.ReadFile(m.path(c.file)); err == nil {
		m.check(c.unmarshal(data, &file))
	}
	if servers, _ = file[c.key].(map[string]any); servers == nil {
		servers = map[string]any{}
	}
	file[c.key] = servers
	return file, servers
}

// editByHand also reformats the whole file.
func (m *model) editByHand() {
	at := pick(m.Rand, places()...)
	c := m.world[at]
	file, servers := m.servers(at.client)
	entry, _ := servers[at.server].(map[string]any)
	switch choice := m.IntN(4); {
	case entry == nil:
		c.command = m.command()
		servers[at.server] = map[string]any{"command": c.command}
	case choice == 0:
		c.command, c.note = "", ""
		delete(servers, at.server)
	case choice == 1:
		c.command = m.command()
		entry["command"] = c.command
	default:
		c.note = fmt.Sprint("note-", len(m.story))
		entry["note"] = c.note
	}
	data, err := modelClients[at.client].marshal(file)
	m.check(err)
	m.write(modelClients[at.client].file, string(data))
	m.world[at], m.story = c, append(m.story, fmt.Sprint("by hand ", at, c))
}

// converged is the table of ownership and drift.
func (m *model) converged(at place, destroy bool) (c cell, flagged bool) {
	c = m.world[at]
	d, declared := m.declared[at.server]
	switch {
	case !destroy && d.active && slices.Contains(d.clients, at.client):
		if c.command == "" {
			c.note, c.parked, c.created = c.parked, "", true
		} else {
			flagged = c.command != d.command && c.command != c.written
		}
		c.command, c.written = d.command, d.command
	case c.written != "":
		if c.command != "" && (c.created || !destroy) {
			if flagged = c.command != c.written; declared && !destroy && c.note != "" {
				c.parked = c.note
			}
			c.command, c.note = "", ""
		}
		c.takeRecord(cell{})
	}
	if destroy || !declared {
		c.parked = ""
	}
	return c, flagged
}

// undone is one place after a rollback.
func (m *model) undone(at place, past transition) (c cell, flagged bool) {
	c = m.world[at]
	before, after := past.before[at], past.after[at]
	switch {
	case before.command == after.command:
		if !before.sameRecord(after) && c.sameRecord(after) {
			c.takeRecord(before)
		}
	case before.command == "":
		if after.written == "" && c.written != "" && c.command != "" {
			return c, false // the manifest has taken the entry over since
		}
		flagged = c.command != "" && c.command != after.command
		// An entry that a rollback brought back may have had no record, or a hand edit. Then any change may be flagged.
		m.mustForce = m.mustForce || after.written != after.command && c != after
		if after.written != "" && c.note != "" {
			c.parked = c.note
		}
		c.command, c.note = "", ""
		c.takeRecord(before)
	case c.command == "":
		flagged = after.command != ""
		if c.command, c.note = before.command, before.note; c.parked == after.parked {
			c.parked = before.parked
		}
		c.takeRecord(before)
	case after.command == "":
		flagged, c.command = c.command != before.command, before.command
		c.takeRecord(before)
	default:
		flagged = c.command != after.command && c.command != before.command
		if c.sameRecord(after) {
			c.takeRecord(before)
		} else if c.written == c.command {
			c.written = before.command
		}
		c.command = before.command
	}
	return c, flagged
}

// perform runs a command that should take each place to what next says.
func (m *model) perform(next func(place) (cell, bool), args ...string) {
	after, flagged, changes := world{}, false, false
	for _, at := range places() {
		c, flag := next(at)
		after[at], flagged = c, flagged || flag
		changes = changes || c.command != m.world[at].command || c.note != m.world[at].note
	}
	force := m.IntN(2) == 0 || m.mustForce
	m.mustForce = false
	if args = append(args, "--yes"); force {
		args = append(args, "--force")
	}
	m.story = append(m.story, strings.Join(args, " "))
	want := 0
	if flagged && !force {
		want = 1
	} else {
		if changes {
			m.history = append(m.history, transition{maps.Clone(m.world), maps.Clone(after)})
		}
		m.world = after
	}
	o := m.run(args...)
	if o.code != want || want == 1 && !strings.Contains(o.stderr, "flagged change") {
		m.Fatalf("exit code %d, want %d, after\n%s\n%s%s", o.code, want, strings.Join(m.story, "\n"), o.stdout, o.stderr)
	}
	for _, at := range places() {
		file, servers := m.servers(at.client)
		entry, _ := servers[at.server].(map[string]any)
		command, _ := entry["command"].(string)
		note, _ := entry["note"].(string)
		if c := m.world[at]; command != c.command || note != c.note || file["setting"] != "mine" {
			m.Fatalf("%v is %v, want %+v, after\n%s\n%s", at, entry, c, strings.Join(m.story, "\n"), o.stdout)
		}
	}
}

func (m *model) apply() {
	converge := func(at place) (cell, bool) { return m.converged(at, false) }
	if m.IntN(4) > 0 {
		m.perform(converge, "apply")
	} else {
		m.perform(func(at place) (cell, bool) { return m.converged(at, true) }, "destroy")
	}
}

func (m *model) rollback() {
	if len(m.history) == 0 {
		return
	}
	number := pick(m.Rand, len(m.history), 1+m.IntN(len(m.history)))
	m.perform(func(at place) (cell, bool) { return m.undone(at, m.history[number-1]) }, "rollback", fmt.Sprint(number))
}

func TestSurvivesRandomSequences(t *testing.T) {
	for seed := range rounds(10, 1000) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := &model{home: newHome(t), Rand: rand.New(rand.NewPCG(uint64(seed), 0)), declared: map[string]declaration{}, world: world{}}
			m.editManifest()
			for range 24 {
				pick(m.Rand, m.editManifest, m.editManifest, m.editByHand, m.editByHand, m.apply, m.apply, m.rollback)()
			}
		})
	}
}
