package launcher

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/pattern"
)

// Package is a package as a command line asks for it.
type Package struct {
	// Name is spelled in the one way that its registry compares. It is empty for a git source that gives none.
	Name string
	// Extras are a Python package's, in their brackets.
	Extras string
	// Version is a version, range or tag, or a git source's revision. It is empty for the latest.
	// A Python package's starts with its operator.
	Version string
	// Selector is what follows the name of a registry's package as written, less any @, : or == before it.
	Selector string
	// Git is a repository's address, without the revision, and Subdirectory a Python package's place in it.
	Git, Subdirectory string
	// Digest is an image's, if the command line has one.
	Digest string

	kind Kind
	// written is the package's text, which starts at that offset in that word of the line.
	written      string
	word, offset int
	// command is a Python package's name as written.
	command string
}

var (
	commandName  = pattern.Lazy(`^\w[\w.+-]*$`)
	harmlessWord = pattern.Lazy(`^[\w@./ -]+$`)
	archive      = pattern.Lazy(`(?i)\.(tgz|tar|tar\.\w+|whl|zip|py)$`)
	credentials  = pattern.Lazy(`^[\w+]+://[^/]*@`)

	npmPackage = pattern.Lazy(`^(?:npm:)?((?:@\w[\w.-]*/)?\w[\w.-]*)(?:@([\w.+*^~<>=| -]*))?$`)
	npmVersion = pattern.Lazy(`^[=v]?(\d+\.\d+\.\d+(?:-[\w.-]+)?)(?:\+[\w.-]+)?$`)
	npmGit     = pattern.Lazy(`^((?:github:|gitlab:|bitbucket:)?\w[\w.-]*/\w[\w.-]*|` +
		`(?:git\+https?|git\+ssh|git)://[\w@.:/~+-]+|https://github\.com/[\w.-]+/[\w.-]+)(?:#(\w[\w./-]*))?$`)

	pythonName    = pattern.Lazy(`^(python|pythonw|pypy)[\d-]*$`)
	pythonPackage = pattern.Lazy(`^([A-Za-z0-9][\w.-]*)\s*(\[[\w,. -]*\])?\s*` +
		`(?:@([\w.+!]+)|([<>=!~][\w.+!*<>=~, ]*))?$`)
	pythonVersion = pattern.Lazy(`^==\s*([\w.+!]+)$`)
	pythonGit     = pattern.Lazy(`^(?:([A-Za-z0-9][\w.-]*)\s*(\[[\w,. -]*\])?\s*@\s*)?` +
		`(git\+(?:https?|ssh)://(?:git@)?[\w.:-]+/[\w./~+-]+)(?:@(\w[\w./-]*))?(?:#subdirectory=(\w[\w./-]*))?$`)
	separators = pattern.Lazy(`[-_.]+`)

	imageName = pattern.Lazy(`^((?:[\w.-]+(?::\d+)?/)?[a-z0-9][a-z0-9_./-]*)(?::(\w[\w.-]*))?(?:@(\w+:[0-9a-fA-F]+))?$`)
)

// Parse reads the text that names a package to a launcher of that kind.
func Parse(kind Kind, written string) (Package, error) {
	var p Package
	var ok bool
	switch kind {
	case NPM:
		p, ok = parseNPM(written)
	case PyPI:
		p, ok = parsePython(written)
	case Image:
		p, ok = parseImage(written)
	}
	user := credentials().FindString(written)
	switch {
	case user != "" && !strings.HasSuffix(user, "://git@"):
		return Package{}, errors.New("the package's address holds a credential")
	case !ok, kind != Image && p.Git == "" && archive().MatchString(written):
		return Package{}, fmt.Errorf("%s names no package in a registry or in git", shown(written))
	}
	p.kind, p.written = kind, written
	return p, nil
}

