// Package manifest turns mcpsw.hcl into the servers that each client should have.
package manifest

import (
	"time"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// The manifest and the optional file beside it that overrides it on one machine.
const (
	FileName      = "mcpsw.hcl"
	LocalFileName = "mcpsw.local.hcl"
)

// ProjectStateName marks a project's directory. It is the head of the ownership record, beside the manifest.
const ProjectStateName = "mcpsw.state.json"

// Scope says which of a client's files a manifest is about.
type Scope string

// The scopes.
const (
	User    Scope = "user"
	Project Scope = "project"
)

// Manifest is an evaluated manifest.
type Manifest struct {
	// Path is the manifest as found, and LocalPath the file beside it, which need not exist.
	Path, LocalPath string
	// Identity is Path with symlinks resolved; Dir, its directory, is manifest_dir.
	Identity, Dir string
	Scope         Scope
	// Blank is set when the main file holds nothing but comments.
	Blank bool
	// Program is mcpsw_path.
	Program       string
	OnlyInstalled bool
	// Exclusive, which only a project can set, forbids entries that the manifest does not declare.
	Exclusive bool
	// Defaults are the clients of a server that names none.
	Defaults []string
	// Profiles are the active ones, and KnownProfiles all that servers name.
	Profiles, KnownProfiles []string
	Clients                 map[string]Client
	Secrets                 map[string]*spec.Ref
	Servers                 []Declared
	// Private are the credentials that reached the servers as plain text through getenv(), a variable or a local.
	// Nothing at the place where one stands may give it away, so views and saved plans hide these by value.
	Private []string
}

// ProjectDir returns Dir for a project, and "" in user scope.
func (m *Manifest) ProjectDir() string {
	if m.Scope == Project {
		return m.Dir
	}
	return ""
}

// NoSuchServer is the error for an ID that the manifest does not declare.
func (m *Manifest) NoSuchServer(id string) diag.Diagnostic {
	ids := make([]string, len(m.Servers))
	for i, s := range m.Servers {
		ids[i] = s.ID
	}
	hint := diag.Suggest(id, ids, "`mcpsw list` shows the servers")
	return diag.Errorf(diag.ServerNotFound, "there is no server %q", id).In(m.Path).Next("%s", hint)
}

// Client is a top-level client block.
type Client struct {
	Name string
	// Like is the built-in client whose format it speaks: its own name, unless it is a new client.
	Like string
	// Path and OS are empty when the block leaves them out.
	Path, OS    string
	PluginState bool
	// Off is set when its condition is false.
	Off bool
}

// Declared is a server block.
type Declared struct {
	ID, Source string
	// RenamedFrom are its former IDs.
	RenamedFrom []string
	// Active is false when its condition or its profiles leave it out.
	Active   bool
	Profiles []string
	// Base is the server before any client block.
	Base spec.Server
	// Clients are those that it is meant for, whether it is active or not.
	Clients []string
	// NamesClients is set when they come from its own clients attribute, and not from the defaults.
	NamesClients bool
	// Wanted is what each of them should get. It is empty when the server is not active.
	Wanted []Wanted
	// Variants are the server without a Client, and then as each of its client blocks has it, whatever the conditions.
	Variants []Wanted
	// Computed is set when a command or its arguments may come out otherwise on another machine.
	Computed bool
	// Local is set when the local file declares the server, or sets a command or arguments of it.
	Local bool
	Place diag.Place
}

// Wanted is a server as one client should get it.
type Wanted struct {
	Client string
	// Name is the server's key in the client's file.
	Name   string
	Server spec.Server
	// Bridge allows mcpsw bridge.
	Bridge bool
	// Directories, unless nil, are the only ones that get the server. They are absolute, with symlinks unresolved.
	Directories []string
	Package     Package

	// OwnRaw is the raw() text that the server's block for this client wrote.
	OwnRaw []string
	// Extras holds, for a client without a block, the extra of each client that has one.
	Extras map[string]tree.Value
}

// Package says how to treat a server that runs through a package launcher.
type Package struct {
	// Unlocked is lock = false.
	Unlocked       bool
	InstallScripts Scripts
	// Lazy is set by the server or the top level, and LazyByName only by the server.
	Lazy, LazyByName bool
	MinReleaseAge    time.Duration
}

// defaultMinReleaseAge holds where the manifest sets no min_release_age.
const defaultMinReleaseAge = 24 * time.Hour

// Scripts is the decision about a package's install scripts.
type Scripts int

// The three states of install_scripts.
const (
	ScriptsUndecided Scripts = iota
	RunScripts
	SkipScripts
)
