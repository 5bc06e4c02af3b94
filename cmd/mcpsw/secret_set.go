package main

import (
	"os"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

type secretSetCmd struct {
	Name string `arg:"" optional:"" help:"A secret, or a variable to store as one. Default: all that are missing."`
	// Value is taken only to refuse it without the parser quoting it.
	Value string `arg:"" optional:"" name:"-" help:"The value is never an argument; - stands for stdin."`
	editFlags
}

func (*secretSetCmd) Help() string {
	return `The value is typed or pasted unseen, or read from stdin. The old one is kept for secret restore.

Example:

	gh auth token | mcpsw secret set github_token`
}

type secretSetResult struct {
	// File is the first of Files.
	File  string   `json:"file,omitempty"`
	Files []string `json:"files"`
}

func (c *secretSetCmd) Run(s *session) error {
	if c.Value != "" && c.Value != "-" {
		return diag.Errorf(diag.Usage, "a value on the command line would stay in the shell's history").
			Next("leave it out to be asked, or pipe it in")
	}
	e, err := s.openEdit(c.editFlags)
	if err != nil {
		return err
	}
	if c.Name == "" {
		return c.setMissing(s, e)
	}
	secret, err := e.Workspace.Secret(c.Name)
	if err != nil {
		return err
	}
	if err := c.checkStorable(s, secret); err != nil {
		return err
	}
	value, err := s.readSecret(view.Question{Title: "Value of " + secret.Name})
	if err != nil {
		return err
	}
	if strings.TrimSpace(value) == "" {
		return diag.Errorf(diag.SecretMissing, "the value is empty, so nothing was stored").
			Next("type it, or pipe it in")
	}
	stored, err := e.StoreSecret(secret, value)
	if err != nil {
		return err
	}
	return s.saveSecrets(e, []*spec.Ref{stored}, c.editFlags)
}

// checkStorable refuses a secret that is kept elsewhere, and asks before a variable becomes a stored secret.
func (c *secretSetCmd) checkStorable(s *session, secret workspace.Secret) error {
	switch {
	case secret.Ref.Kind == spec.FromFile, secret.Ref.Kind == spec.FromEnv && c.Yes:
		return nil
	case secret.Ref.Kind != spec.FromEnv:
		return notStorable(secret, diag.Error)
	case !s.Interactive():
		return diag.Errorf(diag.Usage, "%s is read from %s", secret.Ref, secret.Source).
			Next("pass --yes to make it a stored secret, which changes the manifest")
	}
	return s.Confirm(secret.Ref.String() + " is a variable. Change the manifest to make it a stored secret?")
}

func notStorable(secret workspace.Secret, severity diag.Severity) diag.Diagnostic {
	d := diag.Errorf(diag.InvalidSpec, "%s is not kept in a file of its own", secret.Ref).
		Next("set it where it is read from: %s", secret.Source)
	d.Severity = severity
	return d
}

// setMissing asks for each secret that has no value here.
func (c *secretSetCmd) setMissing(s *session, e *workspace.Edit) error {
	missing := e.Workspace.MissingSecrets()
	if len(missing) > 0 && !s.Interactive() {
		var names []string
		for _, secret := range missing {
			names = append(names, secret.Name)
		}
		return diag.Errorf(diag.SecretMissing, "there is no terminal on which to ask for %s", view.Join(names)).
			Next("pipe each value into `mcpsw secret set NAME`")
	}
	var stored []*spec.Ref
	for _, secret := range missing {
		value, err := c.askForMissing(s, secret)
		if err != nil {
			return err
		}
		if strings.TrimSpace(value) == "" {
			continue
		}
		ref, err := e.StoreSecret(secret, value)
		if err != nil {
			return err
		}
		stored = append(stored, ref)
	}
	if len(missing) == 0 {
		s.Out.Line(view.Green, "No secret is missing.")
	}
	return s.saveSecrets(e, stored, c.editFlags)
}

// askForMissing returns "" for a secret that is skipped.
func (c *secretSetCmd) askForMissing(s *session, secret workspace.Secret) (string, error) {
	about := secret.Name + " is for " + view.Join(secret.Servers) + "."
	if secret.Ref.Kind == spec.FromFile {
		return s.Secret(view.Question{Title: "Value of " + secret.Name, About: about + " Enter skips it."})
	}
	if secret.Ref.Kind != spec.FromEnv {
		return "", s.Report(notStorable(secret, diag.Note))
	}
	offer := view.Question{Title: "Make it a stored secret?", About: about + " The variable is not set here."}
	agrees, err := s.YesNo(offer, false)
	if err != nil || !agrees {
		return "", err
	}
	return s.Secret(view.Question{Title: "Value of " + secret.Name})
}

// readSecret asks on a terminal, even under --json, and otherwise reads all of stdin.
func (s *session) readSecret(question view.Question) (string, error) {
	if view.IsTerminal(os.Stdin) {
		return s.Secret(question)
	}
	text, err := host.ReadText(os.Stdin, launch.MaxSecretSize)
	if err != nil {
		return "", diag.Errorf(diag.SecretMissing, "cannot read the value: %v", err).Next("pipe in only the value")
	}
	return launch.WithoutFinalBreak(string(text)), nil
}

// saveSecrets saves a draft in which those secrets have new values, and ends the command.
func (s *session) saveSecrets(e *workspace.Edit, secrets []*spec.Ref, flags editFlags) error {
	if err := e.Save(); err != nil {
		return err
	}
	result := secretSetResult{Files: []string{}}
	for _, secret := range secrets {
		path := e.FileOf(secret).Path
		result.Files = append(result.Files, path)
		result.File = result.Files[0]
		s.Out.Line(view.Green, "Stored %s in %s.", secret, s.Out.Path(path))
	}
	s.editResult(e, result)

	if e.ChangesText() {
		s.Out.Line(view.Green, "Changed %s to match.", s.Out.Paths(e.Paths()))
	}
	if e.ChangesText() || slices.ContainsFunc(secrets, (*spec.Ref).IsInline) {
		return s.finishPendingEdit(e, flags)
	}
	return s.finishEdit(e, flags)
}
