package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/doctor/probe"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Tools starts a server, and returns the definitions of all its tools. A timeout of zero is the default.
// Its error is a launch.Failure that holds none of the server's secrets.
func Tools(ctx context.Context, server launch.Connection, timeout time.Duration) ([]wire.Object, error) {
	result := probe.Check(ctx, server, probe.Options{Timeout: cmp.Or(timeout, defaultTimeout)})
	if result.Failure != nil {
		return nil, *result.Failure
	}
	return result.Tools, nil
}

// bytesPerToken is about what today's tokenizers make of JSON with English in it.
const bytesPerToken = 4

// tokensOf estimates what a tool's name, description and input schema take of a model's context.
func tokensOf(tool wire.Object) int {
	shown := wire.Object{}
	for _, key := range []string{"name", "description", "inputSchema"} {
		if tool[key] != nil {
			shown[key] = tool[key]
		}
	}
	// It was read from JSON, so it can be written as JSON. That also takes out the server's own spacing.
	text, _ := json.Marshal(shown)
	return (len(text) + bytesPerToken - 1) / bytesPerToken
}

// Tool is one of a server's tools.
type Tool struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
	// Hidden is set if the server's filters keep it from the clients.
	Hidden      bool   `json:"hidden"`
	Description string `json:"description"`
}

// measure lists and counts the tools of a server that answered.
func (e *examination) measure(result probe.Result) {
	server := e.subject.Server
	filter := server.Filter()
	measures := &Measures{Protocol: result.Protocol, StartupMS: result.Startup.Milliseconds()}
	tools := []Tool{}
	for _, definition := range result.Tools {
		tool := Tool{
			Name:        definition.Text("name"),
			Tokens:      tokensOf(definition),
			Hidden:      !filter.Permits(definition.Text("name")),
			Description: result.Redact(definition.Text("description")),
		}
		if tool.Hidden {
			measures.Hidden++
		} else {
			measures.Tools++
			measures.Tokens += tool.Tokens
		}
		tools = append(tools, tool)
	}
	slices.SortFunc(tools, func(a, b Tool) int {
		return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Name, b.Name))
	})
	e.report.Measures, e.report.ToolList = measures, tools
	loadsNone := func(c Client) bool { return c.Entry == nil || c.Entry.Off() }
	e.report.LoadedBy = lists.Drop(e.subject.Clients, loadsNone)
	e.checkFilter("allow_tools", server.AllowTools)
	e.checkFilter("deny_tools", server.DenyTools)
}

// checkFilter warns of a name that matches no tool. It may be misspelt, or its tool renamed.
func (e *examination) checkFilter(attribute string, patterns []string) {
	var names []string
	for _, tool := range e.report.ToolList {
		names = append(names, tool.Name)
	}
	for _, pattern := range patterns {
		if slices.ContainsFunc(names, func(name string) bool { return spec.Matches(pattern, name) }) {
			continue
		}
		const format = "%s has %q, which matches none of the server's tools"
		warning := diag.Warningf(diag.ServerDoubtful, format, attribute, pattern)
		e.note("", warning.Next("%s", diag.Suggest(pattern, names, "correct or remove it")))
	}
}
