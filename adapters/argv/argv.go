// Package argv defines the arguments of the entries that call mcpsw itself.
package argv

import (
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Mode is the command that an entry runs.
type Mode string

// The modes.
const (
	Exec   Mode = "exec"
	Bridge Mode = "bridge"
)

// format is a version of the argument list. Entries stay in users' files, so Decode reads every version for ever.
// Encode states the oldest version that has all the words of the entry, so an upgrade rewrites no entry needlessly.
type format int

const (
	format1 format = 1
	format2 format = 2

	newestFormat = format2
)

// AliasPrefix before a variable's name forwards it in a client that would drop or overwrite the name itself.
const AliasPrefix = "MCPSW_ENV_"

// WorkspaceVariable holds the folder that the client has open, if the client expanded it to an absolute path.
const WorkspaceVariable = "MCPSW_WORKSPACE"

// Variables lists the environment variables that must reach mcpsw.
func Variables(s spec.Server) []string {
	var names []string
	for _, ref := range s.Refs() {
		if ref.Kind == spec.FromEnv {
			names = lists.AppendNew(names, ref.Env)
		}
	}
	return names
}
