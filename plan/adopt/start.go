package adopt

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/edit"
)

// Starter returns the text of a manifest that has no servers yet.
func Starter(scope manifest.Scope) []byte {
	if scope == manifest.Project {
		return []byte("# This project's MCP servers. `mcpsw apply` writes them to the clients' project files.\n\nscope = \"project\"\n")
	}
	return []byte("# My MCP servers. `mcpsw plan` shows what would change in each client; `mcpsw apply` does it.\n")
}

const examples = `Add a server with mcpsw add or mcpsw install, or write its block here:

server "fetch" {
  command = "uvx"
  args    = ["mcp-server-fetch"]
}

server "github" {
  url     = "https://api.githubcopilot.com/mcp/"
  headers = { Authorization = "Bearer ${env.GITHUB_TOKEN}" }
}`

// start makes the commonest list of clients the default one. With no servers, that is the installed clients.
func (im *importer) start(groups []*group) {
	var clients []string
	if len(groups) > 0 {
		longestFirst := slices.SortedStableFunc(slices.Values(groups), func(a, b *group) int { return len(b.members) - len(a.members) })
		clients = commonest(longestFirst, func(g *group) string { return strings.Join(g.clients(), " ") }).clients()
	} else {
		for _, t := range im.targets() {
			if t.Installed() {
				clients = append(clients, t.Name)
			}
		}
	}
	onlyInstalled := edit.Attribute{Name: "only_installed"}
	if len(clients) > 0 {
		im.Manifest.Defaults = clients
		if im.Manifest.Scope == manifest.User {
			onlyInstalled.Value = edit.True
		}
	}
	im.main.Paragraph("These clients get every server that names none of its own.",
		edit.Attribute{Name: "clients", Value: edit.Strings(im.Manifest.Defaults)}, onlyInstalled)
	if len(groups) == 0 {
		im.main.Paragraph(examples)
	}
}
