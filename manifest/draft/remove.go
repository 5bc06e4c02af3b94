package draft

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Remove takes the servers' blocks out of both files, and returns the secrets that nothing else uses.
func (d *Draft) Remove(ids []string) []*spec.Ref {
	unused := d.unusedWithout(ids, ids)
	blocks := make([]edit.Scope, len(ids))
	for i, id := range ids {
		blocks[i] = edit.InServer(id)
	}
	d.main.Remove(blocks...)
	d.local.Remove(blocks...)
	// A blank manifest looks like an accident, and deletes nothing unasked.
	if d.main.Names(nil) == nil && d.main.Labels(nil, "server") == nil {
		d.main.Set(nil, "clients", edit.Strings(d.Manifest.Defaults))
	}
	return unused
}

// unusedWithout returns the servers' secrets that nothing refers to once their blocks are gone from the local file,
// and those of fromMain from the manifest too.
func (d *Draft) unusedWithout(ids, fromMain []string) []*spec.Ref {
	var freed []*spec.Ref
	for _, id := range ids {
		for _, secret := range SecretsOf(d.Declared(id)) {
			if !slices.Contains(freed, secret) && !d.secretUsers().beyond(secret.Name, fromMain, ids) {
				freed = append(freed, secret)
			}
		}
	}
	return freed
}

// secretUsers are the blocks of both files that refer to secrets, whether they are active on this machine or not.
type secretUsers struct {
	main, local edit.Users
}

func (d *Draft) secretUsers() *secretUsers {
	if d.users == nil {
		d.users = &secretUsers{main: d.main.Users(), local: d.local.Users()}
	}
	return d.users
}

// beyond reports whether anything but those servers of the manifest, and those of the local file, may use a secret.
func (u *secretUsers) beyond(secret string, inMain, inLocal []string) bool {
	return u.main.Beyond(inMain, secret) || u.local.Beyond(inLocal, secret)
}

// UsedBeyond reports whether anything but those servers may refer to a secret, on this machine or on another.
func (d *Draft) UsedBeyond(secret string, ids []string) bool {
	return d.secretUsers().beyond(secret, ids, ids)
}
