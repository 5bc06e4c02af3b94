package market

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/manifest/pattern"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

var (
	separators = pattern.Lazy(`[^a-z0-9]+`)
	camelHump  = pattern.Lazy(`([a-z0-9])([A-Z])`)
)

func wordsOf(text string) []string {
	return strings.Fields(separators().ReplaceAllString(strings.ToLower(text), " "))
}

// significantWords leaves out the words that most listings share.
func significantWords(text string) []string {
	return slices.DeleteFunc(wordsOf(text), func(word string) bool {
		return slices.Contains([]string{"mcp", "server", "servers", "mcpserver"}, word)
	})
}

// splitName returns the publisher, which is acme in com.acme.www/x and in io.github.acme/x, and the part after
// the slash.
func splitName(name string) (publisher, short string) {
	namespace, short, ok := strings.Cut(name, "/")
	if !ok {
		return name, name
	}
	labels := strings.Split(namespace, ".")
	if len(labels) > 2 && slices.Contains([]string{"github", "gitlab", "co", "com", "org"}, labels[1]) {
		return labels[2], short
	}
	return labels[min(1, len(labels)-1)], short
}

// ID is a short name for the server that every widespread client accepts.
func (s Summary) ID() string {
	const longest = 32
	publisher, short := splitName(s.Name)
	words := significantWords(short)
	if len(words) == 0 {
		words = significantWords(publisher)
	}
	for len(words) > 1 && len(strings.Join(words, "-")) > longest {
		words = words[:len(words)-1]
	}
	id := cmp.Or(strings.Join(words, "-"), "server")
	id = id[:min(len(id), longest)]
	refuses := func(c *adapters.Client) bool { return c.NameRule != nil && c.NameRule(id) != "" }
	if slices.ContainsFunc(clients.Widespread(), refuses) {
		return "mcp-" + id
	}
	return id
}

// snake spells names as one identifier: braveApiKey is brave_api_key.
func snake(names ...string) string {
	return strings.ToLower(spec.Identifier(camelHump().ReplaceAllString(strings.Join(names, " "), "$1 $2")))
}
