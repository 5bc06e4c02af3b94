package main

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/paste"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/placeholder"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// interview asks for the values that one pasted server leaves open. What gets no answer stays as it is.
type interview struct {
	session *session
	pasted  paste.Server
	// answers holds each answer by what it stands for, so that nothing is asked twice.
	answers map[string]spec.Part
	// secrets gets the hidden answers, by the names of their secrets.
	secrets map[string]string
	err     error
}

// withAnswers returns the server with its placeholders filled in, as far as there is a person who does so.
func (c *addCmd) withAnswers(s *session, pasted paste.Server, server spec.Server) (spec.Server, error) {
	if c.Yes || !s.Interactive() {
		return server, nil
	}
	if c.secretValues == nil {
		c.secretValues = map[string]string{}
	}
	i := &interview{session: s, pasted: pasted, answers: map[string]spec.Part{}, secrets: c.secretValues}
	server = server.Rewrite(i.fill)
	return server, i.err
}

func (i *interview) fill(site spec.Site, text spec.Text) spec.Text {
	text = i.fillInputs(site, text)
	return placeholder.Fill(site, text, func(blank placeholder.Blank) spec.Part {
		question := view.Question{Title: blank.Hint + " in " + siteName(site)}
		key := blank.Hint
		// Two credentials may both be marked "xxx".
		if blank.IsCredential {
			question.Title = strings.TrimPrefix(question.Title, " in ")
			key += " " + blank.Name
		}
		return i.ask(key, question, site, blank, spec.Part{Text: blank.Hint})
	})
}

// fillInputs replaces the references that stand for the paste's own prompts.
func (i *interview) fillInputs(site spec.Site, text spec.Text) spec.Text {
	var filled spec.Text
	for _, part := range text {
		isInput := func(input paste.Input) bool { return part.Ref != nil && part.Ref.Env == input.Variable }
		if n := slices.IndexFunc(i.pasted.Inputs, isInput); n >= 0 {
			input := i.pasted.Inputs[n]
			question := view.Question{Title: input.Variable, About: input.Description}
			blank := placeholder.Blank{Name: input.Variable, IsCredential: input.Secret}
			part = i.ask("$"+input.Variable, question, site, blank, part)
		}
		filled = filled.Append(part)
	}
	return filled
}

func siteName(site spec.Site) string {
	// An argument's name is the word before it, which says nothing of it unless it is a flag that awaits a value.
	isOwnWord := site.Attribute == spec.Args && (!strings.HasPrefix(site.Name, "-") || strings.Contains(site.Name, "="))
	if site.Name == "" || isOwnWord {
		return string(site.Attribute)
	}
	return credential.MaskLine(site.Name)
}

// ask returns what is to stand in a blank, which is otherwise if the answer is empty.
func (i *interview) ask(
	key string, q view.Question, site spec.Site, blank placeholder.Blank, otherwise spec.Part,
) spec.Part {
	if _, asked := i.answers[key]; !asked && i.err == nil {
		if len(i.answers) == 0 {
			const format = "%s needs values of your own. Press Enter to leave one for later."
			i.session.Msg.Line(view.Plain, format, i.pasted.Name)
		}
		if blank.IsCredential {
			i.answers[key] = i.askForSecret(q, blank.Name)
		} else {
			i.answers[key] = i.askForText(q)
		}
	}
	answer := i.answers[key]
	switch {
	case answer == spec.Part{}:
		return otherwise
	case site.Attribute == spec.URL && !spec.HasWebScheme(answer.Text):
		answer.Text = strings.NewReplacer(" ", "%20", "&", "%26", "#", "%23", "?", "%3F").Replace(answer.Text)
	}
	return answer
}

func (i *interview) askForText(q view.Question) spec.Part {
	answer, err := i.session.Line(q)
	i.err = err
	// No shell will expand a ~ for the server.
	return spec.Part{Text: i.session.machine.Expand(strings.TrimSpace(answer))}
}

func (i *interview) askForSecret(q view.Question, holder string) spec.Part {
	value, err := i.session.Secret(q)
	i.err = err
	if value == "" {
		return spec.Part{}
	}
	server, own := strings.ToLower(spec.Identifier(i.pasted.Name)), strings.ToLower(spec.Identifier(holder))
	base := strings.Trim(server+"_"+strings.TrimPrefix(own, server+"_"), "_")
	name := spec.FreeName(base, "_", func(name string) bool { return i.secrets[name] != "" })
	i.secrets[name] = value
	return spec.Part{Ref: &spec.Ref{Kind: spec.FromFile, Name: name}}
}
