package workspace

import (
	"github.com/mcpsw/mcpsw/apply/state"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
)

// ManifestElsewhere is for a person who has no manifest in the usual place. It names one that they have applied from
// another, such as their dotfiles, and may mean. Otherwise it returns nothing.
func ManifestElsewhere(options Options) diag.List {
	machine := options.Machine
	usual := machine.DefaultManifest()
	if find(options).path != usual || disk.Exists(usual) {
		return nil
	}
	applied, _ := state.Open(machine, "").AppliedManifests() // A command that needs the state reports its faults.
	for _, path := range applied {
		if !disk.Exists(path) || mayBeProject(options, path) {
			continue
		}
		shown := machine.Abbreviate(path)
		note := diag.Notef(diag.OtherManifest, "you have applied %s here, which is not where mcpsw looks", shown)
		return diag.List{note.Next("name it with -f, set MCPSW_MANIFEST, or link to it from %s", machine.Abbreviate(usual))}
	}
	return nil
}
