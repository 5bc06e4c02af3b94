package workspace

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/apply/secretfile"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/plan"
)

// SecretState says whether a secret has a value on this machine.
type SecretState string

// The states. A command or a named pipe is not checked, since it may ask the person to unlock something.
const (
	SecretSet        SecretState = "set"
	SecretDefault    SecretState = "default"
	SecretMissing    SecretState = "missing"
	SecretNotChecked SecretState = "not_checked"
)

// Secret is a secret block, or an env.NAME that a server uses.
type Secret struct {
	Ref *spec.Ref `json:"-"`
	// Name is the block's label, or env.NAME.
	Name string `json:"name"`
	// Source is the kind of the source and where it is.
	Source  string      `json:"source"`
	Servers []string    `json:"servers"`
	State   SecretState `json:"state"`
	// Earlier counts the values that `secret restore` can bring back.
	Earlier int `json:"earlier_values"`
	// Needed is set when a server that is active here uses it.
	Needed bool `json:"-"`
}

// Secrets lists the manifest's secrets by name, and then its variables.
func (w *Workspace) Secrets() []Secret {
	secrets := map[string]*Secret{}
	secretOf := func(ref *spec.Ref) *Secret {
		if secrets[ref.String()] == nil {
			secrets[ref.String()] = w.describeSecret(ref)
		}
		return secrets[ref.String()]
	}
	for _, ref := range w.Manifest.Secrets {
		secretOf(ref)
	}
	for _, server := range w.Manifest.Servers {
		for _, ref := range referencesOf(slices.Concat(server.Variants, server.Wanted)) {
			secret := secretOf(ref)
			secret.Servers = lists.AppendNew(secret.Servers, server.ID)
		}
		for _, ref := range referencesOf(server.Wanted) {
			secretOf(ref).Needed = secretOf(ref).Needed || server.Active
		}
	}
	blocks, variables := []Secret{}, []Secret{}
	for _, key := range slices.Sorted(maps.Keys(secrets)) {
		if secret := secrets[key]; secret.Ref.Name != "" {
			blocks = append(blocks, *secret)
		} else {
			variables = append(variables, *secret)
		}
	}
	return append(blocks, variables...)
}

// referencesOf yields two secrets with one source both, which Server.Refs does not.
func referencesOf(forms []manifest.Wanted) []*spec.Ref {
	var refs []*spec.Ref
	for _, form := range forms {
		for _, text := range form.Server.Texts() {
			for _, part := range text {
				if part.Ref != nil && part.Ref.Kind != spec.Directory {
					refs = lists.AppendNew(refs, part.Ref)
				}
			}
		}
	}
	return refs
}

func (w *Workspace) describeSecret(ref *spec.Ref) *Secret {
	secret := &Secret{
		Ref:     ref,
		Name:    cmp.Or(ref.Name, ref.String()),
		Source:  launch.SourceOf(ref, w.Machine),
		Servers: []string{},
		State:   w.stateOf(ref),
	}
	if ref.Kind == spec.FromFile {
		// A copy that cannot be read is reported by the attempt to restore it.
		earlier, _ := secretfile.At(launch.SecretPath(ref, w.Machine), w.Machine).Earlier()
		secret.Earlier = len(earlier)
	}
	return secret
}

func (w *Workspace) stateOf(ref *spec.Ref) SecretState {
	isFile := ref.Kind == spec.FromFile || ref.Kind == spec.FromDotenv
	if ref.Kind == spec.FromCommand || isFile && isPipe(launch.SecretPath(ref, w.Machine)) {
		return SecretNotChecked
	}
	withoutDefault := *ref
	withoutDefault.Default = nil
	_, err := w.Reveal(&withoutDefault)
	switch {
	case err == nil:
		return SecretSet
	case ref.Default != nil:
		return SecretDefault
	}
	return SecretMissing
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

// MissingSecrets returns those that an active server needs, and that have no value here.
func (w *Workspace) MissingSecrets() []Secret {
	return slices.DeleteFunc(w.Secrets(), func(s Secret) bool { return !s.Needed || s.State != SecretMissing })
}

// Secret finds a secret by its label or a variable by its name, either with or without its prefix.
func (w *Workspace) Secret(name string) (Secret, error) {
	secrets := w.Secrets()
	var names []string
	for _, secret := range secrets {
		if name == secret.Ref.String() || name == cmp.Or(secret.Ref.Name, secret.Ref.Env) {
			return secret, nil
		}
		names = append(names, secret.Name)
	}
	const declare = `declare it first: secret "NAME" { file = "~/.local/share/mcpsw/secrets/NAME" }`
	return Secret{}, diag.Errorf(diag.SecretMissing, "the manifest declares no such secret").
		In(w.Manifest.Path).Next("%s", diag.Suggest(name, names, declare))
}

// SecretOrLeftover is Secret that also finds what a secret left in mcpsw's directory when its block went.
func (w *Workspace) SecretOrLeftover(name string) (Secret, error) {
	secret, err := w.Secret(name)
	name = strings.TrimPrefix(name, "secret.")
	if err == nil || name != filepath.Base(name) || strings.HasPrefix(name, ".") {
		return secret, err
	}
	path := filepath.Join(w.Machine.SecretsDir(), name)
	if !disk.Exists(path) && !secretfile.At(path, w.Machine).HasCopies() {
		return Secret{}, err
	}
	return *w.describeSecret(&spec.Ref{Kind: spec.FromFile, Name: name, Path: path}), nil
}

// secretFindings is what a plan says about secrets beyond its own steps.
func (w *Workspace) secretFindings(planned plan.Input) diag.List {
	findings := w.missingFiles(planned)
	if w.Manifest.Scope != manifest.Project {
		return findings
	}
	// A project shares the files of all clients, also of those that its manifest does not name.
	in, err := w.readInput(run{manifest: w.Manifest, selection: planned.Selection, allClients: true})
	if err != nil {
		return append(findings, diag.From(err)...)
	}
	return append(findings, plan.SharedCredentials(in)...)
}

// missingFiles names, at once, the stored secrets whose files this machine lacks. It reads none of them.
// The plan itself warns of those that it would write inline for any client.
func (w *Workspace) missingFiles(planned plan.Input) diag.List {
	selection := planned.Selection
	var names []string
	for _, server := range w.Manifest.Servers {
		for _, wanted := range server.Wanted {
			if !selection.HasServer(server.ID) || !selection.HasClient(wanted.Client) || wanted.Server.Disabled() {
				continue
			}
			for _, ref := range referencesOf([]manifest.Wanted{wanted}) {
				_, isInline := planned.Secrets[ref]
				if ref.Kind == spec.FromFile && !isInline {
					names = lists.AppendNew(names, ref.Name)
				}
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !disk.Missing(launch.SecretPath(w.Manifest.Secrets[name], w.Machine))
	})
	if len(names) == 0 {
		return nil
	}
	const format = "these secrets have no value here, so their servers will not start: %s"
	note := diag.Notef(diag.SecretMissing, format, strings.Join(names, ", "))
	return diag.List{note.In(w.Manifest.Path).Next("`mcpsw secret set` asks for them all")}
}
