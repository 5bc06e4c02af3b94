package view

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// Question is something to ask on the terminal. Its texts may be a stranger's: they stay text.
// Whoever asks must first know that the console is interactive. Ending the input cancels the command.
type Question struct {
	Title string
	// About is printed above the title.
	About string
	// Default stands for an empty answer.
	Default string
	// Check may refuse an answer with a reason. The question is then asked again.
	Check func(answer string) error
}

// Required is a Check that refuses an empty answer.
func Required(answer string) error {
	if strings.TrimSpace(answer) == "" {
		return errors.New("this is required")
	}
	return nil
}

// Interactive reports whether there is a person to ask.
func (c *Console) Interactive() bool {
	return IsTerminal(c.stdin) && !c.JSON()
}

// cancel ends a command that the person does not want after all.
func (c *Console) cancel() error {
	c.Msg.Line(Plain, "Cancelled: nothing was done.")
	return ErrReported
}

// Confirm asks for consent, and fails unless the answer is yes.
func (c *Console) Confirm(question string) error {
	if !c.Interactive() {
		return diag.Errorf(diag.Usage, "there is no terminal to ask on, so nothing was done").Next("pass --yes")
	}
	answer, _ := c.readPlain(question + " [y/N] ") // No answer is a no.
	if !isYes(answer) {
		return c.cancel()
	}
	return nil
}

func isYes(answer string) bool {
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

func isNo(answer string) bool {
	return strings.EqualFold(answer, "n") || strings.EqualFold(answer, "no")
}

// YesNo asks a question after which the command goes on either way. An empty answer means usual.
func (c *Console) YesNo(q Question, usual bool) (bool, error) {
	choices := " [y/N] "
	if usual {
		choices = " [Y/n] "
	}
	q.Check = func(answer string) error {
		if answer != "" && !isYes(answer) && !isNo(answer) {
			return errors.New("answer y or n")
		}
		return nil
	}
	answer, err := c.ask(q, q.Title+choices, c.readPlain)
	return isYes(answer) || answer == "" && usual, err
}

// Answer is a reply to one of a series of questions.
type Answer int

// All is a yes to this question and to those that follow.
const (
	No Answer = iota
	Yes
	All
)

// YesNoAll asks one of a series of questions. An empty answer means yes.
func (c *Console) YesNoAll(q Question) (Answer, error) {
	answers := map[string]Answer{"": Yes, "y": Yes, "yes": Yes, "n": No, "no": No, "a": All, "all": All}
	q.Check = func(typed string) error {
		if _, isKnown := answers[strings.ToLower(typed)]; !isKnown {
			return errors.New("answer y or n, or a for this and all the rest")
		}
		return nil
	}
	typed, err := c.ask(q, q.Title+" [Y/n/all] ", c.readPlain)
	if err != nil {
		return No, err
	}
	return answers[strings.ToLower(typed)], nil
}

// Line asks for a line of text. Several lines that are pasted at once make one answer.
func (c *Console) Line(q Question) (string, error) {
	return c.ask(q, q.prompt(), c.readEdited)
}

// Secret asks for a value that is not shown.
func (c *Console) Secret(q Question) (string, error) {
	return c.ask(q, q.Title+" (hidden): ", c.readHidden)
}

// Choose asks for one of the labels by its number, and returns its index. An empty answer means usual.
func (c *Console) Choose(q Question, labels []string, usual int) (int, error) {
	q.Default = strconv.Itoa(usual + 1)
	q.Check = func(answer string) error {
		if indexes, err := parseNumbers(answer, len(labels)); err != nil || len(indexes) != 1 {
			return fmt.Errorf("give one number from 1 to %d", len(labels))
		}
		return nil
	}
	indexes, err := c.pick(q, labels)
	if err != nil {
		return 0, err
	}
	return indexes[0], nil
}

// ChooseMany asks for any of the labels by their numbers, and returns their indexes in order.
func (c *Console) ChooseMany(q Question, labels []string) ([]int, error) {
	q.Title += " (numbers, or Enter for none)"
	q.Check = func(answer string) error {
		_, err := parseNumbers(answer, len(labels))
		return err
	}
	return c.pick(q, labels)
}

func (c *Console) pick(q Question, labels []string) ([]int, error) {
	c.printAbout(q)
	q.About = ""
	for i, label := range labels {
		line := fmt.Sprintf("%3d. %s", i+1, Unwrapped(label))
		c.Msg.Line(Plain, "%s", Cut(line, c.Msg.Width-1))
	}
	answer, err := c.Line(q)
	if err != nil {
		return nil, err
	}
	return parseNumbers(answer, len(labels))
}

// parseNumbers reads numbers from 1 to count, and returns them as indexes.
func parseNumbers(answer string, count int) ([]int, error) {
	var indexes []int
	for _, word := range SplitList(answer) {
		number, err := strconv.Atoi(word)
		if err != nil || number < 1 || number > count {
			return nil, fmt.Errorf("give numbers from 1 to %d", count)
		}
		indexes = append(indexes, number-1)
	}
	slices.Sort(indexes)
	return slices.Compact(indexes), nil
}

// SplitList returns the words of an answer that has commas or spaces between them.
func SplitList(answer string) []string {
	return strings.Fields(strings.ReplaceAll(answer, ",", " "))
}

func (q Question) prompt() string {
	prompt := q.Title
	if q.Default != "" {
		prompt += " [" + q.Default + "]"
	}
	if strings.HasSuffix(prompt, "?") {
		return prompt + " "
	}
	return prompt + ": "
}

func (c *Console) printAbout(q Question) {
	if q.About != "" {
		c.Flush()
		c.Msg.End()
		c.Msg.indented(Faint, 0, q.About)
	}
}

// ask repeats a prompt until the question takes the answer.
func (c *Console) ask(q Question, prompt string, read func(prompt string) (string, error)) (string, error) {
	c.printAbout(q)
	for {
		answer, err := read(prompt)
		if isEndOfInput(err) {
			return "", c.cancel()
		}
		if err != nil {
			return "", err
		}
		if answer == "" {
			answer = q.Default
		}
		if q.Check == nil {
			return answer, nil
		}
		refusal := q.Check(answer)
		if refusal == nil {
			return answer, nil
		}
		c.Msg.indented(Red, 2, refusal.Error())
	}
}
