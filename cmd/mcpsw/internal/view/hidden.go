package view

import (
	"bufio"
	"io"
	"strings"
	"time"
)

// The keys and sequences that a terminal in raw mode sends.
const (
	keyInterrupt = '\x03'
	keyEnd       = '\x04'
	keyClearLine = '\x15'
	keyEscape    = '\x1b'
	keyDelete    = '\x7f'

	pasteStart, pasteEnd = "[200~", "[201~"
)

// pasteGap is the longest pause within a paste, on a terminal that does not mark pastes.
const pasteGap = 100 * time.Millisecond

// readHidden reads an answer of any length without showing it. It takes all the lines of a paste,
// since whatever it left would reach the shell as commands.
func (c *Console) readHidden(prompt string) (string, error) {
	answer, err := c.readRaw(prompt)
	if lines := strings.Count(answer, "\n") + 1; lines > 1 {
		c.Msg.Write(Faint, Count(lines, "line"))
	}
	c.Msg.End()
	c.Flush()
	return answer, err
}

func (c *Console) readRaw(prompt string) (string, error) {
	leave, err := c.enterRawMode()
	if err != nil {
		return "", err
	}
	defer leave()
	c.Msg.Write(Bold, prompt)
	c.Flush()
	moreIsComing := func() bool { return c.typed.Buffered() > 0 || inputArrives(c.stdin, pasteGap) }
	return readKeys(c.typed, moreIsComing)
}

// readKeys gathers an answer up to an Enter that is no part of a paste. Ctrl-C ends the input.
func readKeys(keys *bufio.Reader, moreIsComing func() bool) (string, error) {
	var answer []rune
	var previous rune
	inPaste := false
	for {
		key, _, err := keys.ReadRune()
		if err != nil {
			return "", err
		}
		switch key {
		case keyInterrupt:
			return "", io.EOF
		case keyEnd:
			if len(answer) == 0 {
				return "", io.EOF
			}
			return strings.Trim(string(answer), "\n"), nil
		case keyEscape:
			sequence := readSequence(keys)
			inPaste = sequence == pasteStart || inPaste && sequence != pasteEnd
		case keyDelete, '\b':
			answer = answer[:max(len(answer)-1, 0)]
		case keyClearLine:
			answer = nil
		case '\r', '\n':
			if key == '\r' || previous != '\r' {
				answer = append(answer, '\n')
			}
			if !inPaste && !moreIsComing() && !isOpenPEM(string(answer)) {
				return strings.Trim(string(answer), "\n"), nil
			}
		default:
			answer = append(answer, key)
		}
		previous = key
	}
}

// readSequence reads what follows an escape, such as an arrow key or the mark of a paste.
func readSequence(keys *bufio.Reader) string {
	next, err := keys.Peek(1)
	if err != nil || next[0] != '[' && next[0] != 'O' {
		return ""
	}
	var sequence []byte
	for {
		b, err := keys.ReadByte()
		sequence = append(sequence, b)
		if err != nil || len(sequence) > 1 && b >= '@' {
			return string(sequence)
		}
	}
}

// isOpenPEM reports whether a key or certificate has begun and not ended, as when it is pasted over a slow line.
func isOpenPEM(text string) bool {
	return strings.Count(text, "-----BEGIN ") > strings.Count(text, "-----END ")
}
