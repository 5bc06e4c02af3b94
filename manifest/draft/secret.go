package draft

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// RemoveSecret takes a secret's block out of both files.
func (d *Draft) RemoveSecret(name string) {
	d.main.Remove(edit.InSecret(name))
	d.local.Remove(edit.InSecret(name))
}

// StoreVariable turns env.NAME, or a secret that reads a variable, into a secret in a file of mcpsw's own.
// It returns that secret, which has no value yet.
func (d *Draft) StoreVariable(variable *spec.Ref) (*spec.Ref, error) {
	stored := &spec.Ref{Kind: spec.FromFile, Name: variable.Name}
	if variable.Name == "" {
		isDeclared := func(name string) bool { return d.secrets[name] != nil }
		stored.Name = spec.FreeName(spec.Identifier(strings.ToLower(variable.Env)), "_", isDeclared)
	}
	hasFile := func(name string) bool { return disk.Exists(d.storedPath(name)) }
	file := spec.FreeName(spec.Identifier(stored.Name), "_", hasFile)
	stored.Path = d.storedPath(file)
	style := edit.Style{Machine: d.Machine()}

	if err := d.allowBridgeForUsersOf(variable); err != nil {
		return nil, err
	}
	if variable.Name != "" {
		return stored, d.setSource(edit.InSecret(variable.Name), style.Path(spec.Literal(stored.Path)))
	}
	inLocal := d.local.ReplaceVariable(variable.Env, stored.Name)
	switch {
	case d.main.ReplaceVariable(variable.Env, stored.Name):
		d.main.Append(style.Secret(stored))
	case inLocal:
		d.local.Append(style.Secret(stored))
	default:
		return nil, diag.Errorf(diag.InvalidSpec, "%s is not written out in the manifest", variable).
			In(d.Source.Path).Next("declare a secret block by hand")
	}
	d.secrets[stored.Name] = stored
	return stored, nil
}

func (d *Draft) storedPath(name string) string { return filepath.Join(d.Machine().SecretsDir(), name) }

// setSource makes a secret's block read a file in place of a variable.
func (d *Draft) setSource(scope edit.Scope, path edit.Expr) error {
	file := d.fileOf(scope, "env")
	if !d.get(scope, "env").Literal() {
		return d.computedError(file, "env")
	}
	file.Set(scope, "file", path)
	file.Set(scope, "env", "")
	file.Set(scope, "default", "")
	return nil
}

// allowBridgeForUsersOf lets the remote servers that use a variable go through the bridge, since no client can read a
// file.
func (d *Draft) allowBridgeForUsersOf(variable *spec.Ref) error {
	needsBridge := func(wanted manifest.Wanted) bool {
		uses := slices.ContainsFunc(wanted.Server.Refs(), variable.SameSource)
		return uses && wanted.Server.Transport != spec.Stdio && !wanted.Bridge
	}
	for _, server := range d.Manifest.Servers {
		if !slices.ContainsFunc(server.Variants, needsBridge) {
			continue
		}
		if err := d.Set(edit.InServer(server.ID), "bridge", edit.True); err != nil {
			return err
		}
	}
	return nil
}
