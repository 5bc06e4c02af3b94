package adopt

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/placeholder"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Literal is a variable or a header whose value stands in the manifest as plain text.
type Literal struct {
	Server string `json:"server"`
	Name   string `json:"name"`
	Value  string `json:"value"`
}

// listLiterals notes the plain values that a server has now and did not have before.
func (im *importer) listLiterals(id string, before, now spec.Server) {
	old := slices.Concat(before.Env, before.Headers)
	for _, pair := range slices.Concat(now.Env, now.Headers) {
		value, isPlain := pair.Value.Plain()
		oldValue, _ := old.Get(pair.Name)
		literal := Literal{Server: id, Name: pair.Name, Value: value}
		if isPlain && value != "" && !oldValue.Equal(pair.Value) && !im.kept[literal] {
			im.kept[literal] = true
			im.outcome.Kept = append(im.outcome.Kept, literal)
		}
	}
}

// warnAbout says what in a new server may not work, here or on another machine. Each thing is said once.
func (im *importer) warnAbout(id string, members []*member, variants []draft.Variant) {
	said := map[string]bool{}
	for i, m := range members {
		server := variants[i].Own.Server
		warnings := slices.Concat(
			placeholder.Warnings(server),
			warnOfMissingCredentials(m.server, server),
			warnOfInput(server),
			noteLock(m.tree),
			warnOfPath(server, im.draft.Machine()),
		)
		for _, warning := range warnings {
			if !said[warning.Message] {
				said[warning.Message] = true
				im.report(m.entries[0].about(warning).For("", id))
			}
		}
	}
}

// warnOfWhatStays names the parts of an entry that other clients do not get as they stand.
// Private are the settings that hold a credential.
func warnOfWhatStays(client string, parsed *adapters.Entry, private []string) diag.List {
	var warnings diag.List
	if private != nil {
		const format = "%s stays in the client's file alone, since extra cannot hold a secret"
		warnings = append(warnings, diag.Warningf(diag.NotImported, format, strings.Join(private, ", ")).
			Next("other clients and machines lack it: set it there, or say the same in the server's own attributes"))
	}
	for _, dead := range parsed.DeadReferences() {
		const format = "%s does not expand %s in %s, so that has never worked there: the server gets it as text"
		warning := diag.Warningf(diag.UnsupportedField, format, client, dead.Outline, dead.Site.Attribute)
		const next = "other clients get what was meant; `mcpsw tidy` gives it to this one too"
		warnings = append(warnings, warning.Next(next))
	}
	if key := ignoredSwitch(parsed); key != "" {
		const format = "the entry is switched off by the key %s, which %s is not known to read"
		warnings = append(warnings, diag.Warningf(diag.UnsupportedField, format, key, client).
			Next("other clients get it switched off; `mcpsw enable` or `mcpsw disable` decides for all"))
	}
	return warnings
}

// warnOfMissingCredentials names the variables that took the place of placeholders.
func warnOfMissingCredentials(found, taken spec.Server) diag.List {
	var warnings diag.List
	for _, ref := range taken.Refs() {
		isNew := !slices.ContainsFunc(found.Refs(), ref.SameSource)
		if isNew && ref.Kind == spec.FromEnv && ref.Name == "" {
			warning := diag.Warningf(diag.Placeholder, "a placeholder for a credential has become %s", ref).
				Next("set that variable, or take it out of the manifest if the server needs none")
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

func noteLock(tree spec.Tree) diag.List {
	if tree.Digest == "" {
		return nil
	}
	note := diag.Notef(diag.NotInLock, "the entry runs locked packages, and the manifest has only their launcher")
	return diag.List{note.Next("run `mcpsw lock` to keep them locked")}
}

func warnOfInput(server spec.Server) diag.List {
	for _, text := range server.Texts() {
		for _, part := range text {
			if part.Raw && strings.Contains(part.Text, reference.Input.Open) {
				const message = "the server asks for an input, whose definition stays in the client's file alone"
				return diag.List{
					diag.Warningf(diag.NotImported, message).
						Next("for other clients and machines, use env.NAME or a secret in its place"),
				}
			}
		}
	}
	return nil
}

// warnOfPath names the first path that lies outside the home and the system's own directories.
func warnOfPath(server spec.Server, machine host.Machine) diag.List {
	for site, text := range server.Texts() {
		if len(text) == 0 || site.Attribute == spec.URL || site.Attribute == spec.Headers {
			continue
		}
		path, _, _ := strings.Cut(text[0].Text, "\n")
		if _, value, isAssigned := strings.Cut(path, "="); isAssigned && strings.HasPrefix(path, "-") {
			path = value
		}
		if isMachinePath(path, machine) && placeholder.In(site, text) == nil {
			return diag.List{
				diag.Warningf(diag.MachinePath, "%s may not exist on another machine", path).
					Next("use a command on PATH or a variable, or override it in %s", manifest.LocalFileName),
			}
		}
	}
	return nil
}

func isMachinePath(path string, machine host.Machine) bool {
	if !spec.IsAbs(path) || !strings.ContainsAny(path[1:], `/\`) || machine.Abbreviate(path) != path {
		return false
	}
	everywhere := []string{"/bin/", "/usr/bin/", "/tmp/", "/dev/", "//"}
	return !slices.ContainsFunc(everywhere, func(dir string) bool { return strings.HasPrefix(path, dir) })
}