func parseNPM(written string) (Package, bool) {
	if found := npmGit().FindStringSubmatch(written); found != nil {
		return Package{Git: found[1], Version: found[2]}, true
	}
	found := npmPackage().FindStringSubmatch(written)
	if found == nil {
		return Package{}, false
	}
	return Package{Name: found[1], Version: unlessLatest(found[2]), Selector: found[2]}, true
}

func parsePython(written string) (Package, bool) {
	if found := pythonGit().FindStringSubmatch(written); found != nil {
		return Package{
			Name: PythonName(found[1]), Extras: withoutSpaces(found[2]),
			Git: found[3], Version: found[4], Subdirectory: found[5], command: found[1],
		}, true
	}
	found := pythonPackage().FindStringSubmatch(written)
	if found == nil {
		return Package{}, false
	}
	p := Package{Name: PythonName(found[1]), Extras: withoutSpaces(found[2]), command: found[1]}
	p.Version = withoutSpaces(found[4])
	p.Selector = found[3] + strings.TrimPrefix(found[4], "==")
	if version := unlessLatest(found[3]); version != "" {
		p.Version = "==" + version
	}
	return p, true
}

func parseImage(written string) (Package, bool) {
	found := imageName().FindStringSubmatch(written)
	if found == nil {
		return Package{}, false
	}
	name := strings.TrimPrefix(strings.TrimPrefix(found[1], "docker.io/"), "library/")
	selector := strings.TrimLeft(strings.TrimPrefix(written, found[1]), ":@")
	return Package{Name: name, Version: unlessLatest(found[2]), Selector: selector, Digest: found[3]}, true
}

func unlessLatest(version string) string {
	if version == "latest" {
		return ""
	}
	return version
}

func withoutSpaces(text string) string { return strings.ReplaceAll(text, " ", "") }

// PythonName spells a Python package's name as an index compares it.
func PythonName(name string) string { return separators().ReplaceAllString(strings.ToLower(name), "-") }

// Written returns the package as the command line has it.
func (p Package) Written() string { return p.written }

// Exact returns the one version that the package asks for, or "" if it allows several.
func (p Package) Exact() string {
	version := npmVersion
	if p.kind == PyPI {
		version = pythonVersion
	}
	found := version().FindStringSubmatch(p.Version)
	if found == nil || p.Git != "" || p.kind == Image {
		return ""
	}
	return found[1]
}

// Registry splits an image's name into its registry, which is empty for the default one, and the rest.
func (p Package) Registry() (registry, rest string) {
	first, rest, found := strings.Cut(p.Name, "/")
	if found && (strings.ContainsAny(first, ".:") || first == "localhost") {
		return first, rest
	}
	return "", p.Name
}

// Requirement spells the package for npm, uv or docker. Equal requests have equal requirements.
func (p Package) Requirement() string {
	switch {
	case p.kind == Image:
		return p.Name + after(":", p.Version) + after("@", p.Digest)
	case p.kind == NPM && p.Git != "":
		return p.Git + after("#", p.Version)
	case p.kind == NPM:
		return p.Name + after("@", p.Version)
	case p.Git == "":
		return p.Name + p.Extras + p.Version
	}
	source := p.Git + after("@", p.Version) + after("#subdirectory=", p.Subdirectory)
	if p.Name == "" {
		return source
	}
	return p.Name + p.Extras + " @ " + source
}

func after(separator, text string) string {
	if text == "" {
		return ""
	}
	return separator + text
}

// Repository spells a git address in one way, whatever its protocol: the host, then the path.
func Repository(address string) string {
	address, _, _ = strings.Cut(address, "#")
	hosts := map[string]string{"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}
	scheme, rest, found := strings.Cut(address, ":")
	switch {
	case !found:
		rest = "github.com/" + address
	case hosts[scheme] != "":
		rest = hosts[scheme] + "/" + rest
	default:
		rest = strings.TrimPrefix(strings.TrimPrefix(rest, "//"), "git@")
	}
	rest = strings.TrimSuffix(strings.TrimSuffix(rest, "/"), ".git")
	return strings.ToLower(strings.Replace(rest, ":", "/", 1))
}
