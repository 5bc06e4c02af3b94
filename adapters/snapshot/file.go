package snapshot

import (
	"bytes"
	"errors"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// File is a client's file as it was read. It is safe for concurrent use.
type File struct {
	// Path is the name by which it was read.
	Path    string
	Format  document.Format
	Content disk.Snapshot
	// Blank is set for a file that is missing or holds only white space.
	Blank bool
	BOM   bool
	// Doc is empty for a blank file, and nil if Err is set.
	Doc document.Document
	// Err says why it cannot be read or parsed.
	Err error

	mu   sync.Mutex
	maps map[string]*index
}

// Opened is a file as one client has it.
type Opened struct {
	File    *File
	Writing Writing
}

// Writing is what bears on replacing a file.
type Writing struct {
	// Refusal says why the file cannot be replaced, if that is known in advance.
	Refusal error
	// InGit is set for a file inside a git work tree. It is found out only if a secret may be written.
	InGit bool
	// Backup is the client's own copy of the file, if it keeps one.
	Backup disk.Snapshot
}

// Parse makes a file of the bytes that were read from path.
func Parse(path string, format document.Format, content disk.Snapshot) *File {
	f := &File{Path: path, Format: format, Content: content, maps: map[string]*index{}}
	text, bom := bytes.CutPrefix(content.Data, []byte("\uFEFF"))
	f.BOM = bom
	f.Blank = len(bytes.TrimSpace(text)) == 0
	doc, err := document.Parse(format, content.Data)
	if err != nil {
		f.Err = unparsable(path, text, err)
		return f
	}
	f.Doc = doc
	return f
}

// unparsable names a merge conflict as the cause, where there is one.
func unparsable(path string, text []byte, err error) diag.Diagnostic {
	problem := Invalid(path, err)
	const marker = "<<<<<<< "
	if bytes.HasPrefix(text, []byte(marker)) || bytes.Contains(text, []byte("\n"+marker)) {
		problem.Message = "the file has git's conflict markers"
		return problem.Next("in a project, check out your own side of it and of mcpsw.state, and apply; " +
			"else resolve them")
	}
	return problem
}

// Invalid describes an error of the document at path.
func Invalid(path string, err error) diag.Diagnostic {
	place := diag.Place{File: path}
	reason := err.Error()
	if e, ok := errors.AsType[*document.Error](err); ok {
		place.Line, place.Column, reason = e.Line, e.Column, e.Reason
	}
	return diag.Errorf(diag.ConfigInvalid, "%s", reason).At(place).Next("repair the file")
}

// Entry returns a member of a server map, absent if there is none. It fails if what should hold it is no map.
func (f *File) Entry(serverMap adapters.Key, name string) (tree.Value, error) {
	x := f.index(serverMap)
	if i, ok := x.byKey[name]; ok {
		return x.members[i].Value, nil
	}
	return tree.Value{}, x.err
}

// Members returns the entries of a server map, and none if there is no such map.
func (f *File) Members(serverMap adapters.Key) []tree.Member { return f.index(serverMap).members }

// Place returns where the key at a path stands, or else its nearest ancestor.
func (f *File) Place(at adapters.Key) diag.Place {
	line, column := f.Doc.Position(at...)
	return diag.Place{File: f.Path, Line: line, Column: column}
}

// index is a map of a file, read once so that looking up all its entries takes linear time.
type index struct {
	members []tree.Member
	byKey   map[string]int
	err     error
}

func (f *File) index(at adapters.Key) *index {
	if f.Err != nil {
		return &index{err: f.Err}
	}
	key := ledger.Join(at)
	f.mu.Lock()
	defer f.mu.Unlock()
	if x := f.maps[key]; x != nil {
		return x
	}
	m, err := f.mapAt(at)
	x := &index{members: m.Members, byKey: make(map[string]int, len(m.Members))}
	for i, member := range m.Members {
		x.byKey[member.Key] = i
	}
	if err != nil {
		x.err = Invalid(f.Path, err)
	}
	f.maps[key] = x
	return x
}

// mapAt fails if the value at the path, or its parent, is there and is no map.
func (f *File) mapAt(at adapters.Key) (tree.Value, error) {
	v, err := f.mapOrNothing(at)
	if err == nil && !v.Exists() && len(at) > 1 {
		_, err = f.mapOrNothing(at[:len(at)-1])
	}
	return v, err
}

func (f *File) mapOrNothing(at adapters.Key) (tree.Value, error) {
	v, err := f.Doc.Get(at...)
	if err != nil || !v.Exists() || v.Kind == tree.Map || v.Kind == tree.Null {
		return v, err
	}
	line, column := f.Doc.Position(at...)
	return v, &document.Error{Line: line, Column: column, Reason: strings.Join(at, ".") + " is not a map"}
}
