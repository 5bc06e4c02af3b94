package adapters

import (
	"github.com/mcpsw/mcpsw/manifest/diag"
)

// Target is a client as one manifest addresses it on one machine.
type Target struct {
	// Name differs from Client.Name for a client that is like another.
	Name string
	// Client has the facts as they hold in this scope and on this system.
	Client *Client
	// ForTeam is set when its file is a project's, which other machines use too.
	ForTeam bool
	// Trust, unless empty, completes "it ignores the file's servers until ...".
	Trust string
	// OS is the system that the client runs on. HostOS and Home are those of this machine.
	OS, HostOS, Home string
	// Program says how entries name mcpsw. Finding that out may search PATH, so it waits until an entry needs it.
	Program func() Program
	// GivenPath is the user file that the manifest names, or "".
	GivenPath string
	// EnvFile is the file from which the client loads further variables, or "".
	EnvFile string

	// HidesUserFile is set when the client has a user file, and would ignore it beside a project's.
	HidesUserFile bool

	// Selected is false for a client that the command leaves out.
	Selected bool
	// Absent is set for one that only_installed leaves out.
	Absent bool

	// Usual is nil when the client has no file in this scope, and NoFile then says why.
	Usual  *Destination
	NoFile Lack
	// Others are the further maps of that file.
	Others []*Destination
	// Plugins is nil unless plugin_state is on.
	Plugins *Destination
	// DirectoryFile holds the servers of single directories. It is "" if the client keeps none here.
	DirectoryFile string
	// Directories has each directory that the manifest names, with nil for one that this machine lacks.
	Directories map[string]*Destination
	// Widened has those of them that the client takes for a whole repository.
	Widened map[string]bool
	// Destinations are all of the above, and the places on record.
	Destinations []*Destination
}

// Lack is why a client has no place for a server.
type Lack struct {
	// What follows the client's name in a sentence.
	What   string
	Remedy string
}

// ProgramName is the command of mcpsw itself.
const ProgramName = "mcpsw"

// Program is how entries name mcpsw.
type Program struct {
	Path string
	// Missing is set when mcpsw is not installed anywhere that lasts.
	Missing bool
}

func (p Program) caveats() diag.List {
	if !p.Missing {
		return nil
	}
	const message = "the entry runs mcpsw, which is not installed: this one is a temporary build"
	warning := diag.Warningf(diag.Blocked, message)
	return diag.List{warning.Next("install mcpsw and apply again, or set mcpsw_path")}
}
