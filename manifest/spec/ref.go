package spec

import (
	"slices"
	"strings"
)

// RefKind says where the value of a reference comes from.
type RefKind int

const (
	// FromEnv reads the variable Env.
	FromEnv RefKind = iota
	// FromFile reads all of the file Path.
	FromFile
	// FromDotenv reads Key in the file Path.
	FromDotenv
	// FromCommand runs Command and takes its output.
	FromCommand
	// Directory is the path of Dir. It is no secret, but is likewise known only when the server starts.
	Directory
)

// Ref stands for a value that is resolved as the server starts. Only the fields of its Kind are set.
type Ref struct {
	Kind RefKind
	// Name is the label of the secret block. It is empty for env.NAME and for a directory.
	Name string

	Env string
	// Default, unless nil, is the value while Env is unset or empty.
	Default *string
	// Path is absolute, except in a project, where it may start with ~/ or be relative to the project.
	Path string
	// Key is always set for FromDotenv: the loader fills in the secret's name where the block gives none.
	Key     string
	Command []string
	Dir     Dir

	// InlineAll and InlineFor name the clients whose files get the value itself.
	InlineAll bool
	InlineFor []string
}

// Dir is a directory that an entry names without its path. Its value is its name in the manifest.
type Dir string

// The directories. The first two are references only in a project.
const (
	HomeDir    Dir = "home"
	ProjectDir Dir = "manifest_dir"
	// WorkspaceDir is the folder that the client has open.
	WorkspaceDir Dir = "workspace"
)

// EnvRef returns the reference env.NAME.
func EnvRef(name string) Part { return Part{Ref: &Ref{Kind: FromEnv, Env: name}} }

// DirRef returns a reference to that directory on whichever machine starts the server.
func DirRef(dir Dir) Part { return Part{Ref: &Ref{Kind: Directory, Dir: dir}} }

// Inlined reports whether the value is written into that client's file.
func (r *Ref) Inlined(client string) bool {
	return r.InlineAll || slices.Contains(r.InlineFor, client)
}

// IsInline reports whether the value is written into any client's file.
func (r *Ref) IsInline() bool { return r.InlineAll || len(r.InlineFor) > 0 }

// Reveal returns the value that a reference has now.
type Reveal func(*Ref) (string, error)

// SameSource reports whether both references read the same value, whatever they are called.
func (r *Ref) SameSource(other *Ref) bool { return r.Source() == other.Source() }

// Source tells apart the values that references read. It can be the key of a map.
type Source struct {
	kind RefKind
	// place is the variable, file, command or directory, and detail the default or the key.
	place, detail string
	hasDefault    bool
}

// Source returns what the reference reads.
func (r *Ref) Source() Source {
	source := Source{kind: r.Kind}
	switch r.Kind {
	case FromEnv:
		source.place = r.Env
		if r.Default != nil {
			source.detail, source.hasDefault = *r.Default, true
		}
	case FromFile:
		source.place = r.Path
	case FromDotenv:
		source.place, source.detail = r.Path, r.Key
	case FromCommand:
		source.place = strings.Join(r.Command, "\x00")
	case Directory:
		source.place = string(r.Dir)
	}
	return source
}

// String returns the reference as the manifest spells it.
func (r *Ref) String() string {
	switch {
	case r.Kind == Directory:
		return string(r.Dir)
	case r.Name == "":
		return "env." + r.Env
	default:
		return "secret." + r.Name
	}
}
