package lockfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/fastjson"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// formatVersion is the version of a request's directory.
const formatVersion = 1

// The files of a request's directory.
const (
	requestFile      = "request.json"
	toolsFile        = "tools.json"
	PackageFile      = "package.json"
	PackageLockFile  = "package-lock.json"
	RequirementsFile = "requirements.txt"
)

// Resolution is what a registry answered to a request.
type Resolution struct {
	// Files are npm's or uv's own, by name.
	Files map[string][]byte `json:"-"`
	// Python is the oldest version that a Python tree was resolved for.
	Python string `json:"python,omitempty"`
	// Built names the Python packages that have to be built from source.
	Built []string `json:"built,omitempty"`
	// Image is an image's digest.
	Image string `json:"image,omitempty"`
}

// Tree is a request with its resolution, checked to hold what the request names.
type Tree struct {
	Request    Request
	Resolution Resolution
	// Servers are the IDs of those that made the request.
	Servers []string
	// tools is the text of the snapshots, which a plan has no use for.
	tools []byte

	// Digest names the tree in entries and in the store.
	Digest string
	// Roots are the packages of the request, in its order, and Packages all of the tree's, by name.
	Roots, Packages []Package
}

// Package is one package of a tree.
type Package struct {
	Name string
	// Version is empty for a Python package from git.
	Version string
	// Commit is set for a package from git.
	Commit string
	// Hash differs between packages whose bytes do.
	Hash string
	// Scripts is set if installing the package runs code of its own.
	Scripts bool
}

// pin is the version, commit or digest at which a launcher would run the package.
func (p Package) pin() string {
	if p.Commit != "" {
		return p.Commit
	}
	return p.Version
}

// Release is pin, shortened for people.
func (p Package) Release() string {
	const shown = 12
	switch algorithm, digest, isDigest := strings.Cut(p.Version, ":"); {
	case p.Commit != "":
		return p.Commit[:shown]
	case isDigest:
		return algorithm + ":" + digest[:min(shown, len(digest))]
	default:
		return p.Version
	}
}

func (p Package) String() string { return p.Name + " " + p.Release() }

// NewTree checks that a resolution holds the packages of the request, and nothing that leads elsewhere.
func NewTree(request Request, resolution Resolution) (*Tree, error) {
	asked, err := request.parse()
	if err != nil {
		return nil, err
	}
	t := &Tree{Request: request, Resolution: resolution}
	switch request.Kind {
	case launcher.NPM:
		err = t.readNPM(asked)
	case launcher.PyPI:
		err = t.readPython(asked)
	case launcher.Image:
		err = t.readImage(asked[0])
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(t.Packages, func(a, b Package) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.pin(), b.pin()))
	})
	t.Packages = slices.Compact(t.Packages)
	t.Digest = t.digest()
	return t, nil
}

func (t *Tree) readImage(asked launcher.Package) error {
	algorithm, digest, _ := strings.Cut(t.Resolution.Image, ":")
	if algorithm != "sha256" || !isHex(digest, 64) {
		return errors.New("the image has no SHA-256 digest")
	}
	t.Roots = []Package{{Name: asked.Requirement(), Version: t.Resolution.Image}}
	t.Packages = slices.Clone(t.Roots)
	return nil
}

func isHex(text string, length int) bool {
	return len(text) == length && strings.Trim(text, "0123456789abcdef") == ""
}

func isCommit(text string) bool { return isHex(text, 40) || isHex(text, 64) }

func (t *Tree) digest() string {
	parts := []string{string(t.Request.Kind), t.Resolution.Python, t.Resolution.Image}
	parts = append(parts, t.Request.Options...)
	for _, name := range slices.Sorted(maps.Keys(t.Resolution.Files)) {
		parts = append(parts, name, string(t.Resolution.Files[name]))
	}
	return hash(parts...)[:spec.DigestLength]
}

// Scripts lists the packages that run code of their own as they are installed.
func (t *Tree) Scripts() []Package {
	return lists.Keep(t.Packages, func(p Package) bool { return p.Scripts })
}

// NeedsBuilding reports whether the tree cannot be installed at all without running its packages' code.
func (t *Tree) NeedsBuilding() bool {
	return slices.ContainsFunc(t.Packages, func(p Package) bool {
		return p.Commit != "" || p.Scripts && t.Request.Kind == launcher.PyPI
	})
}

// Pins returns the pin of each of the request's packages.
func (t *Tree) Pins() []string {
	pins := make([]string, len(t.Roots))
	for i, root := range t.Roots {
		pins[i] = root.pin()
	}
	return pins
}

// IsOf reports whether the tree's own package is that one, at whichever version.
func (t *Tree) IsOf(p launcher.Package) bool {
	asked, err := t.Request.parse()
	if t.Request.Kind == launcher.Image {
		_, p.Name = p.Registry()
	}
	return err == nil && asked[0].Name == p.Name && asked[0].Git == p.Git
}

// header is the content of request.json.
type header struct {
	Version    int        `json:"version"`
	Request    Request    `json:"request"`
	Servers    []string   `json:"servers,omitempty"`
	Resolution Resolution `json:"resolved,omitzero"`
}

// File is one file of a tree's directory.
type File struct {
	Name string
	Data []byte
}

// Encode returns the files of the tree's directory. The last is the one without which the others do not count.
func (t *Tree) Encode() []File {
	var files []File
	for _, name := range slices.Sorted(maps.Keys(t.Resolution.Files)) {
		files = append(files, File{Name: name, Data: t.Resolution.Files[name]})
	}
	files = append(files, File{Name: toolsFile, Data: indented(t.Snapshots())})
	head := header{Version: formatVersion, Request: t.Request, Servers: t.Servers, Resolution: t.Resolution}
	head.Resolution.Files = nil
	return append(files, File{Name: requestFile, Data: indented(head)})
}

// indented encodes strings, numbers and JSON that was read, none of which can fail.
func indented(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return text.Bytes()
}

// errNewerFormat is told apart from damage, since deleting the directory is the wrong remedy.
var errNewerFormat = errors.New("it was written by a newer mcpsw")

// decode is the reverse of Encode. read returns nil for a file that is missing.
func decode(read func(name string) ([]byte, error)) (*Tree, error) {
	text, err := read(requestFile)
	if err != nil {
		return nil, err
	}
	var head header
	if err := parseJSON(requestFile, text, &head); err != nil {
		return nil, err
	}
	switch {
	case head.Version > formatVersion:
		return nil, errNewerFormat
	case head.Version != formatVersion:
		return nil, fmt.Errorf("%s has no version", requestFile)
	}
	head.Resolution.Files = map[string][]byte{}
	for _, name := range filesOf(head.Request.Kind) {
		data, err := read(name)
		if err != nil {
			return nil, err
		}
		if data == nil {
			return nil, fmt.Errorf("%s is missing", name)
		}
		head.Resolution.Files[name] = data
	}
	t, err := NewTree(head.Request, head.Resolution)
	if err != nil {
		return nil, err
	}
	t.Servers = head.Servers
	t.tools, err = read(toolsFile)
	return t, err
}

func filesOf(kind launcher.Kind) []string {
	switch kind {
	case launcher.NPM:
		return []string{PackageFile, PackageLockFile}
	case launcher.PyPI:
		return []string{RequirementsFile}
	default:
		return nil
	}
}

// parseJSON matches names exactly, as npm does: otherwise "Resolved" could hide "resolved".
func parseJSON(name string, data []byte, into any) error {
	if !fastjson.Decode(data, into) {
		return fmt.Errorf("%s is not JSON of the expected form", name)
	}
	return nil
}
