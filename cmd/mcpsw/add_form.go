package main

import (
	"errors"
	"maps"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/paste"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// ask fills in the arguments that a person left out.
func (c *addCmd) ask(s *session, e *workspace.Edit) error {
	line, err := s.Line(view.Question{Title: "Command, URL, JSON or install link", Check: view.Required})
	if err != nil {
		return err
	}
	isSnippet := paste.IsSnippet(line)
	title := "ID"
	if isSnippet {
		title = "ID (Enter for the name that it gives)"
	}
	id, err := s.Line(view.Question{Title: title, Check: func(id string) error {
		switch {
		case id == "" && isSnippet:
		case !spec.ValidID(id):
			return errors.New(spec.IDRule)
		case e.Draft.Declared(id) != nil && !c.Replace:
			return errors.New("the manifest has that server already")
		}
		return nil
	}})
	if err != nil {
		return err
	}
	c.Words = []string{line}
	if !isSnippet {
		c.Words = adapters.Words(line)
	}
	if id != "" {
		c.Words = append([]string{id}, c.Words...)
	}
	if isSnippet {
		return nil // it says itself which values it needs
	}
	c.keyName, err = s.Line(view.Question{Title: "Variable or header for its key, if it needs one"})
	if err != nil || c.keyName == "" {
		return err
	}
	c.keyValue, err = s.Secret(view.Question{Title: "Value of " + c.keyName})
	return err
}

// withKey gives a server the key that the form asked for, which without a value refers to a variable.
// It returns the values of all the secrets that were asked for, by name.
func (c *addCmd) withKey(id string, s *spec.Server) map[string]string {
	values := map[string]string{}
	maps.Copy(values, c.secretValues)
	if c.keyName == "" {
		return values
	}
	name := strings.ToLower(spec.Identifier(id + "_" + c.keyName))
	values[name] = c.keyValue
	text := spec.Text{{Ref: &spec.Ref{Kind: spec.FromFile, Name: name}}}
	if s.Transport == spec.Stdio {
		if c.keyValue == "" {
			text[0] = spec.EnvRef(c.keyName)
		}
		s.Env = s.Env.Set(spec.Env, spec.Pair{Name: c.keyName, Value: text})
		return values
	}
	if c.keyValue == "" {
		text[0] = spec.EnvRef(strings.ToUpper(name))
	}
	if strings.EqualFold(c.keyName, "Authorization") && !strings.Contains(c.keyValue, " ") {
		text = spec.Literal("Bearer ").Append(text...)
	}
	s.Headers = s.Headers.Set(spec.Headers, spec.Pair{Name: c.keyName, Value: text})
	return values
}
