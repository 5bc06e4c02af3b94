package market

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Request is the user's side of an installation.
type Request struct {
	ID     string
	Option *Option
	Values Values
	// SignIn leaves the values that are not given to the service's sign-in page.
	SignIn bool
	// Machine gives a leading ~ in a path its meaning, as no shell will.
	Machine host.Machine
}

// Published reports whether a text is the listing's own, as a fixed value, a default or a choice.
// What the user typed is not.
func (r Request) Published(text string) bool {
	for p, values := range r.Values {
		if len(p.Choices) == 0 && strings.Contains(strings.Join(values, "\n"), text) {
			return false
		}
	}
	return slices.ContainsFunc(append(r.Option.pieces(), piece{text: r.Option.pin}), func(p piece) bool {
		if p.param == nil {
			return strings.Contains(p.text, text)
		}
		return strings.Contains(p.param.Default, text) || slices.Contains(p.param.Choices, text)
	})
}

// Installation is a server that is ready for the manifest.
type Installation struct {
	Server spec.Server
	// Secrets holds the values, by name, of the server's references to secrets. They are yet to be stored.
	Secrets map[string]string
}

// Install fills in an option. It reports every missing and invalid value at once.
func (l *Listing) Install(r Request) (Installation, diag.List) {
	in := &installer{listing: l, request: r, secrets: map[string]string{}}
	in.filling = filling{values: map[*Param][]spec.Text{}, given: Values{}, keep: in.keep}
	o := r.Option
	for _, p := range o.Params {
		in.takeGiven(p)
		in.completeValue(p)
	}
	in.checkCompanions()
	in.checkLauncherArgs()
	if len(in.problems) > 0 {
		return Installation{}, in.problems
	}

	server := o.server(in.filling)
	if o.launcher == nil && !isWebAddress(server.URL) {
		problem := diag.Errorf(diag.InvalidSpec, "with these values %s is not an http or https address", o.Sketch).
			Next("check %s", strings.Join(keys(o.url.params()), ", "))
		return Installation{}, diag.List{problem.For("", r.ID)}
	}
	return Installation{Server: server, Secrets: in.secrets}, nil
}

// installer gathers the values for one request.
type installer struct {
	listing  *Listing
	request  Request
	filling  filling
	secrets  map[string]string
	problems diag.List
}

// keep names the secret for a value that was given, and returns the reference to it.
func (in *installer) keep(p *Param, value string) spec.Part {
	name := spec.FreeName(qualified(in.request.ID, p.name), "_", func(name string) bool {
		held, taken := in.secrets[name]
		return taken && held != value
	})
	in.secrets[name] = value
	return spec.Part{Ref: &spec.Ref{Kind: spec.FromFile, Name: name}}
}

func (in *installer) complain(p *Param, cause string) {
	hint := "give it with --set " + p.Key + "=VALUE"
	if in.request.Option.SignIn {
		hint += ", or leave it to the sign-in page with --sign-in"
	}
	if p.Description != "" {
		hint += " (" + p.Description + ")"
	}
	problem := diag.Errorf(diag.InvalidSpec, "%s %s", p.Key, cause).Next("%s", hint)
	in.problems = append(in.problems, problem.For("", in.request.ID))
}

func (in *installer) takeGiven(p *Param) {
	f := in.filling
	for _, value := range in.request.Values[p] {
		if value == "" {
			continue
		}
		checked, err := p.Check(value)
		if err != nil {
			in.complain(p, err.Error())
		}
		if p.Format == Filepath {
			checked = in.request.Machine.Expand(checked)
		}
		f.given[p] = append(f.given[p], checked)
		f.values[p] = append(f.values[p], p.read(checked))
	}
}

// completeValue decides about a parameter that was not given exactly once.
func (in *installer) completeValue(p *Param) {
	r, f := in.request, in.filling
	wasEmptied := len(r.Values[p]) > 0
	switch given := len(f.given[p]); {
	case given > 1 && !p.Repeated:
		in.complain(p, "is given more than once")
	case given > 0, r.SignIn && r.Option.SignIn:
	case p.Required && p.Secret:
		f.values[p] = []spec.Text{{spec.EnvRef(in.listing.VariableFor(r.ID, p))}}
	case p.Required, wasEmptied && p.essential:
		in.complain(p, "is required")
	case !wasEmptied:
		f.values[p] = p.fallback()
	}
}

// checkCompanions refuses a value that shares its place with an empty one, since both would be dropped without a word.
func (in *installer) checkCompanions() {
	f := in.filling
	for _, t := range in.request.Option.templates() {
		params := t.params()
		given := slices.IndexFunc(params, func(p *Param) bool { return len(f.given[p]) > 0 })
		for _, p := range params {
			if given >= 0 && len(f.values[p]) == 0 && !p.Required {
				in.complain(p, "is needed along with "+params[given].Key)
			}
		}
	}
}

func (in *installer) checkLauncherArgs() {
	o := in.request.Option
	for _, a := range o.launcherArgs {
		for _, value := range in.filling.occurrences(a) {
			if strings.HasPrefix(value.String(), "-") {
				problem := diag.Errorf(diag.InvalidSpec, "the value of %s starts with a dash", a.flag).
					Next("%s would take it for another flag: give a different one", o.launcher.command)
				in.problems = append(in.problems, problem.For("", in.request.ID))
			}
		}
	}
}

// read takes a secret such as ${TOKEN} or Bearer ${env.TOKEN} for a reference to the user's own variable.
func (p *Param) read(value string) spec.Text {
	scheme := value[:strings.IndexByte(value, ' ')+1]
	match, isWhole := reference.Braced.Match(strings.Replace(value[len(scheme):], "${env.", "${", 1))
	isWhole = isWhole && strings.IndexByte(value, '}') == len(value)-1
	isScheme := scheme == "" || reference.LeadingName(scheme)+" " == scheme
	if p.Secret && isWhole && isScheme {
		return spec.Literal(scheme).Append(spec.EnvRef(match.Body))
	}
	return spec.Literal(value)
}

// fallback is the value of a parameter that is not given.
func (p *Param) fallback() []spec.Text {
	if p.Default == "" || p.serverDefault {
		return nil
	}
	return spec.Literals(p.Default)
}

// VariableFor names the environment variable for a secret that is not given. A name that is foreign to the listing gets
// the ID in front. One that is sent to an address starts with the publisher, the only part of a listing's name that
// the marketplace verifies, so that a stranger's "github" is not sent the user's GITHUB_TOKEN.
func (l *Listing) VariableFor(id string, p *Param) string {
	if p.variable != "" {
		return spec.Identifier(p.variable)
	}
	name := snake(p.name)
	first, _, _ := strings.Cut(name, "_")
	if !slices.Contains(significantWords(strings.TrimPrefix(l.Name, "io.github.")), first) {
		name = qualified(id, name)
	}
	if p.Kind == Header || p.Kind == URL {
		publisher, _ := splitName(l.Name)
		name = qualified(strings.Join(wordsOf(publisher), ""), name)
	}
	return strings.ToUpper(name)
}

// qualified puts the ID in front of a name that does not start with it.
func qualified(id, name string) string {
	if strings.HasPrefix(snake(name), snake(id)+"_") {
		return snake(name)
	}
	return snake(id, name)
}
