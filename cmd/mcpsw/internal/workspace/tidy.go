package workspace

import (
	"errors"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/plan/tidy"
)

// TidyScope says which edits to look for.
type TidyScope struct {
	Shorten, Everywhere bool
}

// Tidy makes the edits that accept agrees to in the draft, checks it, and returns them.
func (e *Edit) Tidy(what TidyScope, accept func(tidy.Edit) (bool, error)) ([]tidy.Edit, error) {
	outcome, err := tidy.Run(e.Draft, e.tidyOptions(what, accept))
	if err != nil {
		return nil, err
	}
	if err := e.report(outcome.Notes...); err != nil || len(outcome.Made) == 0 {
		return nil, err
	}
	return outcome.Made, e.Check(e.ServerIDs(nil)...)
}

var errEnough = errors.New("enough edits were found")

// WouldTidy returns the edits that would shorten the draft, up to a limit, and makes none.
func (e *Edit) WouldTidy(limit int) ([]tidy.Edit, error) {
	trial, err := e.Draft.Copy()
	if err != nil {
		return nil, err
	}
	var edits []tidy.Edit
	collect := func(edit tidy.Edit) (bool, error) {
		edits = append(edits, edit)
		if len(edits) == limit {
			return false, errEnough
		}
		return true, nil
	}
	_, err = tidy.Run(trial, e.tidyOptions(TidyScope{Shorten: true}, collect))
	if errors.Is(err, errEnough) {
		err = nil
	}
	return edits, err
}

func (e *Edit) tidyOptions(what TidyScope, accept func(tidy.Edit) (bool, error)) tidy.Options {
	w := e.Workspace
	factsOf := func(client string) *adapters.Client {
		if block, isDeclared := w.Manifest.Clients[client]; isDeclared {
			return clients.Named(block.Like)
		}
		return clients.Named(client)
	}
	options := tidy.Options{Shorten: what.Shorten, Everywhere: what.Everywhere, Accept: accept}
	if what.Everywhere {
		options.Installed = w.installedClients()
	}
	options.RefusesName = func(client, name string) string {
		if rule := factsOf(client).NameRule; rule != nil {
			return rule(name)
		}
		return ""
	}
	options.DependsOnName = func(client, name string) string {
		if find := factsOf(client).MentionsName; find != nil {
			if file := find(w.environment(), name); file != "" {
				return w.Machine.Abbreviate(file)
			}
		}
		return ""
	}
	return options
}
