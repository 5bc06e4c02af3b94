package view

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// longestLine is where the line editor stops taking characters.
const longestLine = 4096

func isEndOfInput(err error) bool {
	return errors.Is(err, io.EOF)
}

// readPlain reads a short answer. It leaves the terminal's mode alone, so it also works while output is piped.
func (c *Console) readPlain(prompt string) (string, error) {
	c.Flush()
	c.Msg.flow(Bold, 0, prompt)
	c.Msg.column = 0 // The answer's Enter ends the line.
	c.Flush()
	answer, err := c.typed.ReadString('\n')
	if err != nil {
		c.Msg.End()
	}
	return strings.TrimSpace(answer), err
}

// readEdited reads an answer with a line editor. A line break within a paste does not end it.
func (c *Console) readEdited(prompt string) (string, error) {
	leave, err := c.enterRawMode()
	if err != nil {
		return "", err
	}
	defer leave()

	screen := struct {
		io.Reader
		io.Writer
	}{Reader: c.typed, Writer: c.stderr}
	editor := term.NewTerminal(screen, c.Msg.styled(Bold, prompt))
	_ = editor.SetSize(c.Msg.Width, 0) // It writes nothing yet, so it cannot fail.
	return readPaste(editor)
}

func readPaste(editor *term.Terminal) (string, error) {
	var lines []string
	cut := false
	for {
		line, err := editor.ReadLine()
		lines = append(lines, line)
		cut = cut || utf8.RuneCountInString(line) == longestLine
		switch {
		case errors.Is(err, term.ErrPasteIndicator):
			editor.SetPrompt("")
		case err != nil:
			_, _ = editor.Write([]byte("\n"))
			return "", err
		case cut:
			return "", diag.Errorf(diag.Usage, "the answer is too long for a prompt").
				Next("give it on the command line")
		default:
			return strings.TrimSpace(strings.Join(lines, "\n")), nil
		}
	}
}
