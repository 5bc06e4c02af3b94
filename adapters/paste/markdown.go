package paste

import (
	"strings"

	"github.com/mcpsw/mcpsw/manifest/pattern"
)

// maxSnippets is how many code blocks of a text are tried, and how many snippets within its lines.
const maxSnippets = 20

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// codeBlocks returns the fenced blocks, or else the whole text. Each block keeps the numbers of its lines.
func codeBlocks(text string) []string {
	var blocks []string
	var block strings.Builder
	// fence is the one that is open, if any.
	fence, number := "", 0
	for line := range strings.Lines(text) {
		number++
		trimmed := strings.TrimSpace(line)
		switch {
		case len(blocks) == maxSnippets:
		case fence != "" && strings.HasPrefix(trimmed, fence):
			blocks = append(blocks, block.String())
			fence = ""
		case fence != "":
			block.WriteString(line)
		case oneLineBlock(trimmed) != "":
			blocks = append(blocks, strings.Repeat("\n", number-1)+oneLineBlock(trimmed))
		case isFence(trimmed):
			fence = trimmed[:len("```")]
			block.Reset()
			block.WriteString(strings.Repeat("\n", number))
		}
	}
	if fence != "" {
		blocks = append(blocks, block.String())
	}
	if blocks == nil {
		return []string{text}
	}
	return blocks
}

// oneLineBlock returns the JSON of a block that a chat has put on one line, after the name of its language.
func oneLineBlock(line string) string {
	code := strings.IndexAny(line, `{"`)
	if !isFence(line) || code < 0 || !strings.HasSuffix(line, line[:len("```")]) {
		return ""
	}
	return strings.TrimRight(line[code:], "`~")
}

// inlineCode matches `code`, the target of [a link](...), and that of <a href="...">.
var inlineCode = pattern.Lazy("`([^`\n]+)`" + `|\]\(((?:[^\s()]|\([^\s()]*\))+)\)|href="([^"\s]+)"`)

// inlineSnippets returns the install commands and install links within the lines of a text.
func inlineSnippets(text string) []string {
	var snippets []string
	for _, match := range inlineCode().FindAllStringSubmatch(text, maxSnippets*maxSnippets) {
		code := match[1] + match[2] + match[3]
		if len(snippets) < maxSnippets && (isLink(code) || hasInstallCommand(code)) {
			snippets = append(snippets, code)
		}
	}
	return snippets
}
