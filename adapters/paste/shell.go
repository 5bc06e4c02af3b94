package paste

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/pattern"
	"github.com/mcpsw/mcpsw/manifest/reference"
)

const copyAllLines = "copy the whole command, with all its lines"

// maxScript bounds a link, and the text that is read as commands. The shell's parser recurses without a limit.
const maxScript = 64 << 10

// READMEs write commands that no shell would take. These patterns find what must be mended first.
var (
	promptSign = pattern.Lazy(`(?m)^[ \t]*(?:PS [^>\n]*>|[A-Z]:\\[^>\n]*>|[\w.-]+@[\w.-]+[^$%\n]*[$%]|[$%>❯➜])[ \t]+`)
	// continuation is a line's end after a shell's backslash, PowerShell's backtick or cmd's caret.
	continuation = pattern.Lazy("(?m)(?:\\\\|[ \t][`^])[ \t]*\n(?:> )?")
	// angleHint is a placeholder such as <your key>, which a shell would take for two redirections.
	angleHint = pattern.Lazy(`<[A-Za-z][^<>\n]{0,80}>`)
	// queryAmpersand is the & of an address without quotes.
	queryAmpersand = pattern.Lazy(`[^\s&]&[\w.%-]+=`)
)

// While the shell's parser reads, the signs in those are replaced by characters for private use.
var (
	signs    = []string{"<", ">", " ", "&", "(", ")", "'", ";", "|"}
	standIns = []string{"\uE000", "\uE001", "\uE002", "\uE003", "\uE004", "\uE005", "\uE006", "\uE007", "\uE008"}
)

func replacer(from, to []string) *strings.Replacer {
	var pairs []string
	for i := range from {
		pairs = append(pairs, from[i], to[i])
	}
	return strings.NewReplacer(pairs...)
}

func repairedScript(script string) string {
	hide := replacer(signs, standIns).Replace
	script = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(script)
	script = continuation().ReplaceAllStringFunc(script, func(end string) string {
		if end[0] == '\\' {
			return "\\\n"
		}
		return " \\\n"
	})
	script = promptSign().ReplaceAllString(script, "")
	script = angleHint().ReplaceAllStringFunc(script, hide)
	return queryAmpersand().ReplaceAllStringFunc(script, func(match string) string {
		return strings.Replace(match, "&", hide("&"), 1)
	})
}

// shellCommand is the words of one simple command, with each variable spelled as a reference.
type shellCommand struct {
	words []string
	// computed is the first part of it that only a shell could work out, if there is one.
	computed string
}

// commandsIn splits a script into its commands, and runs nothing.
func (r Reader) commandsIn(script string) ([]shellCommand, error) {
	if len(script) > maxScript {
		return nil, diag.Errorf(diag.InvalidSpec, "the commands are longer than the limit of 64 KiB").
			Next("paste only the one that adds the server")
	}
	if strings.ContainsAny(script, "“”") {
		return nil, diag.Errorf(diag.InvalidSpec, "the command has curly quotes").Next(curlyQuotesHint)
	}
	script = repairedScript(script)
	if strings.HasSuffix(strings.TrimSpace(script), ` \`) {
		return nil, diag.Errorf(diag.InvalidSpec, "the command's last line asks for another").Next(copyAllLines)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, diag.Errorf(diag.InvalidSpec, "the command does not parse as a shell's").
			Next("paste it alone and whole, and check that its quotes and brackets are closed")
	}
	var commands []shellCommand
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if isCall {
			words := wordReader{home: r.Home, script: script}
			commands = append(commands, words.command(call))
		}
		return !isCall
	})
	return commands, nil
}

// wordReader turns the parser's words into text.
type wordReader struct {
	home, script string
	computed     string
}

func (w *wordReader) command(call *syntax.CallExpr) shellCommand {
	show := replacer(standIns, signs).Replace
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = show(w.parts(word.Parts, false))
		first, isLiteral := word.Parts[0].(*syntax.Lit)
		if isLiteral && (words[i] == "~" || strings.HasPrefix(first.Value, "~/")) {
			words[i] = w.home + words[i][len("~"):]
		}
	}
	return shellCommand{words: words, computed: show(w.computed)}
}

func (w *wordReader) parts(parts []syntax.WordPart, inQuotes bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text.WriteString(withoutEscapes(p.Value, inQuotes))
		case *syntax.SglQuoted:
			text.WriteString(p.Value)
		case *syntax.DblQuoted:
			text.WriteString(w.parts(p.Parts, true))
		default:
			text.WriteString(w.expansion(w.script[part.Pos().Offset():part.End().Offset()]))
		}
	}
	return text.String()
}

// expansion spells what a shell would put in the place of source.
func (w *wordReader) expansion(source string) string {
	// "The directory that you are in" means the project at hand, which for mcpsw's server is any that is open.
	if slices.Contains([]string{"$PWD", "${PWD}", "$(pwd)", "`pwd`"}, source) {
		return reference.WorkspaceFolder.Open
	}
	name := strings.Trim(source, "${}")
	match, isReference := reference.Whole(source)
	switch {
	case name == "HOME":
		return w.home
	case source == "$env":
		return source // PowerShell's $env:NAME, whose name follows as text
	case name != "" && reference.LeadingName(name) == name:
		return reference.Prefixed.Spell(name)
	case !isReference || match.Syntax.Kind == reference.Command || match.Syntax == reference.AnyBraced:
		if w.computed == "" {
			w.computed = source
		}
	}
	return source
}

// withoutEscapes removes a backslash only before a sign that needs one, so that a Windows path arrives whole.
func withoutEscapes(literal string, inQuotes bool) string {
	escapable := "\\\"$`"
	if !inQuotes {
		escapable += " '&;()<>|*?!#{}[],=~"
	}
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && strings.IndexByte(escapable, literal[i+1]) >= 0 {
			i++
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}
