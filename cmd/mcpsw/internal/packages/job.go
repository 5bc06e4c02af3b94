// Package packages turns what launchers would fetch into locked trees that start without them.
//
// The person's own npm, uv and docker do the resolving and the installing. This package tells them what to do, checks
// what they did, and keeps the result in the store.
package packages

import (
	"path/filepath"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Job is a server that runs through a launcher, on one machine.
type Job struct {
	Server  spec.Server
	Line    launcher.Line
	Machine host.Machine
	// Reveal resolves the references in the settings that the launcher would have had. No other secret is read.
	Reveal spec.Reveal
	// Registries are those of the server's own directory, which the manifest's other servers do not share.
	Registries spec.Pairs
}

// NewJob reads the server's command line. Its errors are those of launcher.Read.
func NewJob(server spec.Server, machine host.Machine, reveal spec.Reveal) (Job, error) {
	line, err := launcher.Read(server)
	return Job{Server: server, Line: line, Machine: machine, Reveal: reveal}, err
}

// Request is what the job asks a registry for.
func (j Job) Request() lockfile.Request { return lockfile.RequestOf(j.Line, j.Server, j.Registries...) }

// Dir is the directory in which the launcher would have run. It is empty where only the client knows that.
func (j Job) Dir() string {
	dir := j.Machine.Expand(j.path(j.Server.Cwd))
	if filepath.IsAbs(dir) {
		return dir
	}
	if j.Machine.Project == "" {
		return ""
	}
	return filepath.Join(j.Machine.Project, dir)
}

// path spells a text whose references are all to the home or the project. It returns "" for any other.
func (j Job) path(text spec.Text) string {
	var path strings.Builder
	for _, part := range text {
		switch {
		case part.Ref == nil && !part.Raw:
			path.WriteString(part.Text)
		case part.Ref != nil && part.Ref.Dir == spec.HomeDir:
			path.WriteString(j.Machine.Home)
		case part.Ref != nil && part.Ref.Dir == spec.ProjectDir:
			path.WriteString(j.Machine.Project)
		default:
			return ""
		}
	}
	return path.String()
}

// launcherDir is the launcher's directory, if the command line gives one.
func (j Job) launcherDir() string {
	path := j.Machine.Expand(j.path(j.Line.Launcher))
	if !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Dir(path)
}
