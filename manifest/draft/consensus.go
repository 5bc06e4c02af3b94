package draft

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// consensus returns what most of the servers agree on, attribute by attribute.
func consensus(all []spec.Server) spec.Server {
	transport := commonest(all, agreeOn["type"]).Transport
	alike := lists.Keep(all, func(server spec.Server) bool { return server.Transport == transport })

	base := commonest(preferPortable(alike, programTexts), SameProgram)
	base.Cwd = commonestOrUnset(preferPortable(alike, cwdTexts), agreeOn["cwd"]).Cwd
	base.Env = commonPairs(alike, func(server spec.Server) spec.Pairs { return server.Env })
	base.Headers = commonPairs(alike, func(server spec.Server) spec.Pairs { return server.Headers })
	base.OAuth = commonestOrUnset(alike, sameOAuth).OAuth
	base.Switch = commonestOrUnset(all, agreeOn["enabled"]).Switch
	base.StartupTimeout = commonestOrUnset(all, agreeOn["startup_timeout"]).StartupTimeout
	base.ToolTimeout = commonestOrUnset(all, agreeOn["tool_timeout"]).ToolTimeout
	base.AllowTools = commonestOrUnset(all, agreeOn["allow_tools"]).AllowTools
	base.DenyTools = commonestOrUnset(all, agreeOn["deny_tools"]).DenyTools
	return base
}

func commonPairs(servers []spec.Server, pairsOf func(spec.Server) spec.Pairs) spec.Pairs {
	var common spec.Pairs
	seen := map[string]bool{}
	for _, server := range servers {
		for _, pair := range pairsOf(server) {
			if seen[pair.Name] {
				continue
			}
			seen[pair.Name] = true
			if value, agreed := commonValue(servers, pairsOf, pair.Name); agreed {
				common = append(common, spec.Pair{Name: pair.Name, Value: value})
			}
		}
	}
	return common
}

// commonValue returns the commonest value of a name that most of the servers have.
func commonValue(servers []spec.Server, pairsOf func(spec.Server) spec.Pairs, name string) (spec.Text, bool) {
	var values []spec.Text
	for _, server := range servers {
		if value, has := pairsOf(server).Get(name); has {
			values = append(values, value)
		}
	}
	if len(values)*2 <= len(servers) {
		return nil, false
	}
	values = preferPortable(values, func(value spec.Text) []spec.Text { return []spec.Text{value} })
	return commonest(values, spec.Text.Equal), true
}

// commonest returns the item that agrees with most others. A tie goes to the first.
func commonest[T any](items []T, agree func(a, b T) bool) T {
	best, most := 0, 0
	for i, item := range items {
		count := 0
		for _, other := range items {
			if agree(item, other) {
				count++
			}
		}
		if count > most {
			best, most = i, count
		}
	}
	return items[best]
}

// commonestOrUnset is commonest where a tie goes to leaving the attribute out.
func commonestOrUnset(servers []spec.Server, agree func(a, b spec.Server) bool) spec.Server {
	isUnset := func(server spec.Server) bool { return agree(server, spec.Server{}) }
	unset := lists.Keep(servers, isUnset)
	set := lists.Drop(servers, isUnset)
	return commonest(append(unset, set...), agree)
}

// preferPortable leaves out the items with text for one client's own expansion, unless all have some.
func preferPortable[T any](items []T, textsOf func(T) []spec.Text) []T {
	portable := lists.Keep(items, func(item T) bool {
		return !slices.ContainsFunc(textsOf(item), spec.Text.HasRaw)
	})
	if len(portable) == 0 {
		return items
	}
	return portable
}

func programTexts(server spec.Server) []spec.Text {
	return append([]spec.Text{server.Command, server.URL}, server.Args...)
}

func cwdTexts(server spec.Server) []spec.Text { return []spec.Text{server.Cwd} }
