// Package paste reads a server from the text in which someone came across it.
//
// That is JSON from a README, any client's file, a client's install command, an install link or a preset. It is a
// stranger's text, so it becomes only literal text and references to variables, and nothing of it is run.
// The package knows the spellings that are in use, and no client, so a new client cannot change how a paste is read.
package paste

import (
	"bytes"
	"errors"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Server is one pasted server.
type Server struct {
	// Name is empty when the paste gives none, and need not be a valid ID.
	Name string
	// Comment holds its description, tags and links.
	Comment string
	// Clients are the clients that the paste asks for, as it spells them.
	Clients []string
	Server  spec.Server
	// Inputs are the values that the paste would have its client ask for.
	Inputs []Input
}

// Input is a value that a paste leaves open. A reference to the variable stands in for it.
type Input struct {
	Variable, Description string
	Secret                bool
}

// Reader reads pastes for one machine.
type Reader struct {
	// Home is what ${userHome} and a shell's ~ stand for.
	Home string
}

// Text reads whatever was pasted: a file, a fragment of one, a command or a link, alone or within Markdown.
// Name is for messages. It returns servers, or at least one error.
func (r Reader) Text(name string, data []byte) ([]Server, diag.List) {
	decoded, err := host.ReadText(bytes.NewReader(data), manifest.MaxSize)
	if err != nil {
		return nil, diag.List{diag.Errorf(diag.InvalidJSON, "%v", err).In(name).Next("check that it is what you meant")}
	}
	text := withPlainLayout(string(decoded))
	blocks := codeBlocks(text)
	var failure diag.List
	for _, snippet := range append(blocks, inlineSnippets(text)...) {
		servers, problems := r.snippet(name, snippet)
		if len(servers) > 0 {
			return servers, problems
		}
		// Of a README's blocks, the one that was meant to give a server has the error that helps.
		isBrokenJSON := startsAsJSON(snippet) && problems[0].Code == diag.InvalidJSON
		if failure == nil || isBrokenJSON || hasInstallCommand(snippet) {
			failure = problems
		}
	}
	if len(blocks) == 1 {
		if servers, problems, isOne := r.bareServer(blocks[0]); isOne {
			return servers, problems
		}
	}
	return nil, failure
}

// withPlainLayout ends each line with a line feed, and turns the no-break spaces with which a web page indents into
// plain ones.
func withPlainLayout(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		content := strings.TrimLeft(line, " \u00a0")
		indent := strings.TrimSuffix(line, content)
		plain.WriteString(strings.ReplaceAll(indent, "\u00a0", " "))
		plain.WriteString(content)
	}
	return plain.String()
}

// IsSnippet reports whether a line is for Text to read, as opposed to being a server's own address or command.
func IsSnippet(line string) bool {
	line = strings.TrimSpace(line)
	isJSON := strings.HasPrefix(line, "{") || strings.HasPrefix(line, `"`) && strings.Contains(line, "{")
	return isJSON || isLink(line) || hasInstallCommand(line) || isFence(line) || strings.HasPrefix(line, "[")
}

func (r Reader) snippet(name, text string) ([]Server, diag.List) {
	if isLink(text) {
		return r.link(text)
	}
	root, err := parseJSON(text)
	if err == nil {
		return r.servers(root)
	}
	// Broken JSON must not pass as YAML.
	if startsAsJSON(text) {
		return nil, diag.List{unparsable(name, text, err)}
	}
	for _, format := range []document.Format{document.TOML, document.YAML} {
		if root, err := parse(format, text); err == nil && len(entriesInMap(root)) > 0 {
			return r.servers(root)
		}
	}
	if hasInstallCommand(text) {
		return r.script(text)
	}
	if strings.TrimSpace(text) != "" && !strings.Contains(text, "{") {
		return nil, diag.List{notAServer(name, text)}
	}
	return nil, diag.List{unparsable(name, text, err)}
}

func startsAsJSON(text string) bool { return strings.IndexAny(strings.TrimSpace(text), `{"'/`) == 0 }

func unparsable(name, text string, err error) diag.Diagnostic {
	problem := diag.Errorf(diag.InvalidJSON, "the text does not parse: %v", err).In(name)
	if at, ok := errors.AsType[*document.Error](err); ok {
		problem.Message = "the text does not parse: " + at.Reason
		problem.Line, problem.Column = at.Line, at.Column
	}
	switch {
	case strings.ContainsAny(text, "“”"):
		return problem.Next(curlyQuotesHint)
	case strings.Contains(text, "...") || strings.Contains(text, "…"):
		return problem.Next("take out any ... that stands for more, and copy the rest from the first { to the last }")
	default:
		return problem.Next("copy the whole of it, from the first { to the last }")
	}
}

const curlyQuotesHint = `replace the curly quotes with straight ones (")`

// notAServer names what is wrong with a text that is no JSON at all.
func notAServer(name, text string) diag.Diagnostic {
	// TOML and YAML for servers are told by their key, and then have a syntax error that is worth showing.
	for key, format := range map[string]document.Format{"[mcp_servers": document.TOML, "ervers:": document.YAML} {
		if _, err := parse(format, text); err != nil && strings.Contains(text, key) {
			return unparsable(name, text, err).Next("correct that line, and paste the whole of it again")
		}
	}
	return diag.Errorf(diag.InvalidJSON, "the text holds no JSON, install command or install link").In(name).
		Next("paste one of those; a server's own command goes after its ID: mcpsw add ID -- COMMAND")
}

// parseJSON also takes members without the braces around them.
func parseJSON(text string) (tree.Value, error) {
	root, err := parse(document.JSON5, text)
	if err == nil {
		return root, nil
	}
	root, fragmentErr := parse(document.JSON5, "{"+text+"\n}")
	if fragmentErr == nil || strings.HasPrefix(strings.TrimSpace(text), `"`) {
		return root, fragmentErr
	}
	return root, err
}

func parse(format document.Format, text string) (tree.Value, error) {
	doc, err := document.Parse(format, []byte(text))
	if err != nil {
		return tree.Value{}, err
	}
	return doc.Get()
}
