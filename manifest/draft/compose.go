package draft

import (
	"errors"
	"slices"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Variant is a server as one client has it.
type Variant struct {
	// Own is what that client is to get.
	Own manifest.Wanted
	// ForOthers is Own's server without what works, or fails, in that client alone.
	ForOthers spec.Server
}

// Compose writes a new server's block: what most of its clients agree on, and a client block for each that differs.
// The keeper is the one that concealed the variants. Clients is empty for the default ones.
func (k *SecretKeeper) Compose(variants []Variant, clients []string) {
	d := k.draft
	server := edit.Server{ID: k.id, Clients: clients, Directories: variants[0].Own.Directories}
	proposals := make([]spec.Server, len(variants))
	for i, variant := range variants {
		proposals[i] = variant.ForOthers
		server.Bridge = server.Bridge || variant.Own.Bridge
		if !slices.Equal(variant.Own.Directories, server.Directories) {
			server.Directories = nil
		}
	}
	server.Server = consensus(proposals)
	base := manifest.Wanted{Name: k.id, Server: server.Server, Bridge: server.Bridge, Directories: server.Directories}
	used := server.Server.Refs()
	for _, variant := range variants {
		used = append(used, variant.Own.Server.Refs()...)
		if block := d.override(base, variant.Own); !block.Empty() {
			server.Overrides = append(server.Overrides, block)
		}
	}
	k.declareBefore(d.destination(), used)
	block := d.style.Server(server)
	block.Attributes = append(block.Attributes, packageAttributes(variants)...)
	d.destination().Append(block)
}

// packageAttributes says for all clients what any of them has about a locked package.
func packageAttributes(variants []Variant) []edit.Attribute {
	lazy, scripts := edit.Attribute{Name: "lazy"}, edit.Attribute{Name: "install_scripts"}
	for _, variant := range variants {
		if variant.Own.Package.Lazy {
			lazy.Value = edit.True
		}
		if variant.Own.Package.InstallScripts == manifest.RunScripts {
			scripts.Value = edit.True
		}
	}
	return []edit.Attribute{lazy, scripts}
}

// ErrHasBlock says that a server has a block for a client that it does not list, which its author may mean to keep out.
var ErrHasBlock = errors.New("the server has a block for that client already")

// Extend gives the keeper's server, which is declared, one more client, with a block for what differs there.
func (k *SecretKeeper) Extend(wanted manifest.Wanted) error {
	d := k.draft
	server := d.Declared(k.id)
	defer k.declareAfter()
	if d.has(d.clientScope(k.id, wanted.Client)) {
		return ErrHasBlock
	}
	if !slices.Contains(d.clientsOf(server), wanted.Client) {
		if err := d.addClient(server, wanted.Client); err != nil {
			return err
		}
	}
	scope := edit.InServer(k.id)
	if block := d.override(server.Variants[0], wanted); !block.Empty() {
		d.fileOf(scope, "clients").Add(scope, block)
	}
	return nil
}

// AddDirectories gives a server's entry for a client to further directories.
func (d *Draft) AddDirectories(id string, wanted manifest.Wanted, directories []string) error {
	scope := d.clientScope(id, wanted.Client)
	if !d.get(scope, "directories").Exists() {
		scope = edit.InServer(id)
	}
	all := slices.Clip(wanted.Directories)
	for _, directory := range directories {
		all = append(all, directory)
		err := d.appendTo(scope, "directories", d.style.Path(spec.Literal(directory)), d.style.Directories(all))
		if err != nil {
			return err
		}
	}
	return nil
}

// override returns the client block that makes what a client wants of the base.
func (d *Draft) override(base, wanted manifest.Wanted) edit.Block {
	block := edit.Block{Header: edit.Header{Type: "client", Label: wanted.Client}}
	set := func(name string, value edit.Expr) {
		block.Attributes = append(block.Attributes, edit.Attribute{Name: name, Value: value})
	}
	if wanted.Name != base.Name {
		set("name", edit.String(wanted.Name))
	}
	pairs := map[string][]edit.Attribute{}
	var oauth []edit.Attribute
	for _, c := range differences(d.style, base.Server, wanted.Server) {
		switch {
		case c.attribute == "extra": // it is not inherited, so it is written whole below
		case c.inOAuth:
			oauth = append(oauth, edit.Attribute{Name: c.attribute, Value: c.overriding()})
		case len(c.keys) == 0:
			set(c.attribute, c.overriding())
		default:
			pairs[c.attribute] = append(pairs[c.attribute], edit.Attribute{Name: c.keys[0], Value: c.overriding()})
		}
	}
	for _, name := range []string{"env", "headers"} {
		if pairs[name] != nil {
			set(name, edit.Object(pairs[name]))
		}
	}
	if wanted.Bridge && !base.Bridge {
		set("bridge", edit.True)
	}
	if wanted.Directories == nil && base.Directories != nil {
		set("directories", edit.Null)
	} else if !slices.Equal(wanted.Directories, base.Directories) {
		set("directories", d.style.Directories(wanted.Directories))
	}
	set("extra", d.style.Value(wanted.Server.Extra))
	if oauth != nil {
		block.Blocks = []edit.Block{{Header: edit.Header{Type: "oauth"}, Attributes: oauth}}
	}
	return block
}
