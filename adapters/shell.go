package adapters

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Shell is the shell to which a client hands a server's command line.
type Shell uint8

// The shells. A client states PosixShell, which becomes one of the others on Windows and in a project.
const (
	NoShell Shell = iota
	PosixShell
	CmdShell
	// EitherShell is for a file that is read on every system.
	EitherShell
)

const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// isShellWord reports whether a shell takes a word as it is, without quotes.
func isShellWord(word string) bool {
	return word != "" && strings.Trim(word, alphanumeric+"_-+=:,./@") == ""
}

// quote protects the literal parts of a word from the shell, and reports whether the word is then sure to arrive.
// A reference is not, since the client would paste its value into the command line.
func (sh Shell) quote(word spec.Text) (spec.Text, bool) {
	if sh == NoShell {
		return word, true
	}
	if len(word) == 0 {
		word = spec.Text{{}}
	}
	quoted := slices.Clone(word)
	for i, part := range word {
		switch {
		case part.Raw || isShellWord(part.Text):
		case part.Ref != nil || !sh.canQuote(part.Text):
			return word, false
		case sh == PosixShell:
			quoted[i].Text = "'" + strings.ReplaceAll(part.Text, "'", `'\''`) + "'"
		case !isShellWord(strings.ReplaceAll(part.Text, `\`, "/")):
			quoted[i].Text = `"` + part.Text + `"`
		}
	}
	return quoted, true
}

// canQuote reports whether quotes protect all of a literal. cmd has only double quotes, inside which each shell
// still acts on some characters.
func (sh Shell) canQuote(literal string) bool {
	const activeInCmd, activeInPosix = "\"%!\r\n", "$`\\"
	switch sh {
	case CmdShell:
		return !strings.ContainsAny(literal, activeInCmd) && !strings.HasSuffix(literal, `\`)
	case EitherShell:
		return !strings.ContainsAny(literal, activeInCmd+activeInPosix)
	default:
		return true
	}
}

// unquote returns the words that the shell makes of a command and its arguments.
func (sh Shell) unquote(command spec.Text, args []spec.Text) (spec.Text, []spec.Text) {
	if sh == NoShell || len(command) == 0 {
		return command, args
	}
	var words []spec.Text
	var written []string
	understood, literal := true, true
	for _, text := range slices.Concat([]spec.Text{command}, args) {
		source, plain := text.Plain()
		split, ok := sh.split(source)
		if plain && ok {
			words = append(words, spec.Literals(split...)...)
		} else {
			words = append(words, splitRaw(text)...)
		}
		written = append(written, source)
		understood = understood && ok
		literal = literal && plain
	}
	if literal && (!understood || assigns(written[0])) {
		words = sh.running(strings.Join(written, " "))
	}
	if len(words) == 0 {
		return command, args
	}
	return words[0], words[1:]
}

// splitRaw splits a line whose references the client expands, provided that the shell does no more than split it.
func splitRaw(line spec.Text) []spec.Text {
	if len(line) != 1 || !line[0].Raw {
		return []spec.Text{line}
	}
	var words []spec.Text
	for word := range strings.FieldsSeq(line[0].Text) {
		rest := word
		for _, match := range slices.Backward(reference.Find(word)) {
			if match.Syntax == reference.Braced {
				rest = rest[:match.Start] + "x" + rest[match.End:]
			}
		}
		switch {
		case !isShellWord(rest):
			return []spec.Text{line}
		case rest == word:
			words = append(words, spec.Literal(word))
		default:
			words = append(words, raw(word))
		}
	}
	return words
}

// assigns reports whether a command line starts with NAME=VALUE.
func assigns(line string) bool {
	name, _, found := strings.Cut(line, "=")
	return found && strings.Trim(name, alphanumeric+"_") == ""
}

// running returns the words that run a command line which needs the shell.
func (sh Shell) running(line string) []spec.Text {
	if sh == CmdShell {
		return spec.Literals("cmd", "/c", line)
	}
	return spec.Literals("sh", "-c", line)
}

func (sh Shell) split(line string) ([]string, bool) {
	if sh != CmdShell {
		return splitWords(line)
	}
	if strings.ContainsAny(line, "%!\r\n") {
		return nil, false
	}
	// For cmd, a backslash or a single quote is an ordinary character.
	return splitAt(line, `"`, "&|<>^()", false)
}

// splitWords splits a command line as a POSIX shell does. It fails if the shell would do more than split it.
func splitWords(line string) ([]string, bool) {
	return splitAt(line, `"'`, "$`&|;<>()*?[{~#\n", true)
}

// Words splits a line that no shell will see, at the blanks outside quotes. An open quote ends with the line.
// All other signs are ordinary characters, as a backslash in a Windows path and an & in an address are.
func Words(line string) []string {
	words, _ := splitAt(line, `"'`, "", false)
	return words
}

// splitAt splits a line at the blanks outside quotes, and fails at an operator or at an open quote.
func splitAt(line, quotes, operators string, backslashEscapes bool) ([]string, bool) {
	var words []string
	var word strings.Builder
	var quote byte
	started := false
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '"' && backslashEscapes && strings.IndexByte("$`\\", c) >= 0:
			return nil, false
		case quote != 0:
			word.WriteByte(c)
		case strings.IndexByte(operators, c) >= 0:
			return nil, false
		case c == ' ' || c == '\t':
			if started {
				words = append(words, word.String())
				word.Reset()
			}
			started = false
			continue
		case strings.IndexByte(quotes, c) >= 0:
			quote = c
		case c == '\\' && backslashEscapes && i+1 < len(line):
			i++
			word.WriteByte(line[i])
		default:
			word.WriteByte(c)
		}
		started = true
	}
	if started {
		words = append(words, word.String())
	}
	return words, quote == 0
}

// shellScript returns the argument that a server such as sh -c hands to a shell, or nil.
func shellScript(s spec.Server) spec.Text {
	switch ProgramOf(s) {
	case "sh", "bash", "zsh", "dash":
	default:
		return nil
	}
	for i := 1; i < len(s.Args); i++ {
		flag := s.Args[i-1].String()
		if strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--") && strings.HasSuffix(flag, "c") {
			return s.Args[i]
		}
	}
	return nil
}
