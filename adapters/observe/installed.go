package observe

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
)

// Catalog tells the manifest about the clients.
func (o *Observer) Catalog() manifest.Catalog {
	return manifest.Catalog{
		Names:       clients.Names(func(*adapters.Client) bool { return true }),
		Defaults:    clients.Defaults,
		PluginState: clients.Names(func(c *adapters.Client) bool { return c.Settings != nil }),
		Installed:   func() []string { return clients.Names(o.hasClient) },
		Canonical: func(spelling string) string {
			if c := clients.Named(spelling); c != nil {
				return c.Name
			}
			return ""
		},
	}
}

// Installed reports whether a client is on this machine. It opens none of its files.
func (o *Observer) Installed(t *adapters.Target) bool {
	if t.GivenPath != "" {
		return disk.Exists(filepath.Dir(t.GivenPath))
	}
	return o.hasClient(t.Client)
}

// HasClient is Installed for a client that has not been resolved: a built-in one, or one that the manifest declares.
func (o *Observer) HasClient(m *manifest.Manifest, name string) bool {
	block := m.Clients[name]
	return o.Installed(&adapters.Target{Client: clients.Named(cmp.Or(block.Like, name)), GivenPath: block.Path})
}

// HasRun is HasClient by the traces in the home alone. It does not list PATH, which is slow under WSL.
func (o *Observer) HasRun(m *manifest.Manifest, name string) bool {
	block := m.Clients[name]
	if block.Path != "" {
		return disk.Exists(filepath.Dir(block.Path))
	}
	return o.hasMarks(clients.Named(cmp.Or(block.Like, name)))
}

func (o *Observer) hasClient(c *adapters.Client) bool {
	return o.hasMarks(c) || c.Program != "" && !o.machine.Sandboxed && o.commands()[c.Program]
}

// hasMarks reports whether the client has left its traces in the home.
func (o *Observer) hasMarks(c *adapters.Client) bool {
	env := Glance(o.machine)
	file := c.Locate(env)
	if file == "" {
		return false
	}
	if c.Marks == nil {
		return isTrace(filepath.Dir(file))
	}
	return !c.OnlyMarks && disk.Exists(file) || slices.ContainsFunc(c.Marks(env), isTrace)
}

// isTrace reports whether a path exists, and may be the client's own work. Installers of skills make the directory of
// every client that they know, with nothing but skills in it or one level below.
func isTrace(path string) bool {
	return disk.Exists(path) && !holdsOnly(path, func(name string) bool {
		return isSkills(name) || holdsOnly(filepath.Join(path, name), isSkills)
	})
}

func isSkills(name string) bool { return name == "skills" }

// holdsOnly reports whether a directory has something in it, and all of that passes the test.
func holdsOnly(dir string, test func(name string) bool) bool {
	names := namesIn(dir)
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !test(name) })
}

// listCommands finds the clients' commands by reading each directory of PATH once. Asking for each command in each
// directory takes seconds under WSL, which has Windows' directories on PATH.
func listCommands(machine host.Machine) map[string]bool {
	wanted := map[string]bool{}
	for _, c := range clients.All() {
		wanted[c.Program] = true
	}
	found := map[string]bool{}
	var listed []fs.FileInfo
	for _, dir := range pathDirs(machine) {
		// On many systems /bin is a link to /usr/bin.
		info, err := os.Stat(dir)
		if err != nil || slices.ContainsFunc(listed, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			continue
		}
		listed = append(listed, info)
		for _, name := range namesIn(dir) {
			command := commandName(name, machine)
			if wanted[command] && isExecutable(filepath.Join(dir, name), machine) {
				found[command] = true
			}
		}
	}
	return found
}

// pathDirs returns the absolute directories of PATH, each once.
func pathDirs(machine host.Machine) []string {
	var dirs []string
	for _, dir := range filepath.SplitList(machine.Getenv("PATH")) {
		if filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func namesIn(dir string) []string {
	// A config file must stay closed, and opening a named pipe would wait.
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(0) // what cannot be listed holds nothing
	return names
}

// commandName returns what a person types to run the file.
func commandName(file string, machine host.Machine) string {
	if machine.OS != "windows" {
		return file
	}
	file = strings.ToLower(file)
	if extension := filepath.Ext(file); slices.Contains([]string{".exe", ".cmd", ".bat"}, extension) {
		return strings.TrimSuffix(file, extension)
	}
	return file
}

func isExecutable(path string, machine host.Machine) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && (machine.OS == "windows" || info.Mode()&0o111 != 0)
}
