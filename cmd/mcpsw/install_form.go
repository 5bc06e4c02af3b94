package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/market"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
)

// With more optional parameters than this, the form first asks which of them to set.
const fewParameters = 5

func askOption(s *session, options []*market.Option) (*market.Option, error) {
	if len(options) == 1 {
		return options[0], nil
	}
	var labels []string
	for _, option := range options {
		labels = append(labels, fmt.Sprintf("%s: %s", option.Transport, option.Sketch))
	}
	chosen, err := s.Choose(view.Question{Title: "How should it run?"}, labels, 0)
	return options[chosen], err
}

// askValues completes a request with the values that --set left open.
func askValues(s *session, listing *market.Listing, request *market.Request) error {
	var required, optional []*market.Param
	for _, p := range request.Option.Params {
		_, given := request.Values[p]
		if !given && p.Required {
			required = append(required, p)
		} else if !given {
			optional = append(optional, p)
		}
	}
	if len(required)+len(optional) == 0 {
		return nil
	}
	if err := askSignIn(s, request); err != nil || request.SignIn {
		return err
	}
	optional, err := askWhichOptional(s, optional)
	if err != nil {
		return err
	}
	for _, p := range append(required, optional...) {
		values, err := askParameter(s, p, listing.VariableFor(request.ID, p))
		if err != nil {
			return err
		}
		if len(values) > 0 && !slices.Equal(values, []string{p.Default}) {
			request.Values[p] = values
		}
	}
	return nil
}

func askSignIn(s *session, request *market.Request) (err error) {
	if !request.Option.SignIn {
		request.SignIn = false
	} else if !request.SignIn {
		request.SignIn, err = s.YesNo(view.Question{
			Title: "Leave the settings to Smithery's sign-in page?",
			About: "Without Smithery's sign-in page, a secret may have to stand in the URL.",
		}, true)
	}
	return err
}

func askWhichOptional(s *session, optional []*market.Param) ([]*market.Param, error) {
	if len(optional) <= fewParameters {
		return optional, nil
	}
	var labels []string
	for _, p := range optional {
		labels = append(labels, strings.TrimSuffix(p.Key+": "+p.Description, ": "))
	}
	indexes, err := s.ChooseMany(view.Question{Title: "Optional settings to give"}, labels)
	var chosen []*market.Param
	for _, i := range indexes {
		chosen = append(chosen, optional[i])
	}
	return chosen, err
}

// askParameter returns no value for a parameter that is left unset. A required secret then falls back on variable.
func askParameter(s *session, p *market.Param, variable string) ([]string, error) {
	q := view.Question{
		Title: view.Cut(p.Key, 60),
		About: view.Cut(view.Unwrapped(p.Description), 400) + " (" + view.Cut(view.Traits(p), 120) + ")",
		Check: func(answer string) error { return checkAnswer(p, answer) },
	}
	var answer string
	var err error
	switch {
	case p.Secret:
		if p.Required {
			q.About += " Leave it empty to use the environment variable " + variable + "."
		}
		answer, err = s.Secret(q)
	case p.Repeated:
		return askRepeated(s, p, q)
	case p.Format == market.Boolean && (p.Required || p.Default != ""):
		yes, err := s.YesNo(q, strings.EqualFold(p.Default, "true"))
		return []string{strconv.FormatBool(yes)}, err
	case p.Format == market.Boolean:
		// Without a default, "no" is not the same as saying nothing.
		answer, err = askChoice(s, p, q, []string{"yes", "no"})
	case len(p.Choices) > 0:
		answer, err = askChoice(s, p, q, p.Choices)
	default:
		answer, err = s.Line(q)
	}
	if answer == "" {
		return nil, err
	}
	return []string{answer}, err
}

func checkAnswer(p *market.Param, answer string) error {
	if answer == "" && p.Required && !p.Secret {
		return view.Required(answer)
	}
	if _, err := p.Check(answer); err != nil && answer != "" {
		return errors.New(view.Cut("this "+err.Error(), 200))
	}
	return nil
}

// askRepeated asks for one value after another, until an answer is empty.
func askRepeated(s *session, p *market.Param, q view.Question) ([]string, error) {
	var values []string
	for {
		answer, err := s.Line(q)
		if err != nil || answer == "" {
			return values, err
		}
		values = append(values, strings.Split(answer, "\n")...)
		q = view.Question{Title: "Another, or Enter to go on", Check: func(answer string) error {
			if answer == "" {
				return nil
			}
			return checkAnswer(p, answer)
		}}
	}
}

func askChoice(s *session, p *market.Param, q view.Question, choices []string) (string, error) {
	if !p.Required && !slices.Contains(choices, p.Default) {
		choices = append([]string{p.Default}, choices...)
	}
	var labels []string
	for _, choice := range choices {
		labels = append(labels, cmp.Or(choice, "(not set)"))
	}
	chosen, err := s.Choose(q, labels, max(0, slices.Index(choices, p.Default)))
	return choices[chosen], err
}

// askClients returns the clients that are to get a server, or nil for the manifest's default ones.
func askClients(s *session, w *workspace.Workspace) ([]string, error) {
	defaults := w.Manifest.Defaults
	q := view.Question{Title: "Which clients get it?", Default: strings.Join(defaults, ", ")}
	q.Check = func(answer string) error {
		if len(view.SplitList(answer)) == 0 {
			return errors.New("name at least one, such as " + w.BuiltInClients()[0])
		}
		if _, err := w.ClientNames(view.SplitList(answer)); err != nil {
			unknown := diag.From(err)[0]
			return errors.New(unknown.Message + "; " + unknown.Hint)
		}
		return nil
	}
	answer, err := s.Line(q)
	if err != nil {
		return nil, err
	}
	chosen, err := w.ClientNames(view.SplitList(answer))
	if lists.SameItems(chosen, defaults) {
		return nil, err
	}
	return chosen, err
}
