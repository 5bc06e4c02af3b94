// Package tidy finds the edits that shorten a manifest.
package tidy

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/edit"
)

// Options say what to tidy, and what the clients allow.
type Options struct {
	// Shorten looks for what is said twice. Everywhere gives every server to every installed client.
	Shorten, Everywhere bool
	Installed           []string
	// RefusesName returns why a client cannot have a server of that name, or "".
	RefusesName func(client, name string) string
	// DependsOnName returns the file in which a client keeps something for a server by its name, or "".
	// That would not follow the entry to another name.
	DependsOnName func(client, name string) string
	// Accept is shown each edit, and says whether to make it.
	Accept func(Edit) (bool, error)
}

// Edit is one change, which can be declined alone.
type Edit struct {
	// Summary is an imperative, and Reason says why the change is right and what it does to the clients.
	Summary string `json:"summary"`
	Reason  string `json:"reason"`
	// Excerpts are the parts of the manifest that it touches.
	Excerpts []draft.Excerpt `json:"-"`
}

// Outcome is what tidying did to its draft.
type Outcome struct {
	Made []Edit
	// Notes say what looks alike and stays apart.
	Notes diag.List
}

// proposal is an edit before it is shown.
type proposal struct {
	summary, reason string
	patch           *draft.Patch
}

type tidier struct {
	draft   *draft.Draft
	options Options
	outcome Outcome
	// offered holds the summaries of the edits that were made or declined.
	offered map[string]bool
}

// Run offers each edit, makes those that are accepted, and loads the draft.
func Run(d *draft.Draft, options Options) (Outcome, error) {
	t := &tidier{draft: d, options: options, offered: map[string]bool{}}
	// Each rule prepares the next: servers are equal once their secrets are, and their wrappers are gone.
	var rules []func() []proposal
	if options.Shorten {
		rules = append(rules, t.equalSecrets, t.wrappers, t.ownSyntax, t.overrides, t.twins, t.names, t.unusedSecrets)
	}
	if options.Everywhere {
		rules = append(rules, t.installedAsDefault, t.ownLists, t.refusedNames)
	} else if options.Shorten {
		rules = append(rules, t.repeatedLists)
	}
	for _, rule := range rules {
		if err := t.runToEnd(rule); err != nil {
			return Outcome{}, err
		}
	}
	if options.Shorten {
		t.outcome.Notes = t.differences()
	}
	return t.outcome, nil
}

// runToEnd makes rounds of a rule's edits. One that touches a block that its round has changed waits for the next.
func (t *tidier) runToEnd(rule func() []proposal) error {
	for {
		var accepted []*draft.Patch
		changed := map[edit.Header]bool{}
		for _, p := range rule() {
			isOutdated := slices.ContainsFunc(p.patch.Blocks(), func(block edit.Header) bool { return changed[block] })
			if isOutdated || t.offered[p.summary] || p.patch.Empty() {
				continue
			}
			isAccepted, err := t.offer(p)
			if err != nil {
				return err
			}
			if !isAccepted {
				continue
			}
			accepted = append(accepted, p.patch)
			for _, block := range p.patch.Blocks() {
				changed[block] = true
			}
		}
		if accepted == nil {
			return nil
		}
		t.draft.Apply(accepted)
		if err := t.draft.Load().Err(); err != nil {
			return err
		}
	}
}

func (t *tidier) offer(p proposal) (bool, error) {
	t.offered[p.summary] = true
	excerpts, err := t.draft.Preview(p.patch)
	if err != nil {
		return false, err
	}
	shown := Edit{Summary: p.summary, Reason: p.reason, Excerpts: excerpts}
	isAccepted, err := t.options.Accept(shown)
	if isAccepted {
		t.outcome.Made = append(t.outcome.Made, shown)
	}
	return isAccepted, err
}

func (t *tidier) servers() []*manifest.Declared {
	servers := make([]*manifest.Declared, len(t.draft.Manifest.Servers))
	for i := range servers {
		servers[i] = &t.draft.Manifest.Servers[i]
	}
	return servers
}

// reshaped returns the patch that gives a server another shape. It is empty if the block does not allow that.
func (t *tidier) reshaped(server *manifest.Declared, shape draft.Shape) *draft.Patch {
	patch := &draft.Patch{}
	if !t.draft.Reshape(patch, server, shape) {
		return &draft.Patch{}
	}
	return patch
}
