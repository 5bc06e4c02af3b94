package adapters

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

const programName = "mcpsw"

// program is how entries name mcpsw.
type program struct {
	Path string
	// Missing is set when mcpsw is not installed anywhere that lasts.
	Missing bool
}

func (p program) caveats() diag.List {
	if !p.Missing {
		return nil
	}
	return diag.List{diag.Warningf(diag.Blocked, "the entry runs mcpsw, which is not installed: this one is a temporary build").
		Next("install mcpsw and apply again, or set mcpsw_path")}
}

func (t *Target) program() program {
	switch {
	case t.mcpswPath != "":
		return program{Path: t.mcpswPath}
	case t.InProject || t.OS != t.machine.OS:
		return program{Path: programName}
	default:
		return installedProgram()
	}
}

// installedProgram is absolute, since a desktop app has a bare PATH. It prefers the link on PATH to the
// executable itself, which package managers keep in a directory named after its version.
var installedProgram = sync.OnceValue(func() program {
	self, err := os.Executable()
	running, _ := os.Stat(self)
	temporary := err != nil || strings.Contains(self, "go-build")
	for _, name := range []string{programName, os.Args[0]} {
		path, err := exec.LookPath(name)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err != nil || strings.Contains(path, "go-build") {
			continue
		}
		if found, err := os.Stat(path); err == nil && (temporary || os.SameFile(running, found)) {
			return program{Path: path}
		}
	}
	if temporary {
		return program{Path: programName, Missing: true}
	}
	return program{Path: self}
})
