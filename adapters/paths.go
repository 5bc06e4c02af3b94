package adapters

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// checkPaths finds a path of this machine in the entry of a client on the other side of WSL, which cannot open it.
func (d *delivery) checkPaths(route Route) *diag.Diagnostic {
	onWindows := d.to.OS == "windows"
	if d.to.HostOS == "" || onWindows == (d.to.HostOS == "windows") {
		return nil
	}
	where := d.foreignPathIn(route)
	if where == "" {
		return nil
	}
	system := "Linux"
	if onWindows {
		system = "Windows"
	}
	const format = "%s runs on %s, and %s is a path that only this side can open"
	const next = "give the client's own path in a client block, or write it all the same with --force"
	return new(diag.Warningf(diag.MachinePath, format, d.to.Name, system, where).Next(next))
}

// foreignPathIn names the first part of the entry that is a path of this machine, or returns "".
func (d *delivery) foreignPathIn(route Route) string {
	if route != Native && d.isHostPath(d.to.Program().Path) {
		return "mcpsw_path"
	}
	for _, ref := range d.server.Refs() {
		if d.isHostPath(ref.Path) {
			return "the file of " + ref.String()
		}
		if len(ref.Command) > 0 && d.isHostPath(ref.Command[0]) {
			return "the command of " + ref.String()
		}
	}
	// What these programs are given is opened on another system.
	crosses := slices.Contains([]string{"wsl", "ssh"}, ProgramOf(d.server))
	for site, text := range d.server.Texts() {
		switch word := text.String(); site.Attribute {
		case spec.Command, spec.Cwd:
			if d.isHostPath(word) {
				return "its " + string(site.Attribute)
			}
		case spec.Args, spec.Env:
			if !crosses && d.mentionsHostPath(word) {
				return "a value in its " + string(site.Attribute)
			}
		}
	}
	return ""
}

// isHostPath reports whether a path is absolute in the manner of this machine. Windows can open //server/share.
func (d *delivery) isHostPath(path string) bool {
	if d.to.HostOS == "windows" {
		return len(path) > 2 && path[1] == ':' && (path[2] == '\\' || path[2] == '/')
	}
	return strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//")
}

// mentionsHostPath is for words that may be anything, such as the switch /c or a path inside a container.
func (d *delivery) mentionsHostPath(word string) bool {
	for piece := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '=' || r == ',' }) {
		atHome := d.to.Home != "" && strings.HasPrefix(piece, d.to.Home)
		inWSL := strings.HasPrefix(piece, "/mnt/") || strings.HasPrefix(piece, "/home/")
		certain := d.to.HostOS == "windows" || atHome || inWSL
		if certain && d.isHostPath(piece) {
			return true
		}
	}
	return false
}
