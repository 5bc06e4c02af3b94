package market

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Status is the registry's word on a listing. Its "active" is no endorsement.
type Status string

// The statuses that change what mcpsw does.
const (
	Deprecated Status = "deprecated"
	Deleted    Status = "deleted"
)

// Summary is a listing as a search shows it.
type Summary struct {
	Source      Source `json:"source"`
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Version     string `json:"version,omitempty"`
	Status      Status `json:"status,omitempty"`
	// Verified and Uses are Smithery's, which gives them only in a search.
	Verified bool `json:"verified,omitempty"`
	Uses     int  `json:"uses,omitempty"`
}

// Ref names exactly this listing.
func (s Summary) Ref() Ref { return Ref{Source: s.Source, Name: s.Name, Version: s.Version} }

// Listing is a marketplace's record of one server.
type Listing struct {
	Summary
	StatusMessage string    `json:"status_message,omitempty"`
	Homepage      string    `json:"homepage,omitempty"`
	Repository    string    `json:"repository,omitempty"`
	Options       []*Option `json:"options"`
}

// Option is one way to get a server: a package or an address.
type Option struct {
	Number int `json:"number"`
	// Kind is the package's registry type, or remote, hosted or bundle.
	Kind      string         `json:"kind"`
	Transport spec.Transport `json:"transport"`
	// Sketch is the command or URL with defaults filled in, and <key> for each required value.
	Sketch string `json:"sketch"`
	// Refusal says why the option cannot be installed, and is empty if it can.
	Refusal string   `json:"refusal,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Params  []*Param `json:"parameters"`
	// SignIn is set when the service's sign-in page can ask for the parameters instead.
	SignIn bool `json:"sign_in,omitempty"`

	recipe
	// byKey finds the parameters of one kind and name.
	byKey map[string][]*Param
}

// refuse keeps the first reason.
func (o *Option) refuse(format string, args ...any) {
	o.Refusal = cmp.Or(o.Refusal, fmt.Sprintf(format, args...))
}

func (o *Option) note(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// arrange puts the options in the order of preference, and numbers them.
func (l *Listing) arrange() {
	preference := []spec.Transport{spec.SSE, spec.HTTP, spec.Stdio}
	l.Options = append([]*Option{}, l.Options...)
	slices.SortStableFunc(l.Options, func(a, b *Option) int {
		return slices.Index(preference, b.Transport) - slices.Index(preference, a.Transport)
	})
	for i, o := range l.Options {
		o.Number = i + 1
		o.assignKeys()
		if o.oversized() {
			const format = "it has more than the limit of %d arguments, variables and headers, " +
				"or of %d KiB with its defaults"
			o.refuse(format, maxPieces, maxText>>10)
			o.recipe, o.Params = recipe{}, []*Param{}
		} else if o.Sketch == "" {
			o.Sketch = o.sketch()
		}
	}
}

// StatusProblems is an error for a listing that was taken down, and a warning for a deprecated one.
func (l *Listing) StatusProblems() diag.List {
	why := ""
	if l.StatusMessage != "" {
		why = ": " + l.StatusMessage
	}
	switch l.Status {
	case Deleted:
		return diag.List{diag.Errorf(diag.MarketplaceNotFound, "%s was deleted from the registry%s", l.Name, why).
			Next("that is usually a takedown: do not run it")}
	case Deprecated:
		return diag.List{diag.Warningf(diag.Deprecated, "%s is deprecated%s", l.Name, why).
			Next("`mcpsw search %s` may find a successor", l.ID())}
	}
	return nil
}

// Installable returns the options that can be installed, best first: at least one, or an error with the reasons.
// A number from 1, or a transport, narrows them.
func (l *Listing) Installable(number int, transport spec.Transport) ([]*Option, error) {
	if err := l.StatusProblems().Err(); err != nil {
		return nil, err
	}
	if len(l.Options) == 0 {
		return nil, diag.Errorf(diag.InvalidSpec, "%s lists no package and no address to install", l.Name).
			Next("follow %s, then use `mcpsw add`", cmp.Or(l.Homepage, l.Repository, "its publisher's instructions"))
	}
	var usable []*Option
	var reasons diag.List
	var offered []string
	for _, o := range l.Options {
		offered = append(offered, fmt.Sprintf("%d (%s)", o.Number, o.Transport))
		switch {
		case number != 0 && o.Number != number, transport != "" && o.Transport != transport:
		case o.Refusal == "":
			usable = append(usable, o)
		default:
			reasons = append(reasons, l.notInstallable(o))
		}
	}
	switch {
	case len(usable) > 0:
		return usable, nil
	case len(reasons) > 0:
		return nil, reasons
	}
	return nil, diag.Errorf(diag.InvalidSpec, "%s has no such option", l.Name).
		Next("its options are %s", strings.Join(offered, ", "))
}

func (l *Listing) notInstallable(o *Option) diag.Diagnostic {
	return diag.Errorf(diag.InvalidSpec, "option %d of %s cannot be installed: %s", o.Number, l.Name, o.Refusal).
		Next("`mcpsw info %s` shows every option; `mcpsw add` takes a command or URL of your own", l.Name)
}
