package lockfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/pattern"
)

// A requirements.txt can also name an index, a path or another file. Only these two kinds of line are let through.
var (
	hashedLine    = pattern.Lazy(`^([a-z0-9][a-z0-9-]*)==([\w.+!]+)` + marker + `((?: --hash=sha\d+:[0-9a-f]+)+)$`)
	gitLine       = pattern.Lazy(`^([a-z0-9][a-z0-9-]* @ git\+\S+)` + marker + `$`)
	pythonVersion = pattern.Lazy(`^\d+\.\d+$`)
)

// marker is a condition on the platform. Outside its quotes it has no dash, so it cannot hold an option.
const marker = `(?: ; (?:[\w ()<>=!~.]|'[\w.* +-]*')+?)?`

func (t *Tree) readPython(asked []launcher.Package) error {
	if !pythonVersion().MatchString(t.Resolution.Python) {
		return fmt.Errorf("%s names no version of Python", requestFile)
	}
	text := strings.ReplaceAll(string(t.Resolution.Files[RequirementsFile]), "\\\n", " ")
	sources := map[string]launcher.Package{}
	for line := range strings.Lines(text) {
		line = strings.Join(strings.Fields(line), " ")
		if line == "" {
			continue
		}
		p, source, err := readRequirement(line)
		if err != nil {
			return err
		}
		p.Scripts = p.Commit != "" || slices.Contains(t.Resolution.Built, p.Name)
		t.Packages = append(t.Packages, p)
		sources[p.String()] = source
	}
	isGit := func(p launcher.Package) bool { return p.Git != "" }
	for _, p := range t.Packages {
		// uv takes a dependency from git only where its dependent is from git too.
		if p.Commit != "" && !slices.ContainsFunc(asked, isGit) {
			return fmt.Errorf("%s takes %s from git, which the manifest does not ask for", RequirementsFile, p.Name)
		}
	}
	for _, p := range asked {
		root, ok := t.pythonRoot(p, sources)
		if !ok {
			return fmt.Errorf("it does not hold %s", p.Requirement())
		}
		t.Roots = append(t.Roots, root)
	}
	return nil
}

// readRequirement also returns the source of a package from git.
func readRequirement(line string) (Package, launcher.Package, error) {
	if found := hashedLine().FindStringSubmatch(line); found != nil {
		return Package{Name: found[1], Version: found[2], Hash: hash(found[3])}, launcher.Package{}, nil
	}
	if found := gitLine().FindStringSubmatch(line); found != nil {
		source, err := launcher.Parse(launcher.PyPI, found[1])
		if err == nil && isCommit(source.Version) {
			return Package{Name: source.Name, Commit: source.Version}, source, nil
		}
	}
	first, _, _ := strings.Cut(line, " ")
	first, _, _ = strings.Cut(first, "://")
	return Package{}, launcher.Package{}, fmt.Errorf(
		"%s: %q is neither a version with its hashes nor a commit", RequirementsFile, first)
}

// pythonRoot finds the package. Where platforms get different versions, each must be it, and the last stands for all.
func (t *Tree) pythonRoot(asked launcher.Package, sources map[string]launcher.Package) (root Package, ok bool) {
	for _, p := range t.Packages {
		source := sources[p.String()]
		sameSource := source.Subdirectory == asked.Subdirectory &&
			launcher.Repository(source.Git) == launcher.Repository(asked.Git)
		switch {
		case p.Name != asked.Name && (asked.Name != "" || !sameSource):
			continue
		case !sameSource, isCommit(asked.Version) && p.Commit != asked.Version:
			return Package{}, false
		case asked.Git == "" && !asked.Admits(p.Version):
			return Package{}, false
		}
		root, ok = p, true
	}
	return root, ok
}
