package adopt

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// group is one new server as each of its clients has it.
type group struct {
	id      string
	members []*member
}

func (g *group) clients() []string {
	clients := make([]string, len(g.members))
	for i, m := range g.members {
		clients[i] = m.client()
	}
	return clients
}

func (g *group) directories() []string {
	var directories []string
	for _, m := range g.members {
		directories = lists.AppendNew(directories, m.directories()...)
	}
	return directories
}

func (g *group) has(client string) bool {
	return slices.ContainsFunc(g.members, func(m *member) bool { return m.client() == client })
}

func (g *group) connectsAs(m *member) bool {
	return draft.SameConnection(g.members[0].forOthers, m.forOthers)
}

// suits reports whether a member may join a group of its name. One directory's database is not everyone's.
func (g *group) suits(m *member) bool {
	return slices.Equal(g.members[0].directories(), m.directories()) || g.connectsAs(m)
}

// grouper gathers members by server: by name, or else by what they start or reach.
type grouper struct {
	groups []*group
	// byName holds the groups by their members' names, and by their IDs in lower case.
	byName    map[string]*group
	byProgram map[string][]*group
	takenIDs  map[string]bool
	// names counts the members of each name, and inClient says who has which.
	names    map[string]int
	inClient map[nameKey]bool
}

func groupMembers(members []*member, m *manifest.Manifest) []*group {
	g := &grouper{
		byName: map[string]*group{}, byProgram: map[string][]*group{}, takenIDs: map[string]bool{},
		names: map[string]int{}, inClient: map[nameKey]bool{},
	}
	for _, server := range m.Servers {
		g.takenIDs[server.ID] = true
		for _, former := range server.RenamedFrom {
			g.takenIDs[former] = true
		}
	}
	for _, member := range members {
		g.names[member.name()]++
		g.inClient[nameKey{client: member.client(), name: member.name()}] = true
	}
	// A name goes to the server that a client has everywhere, sooner than to one directory's.
	for _, member := range members {
		if member.directories() == nil {
			g.add(member)
		}
	}
	for _, member := range members {
		if member.directories() != nil {
			g.add(member)
		}
	}
	return g.groups
}

func (g *grouper) add(m *member) {
	home := g.find(m)
	if home == nil {
		home = &group{id: g.freeID(m)}
		g.groups = append(g.groups, home)
		g.takenIDs[home.id] = true
		g.byName[strings.ToLower(home.id)] = home
		program := draft.ProgramKey(m.forOthers)
		g.byProgram[program] = append(g.byProgram[program], home)
	}
	home.members = append(home.members, m)
	if g.byName[m.name()] == nil || m.directories() == nil {
		g.byName[m.name()] = home
	}
}

// find returns the group that a member belongs to, or nil.
func (g *grouper) find(m *member) *group {
	candidates := []*group{g.byName[m.name()], g.byName[strings.ToLower(m.id())]}
	if m.formerID() != "" {
		slices.Reverse(candidates)
	}
	for _, candidate := range candidates {
		if candidate != nil && !candidate.has(m.client()) && candidate.suits(m) {
			return candidate
		}
	}
	// A name that several clients use is a server of its own.
	if g.names[m.name()] > 1 || m.formerID() != "" {
		return nil
	}
	for _, candidate := range g.byProgram[draft.ProgramKey(m.forOthers)] {
		if !candidate.has(m.client()) && candidate.connectsAs(m) {
			return candidate
		}
	}
	return nil
}

// freeID returns the member's ID. If that is taken, or is the very name of another entry of its client,
// it adds the member's directory or a number.
func (g *grouper) freeID(m *member) string {
	isTaken := func(id string) bool {
		return g.takenIDs[id] || id != m.name() && g.inClient[nameKey{client: m.client(), name: id}]
	}
	stem := m.id()
	// Of Context7 and context7, a person would write the second.
	if lower := strings.ToLower(stem); m.formerID() == "" && g.names[lower] >= g.names[m.name()] && !isTaken(lower) {
		stem = lower
	}
	if directories := m.directories(); directories != nil && isTaken(stem) {
		stem += "-" + strings.ToLower(spec.ToID(filepath.Base(directories[0])))
	}
	return spec.FreeName(stem, "-", isTaken)
}

// commonestClients returns the list of clients that most groups have. A tie goes to the longest.
func commonestClients(groups []*group) []string {
	// Few clients have servers for directories, so those say nothing about the others.
	everywhere := lists.Keep(groups, func(g *group) bool { return g.directories() == nil })
	if len(everywhere) > 0 {
		groups = everywhere
	}
	counts := map[string]int{}
	for _, g := range groups {
		counts[strings.Join(g.clients(), " ")]++
	}
	count := func(g *group) int { return counts[strings.Join(g.clients(), " ")] }
	return slices.MaxFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(count(a), count(b)), cmp.Compare(len(a.members), len(b.members)))
	}).clients()
}
