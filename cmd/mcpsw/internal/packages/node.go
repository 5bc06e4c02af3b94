package packages

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

const nodeModules = "node_modules"

// npmCommand chooses, as npx does, the command to run from the line's packages. It returns the command's name, and its
// file within node_modules.
func npmCommand(line launcher.Line, roots []lockfile.Declaration) (name, file string, err error) {
	name = line.Program
	if name == "" {
		name = path.Base(roots[0].Name)
		files := slices.Compact(slices.Sorted(maps.Values(roots[0].Commands())))
		if len(files) == 1 {
			name = slices.Min(slices.Collect(maps.Keys(roots[0].Commands())))
		}
	}
	for _, root := range roots {
		if file, ok := root.Commands()[name]; ok && filepath.IsLocal(file) && filepath.IsLocal(name) {
			return name, path.Join(root.Name, file), nil
		}
	}
	return "", "", noCommand(roots[0].Name, name)
}

func noCommand(packageName, command string) error {
	return withHint(fmt.Errorf("%s has no command %s", packageName, command),
		"correct the arguments, or set lock = false on the server")
}

// readDeclaration reads the package.json that came with an installed package.
func readDeclaration(dir string) (lockfile.Declaration, error) {
	data, err := os.ReadFile(filepath.Join(dir, lockfile.PackageFile))
	if err != nil {
		return lockfile.Declaration{}, err
	}
	return lockfile.ParseDeclaration(data)
}

// nodeCommandLine returns the words that start the line's program from an installed tree.
func nodeCommandLine(line launcher.Line, b build, dir string) ([]string, error) {
	roots := make([]lockfile.Declaration, len(b.Roots))
	for i, name := range b.Roots {
		var err error
		roots[i], err = readDeclaration(filepath.Join(dir, nodeModules, name))
		if err != nil {
			return nil, err
		}
		roots[i].Name = name
	}
	name, file, err := npmCommand(line, roots)
	if err != nil {
		return nil, err
	}
	file = filepath.Join(dir, nodeModules, file)
	flags, forNode, err := nodeFlags(file)
	if err != nil {
		return nil, err
	}
	// The program sees the link as its name, as it does under npx. On Windows that is a batch file.
	link := filepath.Join(dir, nodeModules, ".bin", name)
	switch {
	case !forNode:
		return []string{link}, nil
	case !onWindows:
		file = link
	}
	return slices.Concat([]string{b.Runtime.Path}, flags, []string{file}), nil
}

// nodeFlags reads a program's #! line. It reports whether that names node, and with which flags.
func nodeFlags(file string) (flags []string, forNode bool, err error) {
	words, isScript, err := launch.Shebang(file)
	if err != nil {
		return nil, false, err
	}
	if !isScript {
		return nil, slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(file)), nil
	}

	for i, word := range words {
		if path.Base(word) == "node" {
			return words[i+1:], true, nil
		}
		if path.Base(word) != "env" && word != "-S" {
			break
		}
	}
	return nil, false, nil
}

// hasNativeCode reports whether a tree has modules that may suit only one version of Node.
func hasNativeCode(dir string) bool {
	found := false
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		found = filepath.Ext(path) == ".node"
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// checkModules holds an installed tree to what its packages themselves depend on. npm believes package-lock.json, so
// whoever edits that could add a package, or put one in another's place.
func checkModules(dir string, tree *lockfile.Tree) error {
	locked, err := tree.Modules()
	if err != nil {
		return err
	}
	reached := map[string]bool{"": true}
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		dependent, err := readDeclaration(filepath.Join(dir, from))
		if errors.Is(err, fs.ErrNotExist) {
			// It is for another platform, but npm may install what it depends on.
			dependent, err = locked[from].Declaration, nil
		}
		if err != nil {
			return err
		}
		for name, wanted := range dependent.Dependencies() {
			place, ok := nearest(locked, from, name)
			// A package from git may also serve those that would have taken it from the registry.
			isKnown := reached[place] && locked[place].Name == name
			if ok && !isKnown && !satisfies(locked[place], name, wanted) && !isBundled(dir, place, locked) {
				return notAskedFor(locked[place].Name + " in the place of " + name)
			}
			if ok && !reached[place] {
				reached[place] = true
				queue = append(queue, place)
			}
		}
	}
	for _, place := range slices.Sorted(maps.Keys(locked)) {
		isInstalled := disk.Exists(filepath.Join(dir, place))
		if isInstalled && !reached[place] && !isBundled(dir, place, locked) {
			return notAskedFor(locked[place].Name)
		}
	}
	return nil
}

// isBundled reports whether a module above a place brings the one there along, in its archive or its shrinkwrap file.
func isBundled(dir, place string, locked map[string]lockfile.Module) bool {
	module := locked[place]
	for above := path.Dir(place); above != "."; above = path.Dir(above) {
		declared, err := readDeclaration(filepath.Join(dir, above))
		if err == nil && declared.HasBundle() && module.InBundle {
			return true
		}
		shrinkwrap := readText(filepath.Join(dir, above, "npm-shrinkwrap.json"))
		if module.Integrity != "" && strings.Contains(shrinkwrap, `"`+module.Integrity+`"`) {
			return true
		}
	}
	return false
}

func notAskedFor(what string) error {
	return withHint(fmt.Errorf("the lock holds %s, which no package asks for", what),
		"someone has edited the lock: delete its directory for this package, and run `mcpsw lock`")
}

// nearest returns the place at which Node finds a name that the module at another place requires.
func nearest(locked map[string]lockfile.Module, from, name string) (string, bool) {
	for dir := from; ; dir = path.Dir(dir) {
		place := path.Join(dir, nodeModules, name)
		if _, ok := locked[place]; ok {
			return place, true
		}
		if dir == "." || dir == "" {
			return "", false
		}
	}
}

// satisfies reports whether a module is the package that a dependency means, at whichever version.
func satisfies(module lockfile.Module, name, wanted string) bool {
	if module.Resolved != "" {
		return launcher.Repository(module.Resolved) == launcher.Repository(wanted)
	}
	if alias, isAlias := strings.CutPrefix(wanted, "npm:"); isAlias {
		return alias == module.Name || strings.HasPrefix(alias, module.Name+"@")
	}
	// Any other source than the registry is spelled with a colon or a slash.
	return module.Name == name && !strings.ContainsAny(wanted, ":/")
}
