// Package launch starts a server on a client's behalf, with its secrets resolved.
package launch

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Connection is how to reach a server, with its references resolved.
type Connection struct {
	Transport spec.Transport

	Command string
	Args    []string
	// Env holds the NAME=VALUE pairs that the server gets on top of this process's.
	Env []string
	Dir string

	URL     string
	Headers map[string]string

	// secrets are the values of the references.
	secrets []string
}

// Prepare resolves each of the server's references once, and a leading ~ in its command and directory.
func Prepare(s spec.Server, m host.Machine, resolve spec.Reveal) (Connection, error) {
	c := Connection{Transport: s.Transport, Headers: map[string]string{}}
	// The secrets of a sign-in are resolved only when its provider is asked for a token.
	s.OAuth = nil
	refs := s.Refs()
	values := make([]string, len(refs))
	for i, ref := range refs {
		value, err := resolve(ref)
		if err != nil {
			return Connection{}, err
		}
		values[i] = value
		isDefault := ref.Default != nil && value == *ref.Default
		if ref.Kind != spec.Directory && !isDefault {
			c.secrets = append(c.secrets, value)
		}
	}
	filled := s.Rewrite(func(_ spec.Site, text spec.Text) spec.Text {
		var joined strings.Builder
		for _, part := range text {
			if part.Ref != nil {
				part.Text = values[slices.IndexFunc(refs, part.Ref.SameSource)]
			}
			joined.WriteString(part.Text)
		}
		return spec.Literal(joined.String())
	})

	c.Command = m.Expand(filled.Command.String())
	c.Dir = m.Expand(filled.Cwd.String())
	c.URL = filled.URL.String()
	for _, arg := range filled.Args {
		c.Args = append(c.Args, arg.String())
	}
	for _, variable := range filled.Env {
		c.Env = append(c.Env, variable.Name+"="+variable.Value.String())
	}
	for _, header := range filled.Headers {
		c.Headers[header.Name] = header.Value.String()
	}
	return c, nil
}

// Hiding returns the connection with more values for Redact to hide.
func (c Connection) Hiding(secrets []string) Connection {
	c.secrets = slices.Concat(c.secrets, secrets)
	return c
}

// Redact hides the connection's secrets, and what else in it may be a credential, in text that is about to be shown.
func (c Connection) Redact(text string) string {
	secrets := slices.Clone(c.secrets)
	for site, value := range c.server().Texts() {
		for _, found := range credential.Find(site, value, credential.Possible) {
			secrets = append(secrets, found.Value)
		}
	}
	return credential.Redact(text, secrets)
}

// server is the reverse of Prepare, with the values in place of the references.
func (c Connection) server() spec.Server {
	s := spec.Server{Args: spec.Literals(c.Args...), URL: spec.Literal(c.URL)}
	for _, variable := range c.Env {
		name, value, _ := strings.Cut(variable, "=")
		s.Env = append(s.Env, spec.Pair{Name: name, Value: spec.Literal(value)})
	}
	for name, value := range c.Headers {
		s.Headers = append(s.Headers, spec.Pair{Name: name, Value: spec.Literal(value)})
	}
	return s
}

// Variable returns the value that the server's own env gives a variable.
func (c Connection) Variable(name string) (value string, set bool) {
	for _, variable := range c.Env {
		key, text, _ := strings.Cut(variable, "=")
		if sameVariable(key, name) {
			value, set = text, true
		}
	}
	return value, set
}
