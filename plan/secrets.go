package plan

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// InlineSecrets returns the secrets whose values a plan writes into entries, for Input.Secrets.
func InlineSecrets(in Input) []*spec.Ref {
	if len(in.Manifest.Secrets) == 0 {
		return nil
	}
	p := newPlanner(in)
	p.gatherRequests()
	var secrets []*spec.Ref
	seen := map[*spec.Ref]bool{}
	for _, c := range p.clients {
		for _, r := range c.requests {
			for _, secret := range r.inlineSecrets() {
				if !seen[secret] {
					seen[secret] = true
					secrets = append(secrets, secret)
				}
			}
		}
	}
	return secrets
}

func (r request) inlineSecrets() []*spec.Ref {
	return adapters.InlineSecrets(r.wanted.Server, r.wanted.Client)
}

func (p *planner) reveal(secret *spec.Ref) string { return p.in.Secrets[secret].Value }

// holdBackForSecrets leaves alone the servers that need an inline secret which is missing or unfit.
func (p *planner) holdBackForSecrets() {
	if len(p.in.Secrets) == 0 {
		return
	}
	for _, c := range p.clients {
		for _, r := range c.requests {
			if p.lackSecret[r.server.ID] {
				continue
			}
			for _, problem := range p.secretProblems(r) {
				p.lackSecret[r.server.ID] = true
				problem.Severity = diag.Warning
				problem.Message += "; the server's entries stay as they are"
				p.add(problem.For("", r.server.ID).At(r.server.Place))
			}
		}
	}
}

func (p *planner) secretProblems(r request) diag.List {
	var problems diag.List
	for _, secret := range r.inlineSecrets() {
		revealed := p.in.Secrets[secret]
		err := revealed.Err
		if err == nil {
			err = checkFit(secret, revealed.Value, r.wanted.Server)
		}
		if err != nil {
			problems = append(problems, diag.From(err)[0])
		}
	}
	return problems
}

// checkFit refuses an inline value that cannot stand where the server has it. Some clients would load no server at all.
func checkFit(secret *spec.Ref, value string, s spec.Server) error {
	for site, text := range s.Texts() {
		at := slices.IndexFunc(text, func(part spec.Part) bool { return part.Ref == secret })
		var cause string
		switch {
		case at < 0:
			continue
		case !utf8.ValidString(value):
			cause = "is not UTF-8 text"
		case (site.Attribute == spec.URL || site.Attribute == spec.Headers) && strings.ContainsAny(value, "\r\n"):
			cause = "holds a line break, which " + string(site.Attribute) + " cannot"
		case site.Attribute == spec.URL && at == 0 && !spec.HasWebScheme(value):
			cause = "starts the url, and is no http or https address"
		default:
			continue
		}
		return diag.Errorf(diag.SecretMissing, "the value of %s %s", secret, cause).Next("correct the secret's value")
	}
	return nil
}

// secretsOf returns what must stay hidden in an entry: its inline values, the strings that spell them in another way,
// and the credentials that reached the manifest through getenv or a variable.
func (in Input) secretsOf(delivery adapters.Delivery) []string {
	secrets := slices.Clip(delivery.SecretValues)
	for _, text := range delivery.SecretStrings {
		isInText := func(value string) bool { return strings.Contains(text, value) }
		if !slices.ContainsFunc(delivery.SecretValues, isInText) {
			secrets = append(secrets, text)
		}
	}
	if len(in.Manifest.Private) == 0 {
		return secrets
	}
	for text := range delivery.Entry.Value.Strings() {
		for _, private := range in.Manifest.Private {
			if strings.Contains(text, private) {
				secrets = append(secrets, private)
			} else if strings.Contains(argv.Unescape(text), private) {
				secrets = append(secrets, text)
			}
		}
	}
	return secrets
}
