// Package draft makes the changes that commands want in a manifest, in memory.
package draft

import (
	"maps"
	"path/filepath"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Draft is a manifest and its local file under edit, with the values of the secrets that they will refer to.
type Draft struct {
	// Source and Manifest are as of the last Load. A draft never changes a Manifest: it loads a new one.
	Source   manifest.Source
	Manifest *manifest.Manifest
	// Values are the secrets to be stored, by the path of their file.
	Values map[string]string
	// Local sends what is added or changed to the local file.
	Local bool

	options     manifest.Options
	reveal      spec.Reveal
	main, local *edit.File
	style       edit.Style

	// The rest starts afresh at each Load.
	servers map[string]*manifest.Declared
	// secrets are those of the manifest and those that were declared since, by name.
	secrets map[string]*spec.Ref
	// clients holds the list of each server whose clients were edited.
	clients map[string][]string
	// users and byValue are worked out when they are first needed.
	users   *secretUsers
	byValue map[string][]string
}

// Open starts from a manifest that was loaded from source. Reveal returns the value that a secret has now.
func Open(
	m *manifest.Manifest, source manifest.Source, options manifest.Options, reveal spec.Reveal,
) (*Draft, error) {
	main, err := edit.Parse(source.Path, source.Text)
	if err != nil {
		return nil, err
	}
	local, err := edit.Parse(m.LocalPath, source.Local)
	if err != nil {
		return nil, err
	}
	d := &Draft{Values: map[string]string{}, options: options, reveal: reveal, main: main, local: local}
	// In a project, home is a reference like any other, so a literal path must stay literal.
	if m.Scope == manifest.User {
		d.style.Machine = options.Machine
	}
	d.startFrom(m, source)
	return d, nil
}

func (d *Draft) startFrom(m *manifest.Manifest, source manifest.Source) {
	d.Manifest = m
	d.Source = source
	d.secrets = map[string]*spec.Ref{}
	maps.Copy(d.secrets, m.Secrets)
	d.clients = map[string][]string{}
	d.users = nil
	d.byValue = nil
	d.servers = make(map[string]*manifest.Declared, len(m.Servers))
	for i := range m.Servers {
		d.servers[m.Servers[i].ID] = &m.Servers[i]
	}
}

// Load evaluates the edited text. A draft that it finds an error in must not be saved.
func (d *Draft) Load() diag.List {
	text, err := d.main.Bytes()
	if err != nil {
		return diag.From(err)
	}
	local, err := d.local.Bytes()
	if err != nil {
		return diag.From(err)
	}
	source := manifest.Source{Path: d.Source.Path, Text: text, Local: local}
	m, problems := manifest.Load(source, d.options)
	if problems.Err() == nil {
		d.startFrom(m, source)
	}
	return problems
}

// Machine returns the machine that the manifest is evaluated on.
func (d *Draft) Machine() host.Machine { return d.options.Machine }

// Declared returns the server with that ID, or nil.
func (d *Draft) Declared(id string) *manifest.Declared { return d.servers[id] }

// Reveal returns the value that a secret will have once the draft is saved.
func (d *Draft) Reveal(secret *spec.Ref) (string, error) {
	if d.HasNewValue(secret) {
		return d.Values[d.PathOfSecret(secret)], nil
	}
	return d.reveal(secret)
}

// HasNewValue reports whether saving the draft writes the secret's file.
func (d *Draft) HasNewValue(secret *spec.Ref) bool {
	if secret.Kind != spec.FromFile {
		return false
	}
	_, pending := d.Values[d.PathOfSecret(secret)]
	return pending
}

// SetValue gives a secret that is kept in a file a new value, and returns that file.
func (d *Draft) SetValue(secret *spec.Ref, value string) string {
	path := d.PathOfSecret(secret)
	d.Values[path] = value
	return path
}

// PathOfSecret returns the absolute path of a secret's file.
func (d *Draft) PathOfSecret(secret *spec.Ref) string {
	return host.PathFrom(d.Manifest.Dir, d.Machine().Expand(secret.Path))
}

// IsStored reports whether a secret is in mcpsw's own directory. Any other file is the person's, and may
// serve other programs.
func (d *Draft) IsStored(secret *spec.Ref) bool {
	return secret.Kind == spec.FromFile && filepath.Dir(d.PathOfSecret(secret)) == d.Machine().SecretsDir()
}

// Set gives an attribute a value, or none, in the file that decides it. It refuses to replace an expression.
func (d *Draft) Set(scope edit.Scope, name string, value edit.Expr) error {
	file := d.fileOf(scope, name)
	if !d.get(scope, name).Literal() {
		return d.computedError(file, name)
	}
	file.Set(scope, name, value)
	d.dropBlankOverride(scope)
	return nil
}

func (d *Draft) computedError(file *edit.File, name string) diag.Diagnostic {
	path := d.Source.Path
	if file == d.local {
		path = d.Manifest.LocalPath
	}
	return diag.Errorf(diag.InvalidSpec, "%s is computed, and mcpsw does not replace an expression", name).
		In(path).Next("change it by hand")
}

// dropBlankOverride removes a block of the local file that no longer overrides anything.
// It would outlive its server as one without a command.
func (d *Draft) dropBlankOverride(scope edit.Scope) {
	if len(scope) > 0 && d.main.Has(scope[:1]) && d.local.Blank(scope[:1]) {
		d.local.Remove(scope[:1])
	}
}

// Use makes those the active profiles on this machine, whatever the manifest says.
func (d *Draft) Use(profiles []string) { d.local.Set(nil, "profiles", edit.Strings(profiles)) }

// get returns the expression that holds, which is the local file's if that has the attribute.
func (d *Draft) get(scope edit.Scope, path ...string) edit.Node {
	if d.local.Get(scope, path[0]).Exists() {
		return d.local.Get(scope, path...)
	}
	return d.main.Get(scope, path...)
}

func (d *Draft) files() []*edit.File { return []*edit.File{d.main, d.local} }

// has reports whether either file has the block.
func (d *Draft) has(scope edit.Scope) bool { return d.main.Has(scope) || d.local.Has(scope) }

// fileOf returns the file in which a change to an attribute takes effect.
func (d *Draft) fileOf(scope edit.Scope, name string) *edit.File {
	if d.local.Get(scope, name).Exists() {
		return d.local
	}
	return d.fileOfBlock(scope)
}

// fileOfBlock returns the file that gets what is added to a block.
func (d *Draft) fileOfBlock(scope edit.Scope) *edit.File {
	if len(scope) > 0 && d.local.Has(scope[:1]) && !d.main.Has(scope[:1]) {
		return d.local
	}
	return d.destination()
}

// destination returns the file that gets new blocks.
func (d *Draft) destination() *edit.File {
	if d.Local {
		return d.local
	}
	return d.main
}

// clientScope returns a server's block for a client, under whichever spelling of its name the text has.
func (d *Draft) clientScope(id, client string) edit.Scope {
	return d.clientBlock(edit.InServer(id), client)
}

// topLevelScope is clientScope for the client's block at the top level.
func (d *Draft) topLevelScope(client string) edit.Scope { return d.clientBlock(nil, client) }

func (d *Draft) clientBlock(scope edit.Scope, client string) edit.Scope {
	for _, label := range append(d.main.Labels(scope, "client"), d.local.Labels(scope, "client")...) {
		if d.Manifest.ClientName(label, d.options.Catalog) == client {
			return scope.Client(label)
		}
	}
	return scope.Client(client)
}
