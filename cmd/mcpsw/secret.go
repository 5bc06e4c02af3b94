package main

import (
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

type secretCmd struct {
	Set     secretSetCmd     `cmd:"" help:"Store a secret's value, or ask for all that are missing."`
	List    secretListCmd    `cmd:"" help:"Show each secret, its users, and whether it has a value here."`
	Restore secretRestoreCmd `cmd:"" help:"Bring back a value that was replaced."`
	Remove  secretRemoveCmd  `cmd:"" help:"Delete a secret that no server uses."`
}

func (*secretCmd) Help() string {
	return `Examples:

	mcpsw secret set
	gh auth token | mcpsw secret set github_token`
}

type secretListCmd struct {
	manifestFlags
}

type secretListResult struct {
	Secrets []workspace.Secret `json:"secrets"`
}

func (*secretListCmd) Help() string {
	return `It shows no value, and runs no secret's command.

Example:

	mcpsw secret list`
}

func (c *secretListCmd) Run(s *session) error {
	w, err := workspace.Open(s.options(c.manifestFlags))
	if err != nil {
		return err
	}
	secrets := w.Secrets()
	s.Result(secretListResult{Secrets: secrets})
	s.Out.Secrets(secrets)
	isMissing := func(secret workspace.Secret) bool { return secret.Needed && secret.State == workspace.SecretMissing }
	if slices.ContainsFunc(secrets, isMissing) {
		s.Out.Line(view.Faint, "Run `mcpsw secret set` to be asked for the missing ones.")
	}
	return nil
}

type secretRestoreCmd struct {
	Name   string `arg:"" help:"The secret."`
	Number int    `arg:"" optional:"" name:"n" default:"1" help:"Which earlier value, counted from the latest."`
	editFlags
}

func (*secretRestoreCmd) Help() string {
	return `The present value is kept in turn.

Example:

	mcpsw secret restore github_token 2`
}

func (c *secretRestoreCmd) Run(s *session) error {
	e, err := s.openEdit(c.editFlags)
	if err != nil {
		return err
	}
	secret, err := e.Workspace.SecretOrLeftover(c.Name)
	if err != nil {
		return err
	}
	if err := e.RestoreSecret(secret.Ref, c.Number); err != nil {
		return err
	}
	return s.saveSecrets(e, []*spec.Ref{secret.Ref}, c.editFlags)
}

type secretRemoveCmd struct {
	Name string `arg:"" help:"The secret."`
	editFlags
}

func (*secretRemoveCmd) Help() string {
	return `It deletes the block, and the value with all earlier ones, and asks first. A file of your own stays.

Example:

	mcpsw secret remove github_token`
}

type secretRemoveResult struct {
	Removed string `json:"removed"`
}

func (c *secretRemoveCmd) Run(s *session) error {
	e, err := s.openEdit(c.editFlags)
	if err != nil {
		return err
	}
	secret, err := e.Workspace.SecretOrLeftover(c.Name)
	if err != nil {
		return err
	}
	if err := e.RemoveSecret(secret); err != nil {
		return err
	}
	ref := secret.Ref
	erases := e.OwnsFileOf(ref) && disk.Exists(e.FileOf(ref).Path) || secret.Earlier > 0
	if erases && !c.Yes {
		if err := s.Confirm("Delete " + ref.String() + " and its stored value for good?"); err != nil {
			return err
		}
	}
	if err := e.Save(); err != nil {
		return err
	}
	if err := e.EraseSecret(ref); err != nil {
		return err
	}
	s.editResult(e, secretRemoveResult{Removed: secret.Name})
	s.Out.Line(view.Green, "Removed %s.", ref)
	if ref.Kind == spec.FromFile && !e.OwnsFileOf(ref) {
		s.Out.Line(view.Plain, "The file %s stays.", s.Out.Path(e.FileOf(ref).Path))
	}
	return s.finishEdit(e, c.editFlags)
}

// offerToRemove asks whether the secrets that only the removed servers used should go too, and drafts that.
// Without a terminal, or under --yes, only the flag takes them along.
func (s *session) offerToRemove(e *workspace.Edit, unused []*spec.Ref, flagged, yes bool) ([]*spec.Ref, error) {
	var taken []*spec.Ref
	for _, secret := range unused {
		takes := flagged
		if !flagged && !yes && s.Interactive() {
			var err error
			question := view.Question{Title: "Nothing else uses " + secret.String() + ". Remove it too?"}
			takes, err = s.YesNo(question, false)
			if err != nil {
				return nil, err
			}
		}
		if takes {
			e.Draft.RemoveSecret(secret.Name)
			taken = append(taken, secret)
		}
	}
	return taken, e.Check()
}

// showUnused says what has become of the secrets that only the removed servers used.
func (s *session) showUnused(e *workspace.Edit, unused, taken []*spec.Ref) {
	for _, secret := range unused {
		switch {
		case !slices.Contains(taken, secret):
			const format = "Nothing uses %s any more; `mcpsw secret remove %s` deletes it."
			s.Out.Line(view.Plain, format, secret, secret.Name)
		case e.OwnsFileOf(secret):
			s.Out.Line(view.Plain, "Removed %s; `mcpsw secret restore %s` brings its value back.", secret, secret.Name)
		default:
			s.Out.Line(view.Plain, "Removed %s.", secret)
		}
	}
}
