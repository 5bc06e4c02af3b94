package market

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Upgrade is the step from an installed server to its latest listing.
type Upgrade struct {
	// Old and New are the argument that pins the package. Both are empty if it stays.
	Old, New string
	// Source is the new value of the source attribute, or empty if it stays.
	Source string
}

// Upgrade compares a server with the latest listing of its source. Only the pin ever moves: all else in the block may
// be the user's own, so what the listing now wants different is reported.
func (c *Client) Upgrade(ctx context.Context, source string, s spec.Server) (Upgrade, diag.List) {
	installed := ParseRef(source)
	latest, err := c.Lookup(ctx, Ref{Source: installed.Source, Name: installed.Name})
	if isNotFound(err) {
		err = diag.Errorf(diag.MarketplaceNotFound, "%s is no longer listed", installed.Name).
			Next("it may have been taken down: remove the server, or its source attribute to keep it as it is")
	}
	if err != nil {
		return Upgrade{}, diag.From(err)
	}
	problems := latest.StatusProblems()
	if problems.Has(diag.Error) {
		return Upgrade{}, problems
	}
	if compareVersions(latest.Version, installed.Version) < 0 {
		const cause = "the latest listing of %s is %s, so %s may have been withdrawn"
		warning := changed(cause, latest.Name, latest.Version, installed.Version).
			Next("the server is left as it is; `mcpsw install --replace` goes back")
		return Upgrade{}, append(problems, warning)
	}
	now := latest.optionOf(s)
	if now == nil || now.Refusal != "" {
		why := "no longer offers this package or address"
		if now != nil {
			why = "cannot be installed: " + now.Refusal
		}
		return Upgrade{}, append(problems, changed("the latest listing of %s %s", latest.Name, why).
			Next("the server is left as it is; `mcpsw info %s` shows the options", latest.Name))
	}

	// The listing that was installed tells its changes from the user's. Without it, only what is plain to see
	// is reported.
	before := now
	if installed.Version != "" && installed.Version != latest.Version {
		earlier, err := c.Lookup(ctx, installed)
		if err != nil && !isNotFound(err) {
			return Upgrade{}, append(problems, diag.From(err)...)
		}
		if err == nil && earlier.optionOf(s) != nil {
			before = earlier.optionOf(s)
		}
	}
	var u Upgrade
	if installed.Version != latest.Version {
		u.Source = latest.Ref().String()
	}
	if now.launcher != nil {
		if pin := now.pinIn(s); now.supersedes(pin, before) {
			u.Old, u.New = pin, now.repin(pin)
		}
	}
	return u, append(problems, now.demands(before, s)...)
}

func changed(format string, args ...any) diag.Diagnostic {
	return diag.Warningf(diag.ListingChanged, format, args...)
}

// optionOf returns the option that a server was made from, preferring one that can be installed.
func (l *Listing) optionOf(s spec.Server) *Option {
	var found *Option
	for _, o := range l.Options {
		same := o.launcher != nil && o.pinIn(s) != "" || o.url != nil && o.fits(s.URL)
		if same && o.Transport == s.Transport && (found == nil || found.Refusal != "") {
			found = o
		}
	}
	return found
}

// pinIn returns the first argument that names the option's package, if the server runs it with a like launcher.
func (o *Option) pinIn(s spec.Server) string {
	if kind := launcher.KindOf(s.Command.String()); kind != "" && kind != o.launcher.kind {
		return ""
	}
	unpinned := ""
	for _, arg := range s.Args {
		if word, ok := arg.Plain(); ok && o.launcher.samePackage(word, o.pin) {
			if _, version := o.launcher.split(word); version != "" {
				return word
			}
			unpinned = word
		}
	}
	return unpinned
}

// fits reports whether an address can come from the option's, whatever its query.
func (o *Option) fits(address spec.Text) bool {
	var expr strings.Builder
	for _, p := range o.url {
		text, _, hasQuery := strings.Cut(p.text, "?")
		expr.WriteString(regexp.QuoteMeta(text))
		if hasQuery {
			break
		}
		if p.param != nil {
			expr.WriteString(".*")
		}
	}
	ok, _ := regexp.MatchString("^"+expr.String()+`(\?.*)?$`, address.String())
	return ok
}

// supersedes reports whether the option's pin is a step forward. A version that has no order, such as a tag or a
// digest, moves only if the listing chose it; nothing moves to "latest".
func (o *Option) supersedes(pin string, before *Option) bool {
	_, from := o.launcher.split(pin)
	_, to := o.launcher.split(o.pin)
	order := compareVersions(to, from)
	return to != "" && to != "latest" && (order > 0 || order == 0 && pin == before.pin && pin != o.pin)
}

// repin keeps the user's spelling of the package, such as its extras.
func (o *Option) repin(pin string) string {
	_, from := o.launcher.split(pin)
	_, to := o.launcher.split(o.pin)
	if stem, ok := strings.CutSuffix(pin, from); ok && from != "" && !o.launcher.isDocker() {
		return stem + to
	}
	return o.pin
}

// demands reports what the option needs and the server lacks.
func (o *Option) demands(before *Option, s spec.Server) diag.List {
	var problems diag.List
	present := o.presence(s)
	for _, p := range o.Params {
		wasRequired := slices.ContainsFunc(before.Params, func(q *Param) bool {
			return q.Kind == p.Kind && q.name == p.name && q.essential
		})
		needsValue := p.essential && (p.Required || !p.serverDefault) && !o.SignIn
		has, visible := present[p]
		if needsValue && !has && (visible || !wasRequired) {
			const format = "the listing requires %s:%s, which the server does not set"
			problems = append(problems, changed(format, p.Kind, p.name).
				Next("%s", strings.TrimSuffix("add it to the server's block: "+p.Description, ": ")))
		}
	}
	if was := strings.Replace(before.Sketch, before.pin, o.pin, 1); o.launcher != nil && was != o.Sketch {
		const format = "the listing's command has changed from `%s` to `%s`"
		problems = append(problems, changed(format, before.Sketch, o.Sketch).
			Next("your other arguments are kept: check whether they need the same change"))
	}
	return problems
}

// presence says whether the server sets each parameter that has a variable, header or flag to be known by.
func (o *Option) presence(s spec.Server) map[*Param]bool {
	set := map[string]bool{}
	for site, text := range s.Texts() {
		word, _, _ := strings.Cut(text.String(), "=")
		set[strings.ToLower(site.Name)], set[strings.ToLower(word)] = true, true
	}
	present := map[*Param]bool{}
	mark := func(name string, value template) {
		for _, p := range value.params() {
			present[p] = present[p] || set[strings.ToLower(name)]
		}
	}
	for _, f := range slices.Concat(o.env, o.headers, o.query) {
		mark(f.name, f.value)
	}
	for _, a := range slices.Concat(o.launcherArgs, o.serverArgs) {
		if a.variable != "" {
			mark(a.variable, a.value)
		}
	}
	for _, a := range o.serverArgs {
		if a.flag != "" && !a.isSwitch {
			mark(a.flag, a.value)
		}
	}
	return present
}
