// Package git tells whether git would commit a file.
//
// It reads git's files itself, since planning starts no program.
package git

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
)

// largestFile bounds what is read of any of git's files. The index of a very big repository comes near it.
const largestFile = 256 << 20

// WouldCommit reports whether `git add --all` would take a file: it is in a work tree, and tracked or not ignored.
// The file need not exist.
func WouldCommit(file string, machine host.Machine) bool {
	file = disk.RealPath(file)
	root := disk.WorkTree(filepath.Dir(file))
	if root == "" {
		return false
	}
	relative, err := filepath.Rel(root, file)
	if err != nil {
		return true
	}
	repo := open(root)
	path := filepath.ToSlash(relative)
	return !repo.ignores(path, machine) || repo.tracks(path)
}

// repository is a work tree with its git directories, which differ for a linked work tree.
type repository struct {
	root, ownDir, commonDir string
}

func open(root string) repository {
	ownDir := filepath.Join(root, ".git")
	if link, isLink := strings.CutPrefix(readLine(ownDir), "gitdir: "); isLink {
		ownDir = host.PathFrom(root, link)
	}
	commonDir := host.PathFrom(ownDir, readLine(filepath.Join(ownDir, "commondir")))
	return repository{root: root, ownDir: ownDir, commonDir: commonDir}
}

// ignores takes a path from the root, with forward slashes.
func (r repository) ignores(path string, machine host.Machine) bool {
	config := readConfig(r, machine)
	fold := func(text string) string {
		if config.ignoreCase {
			return strings.ToLower(text)
		}
		return text
	}
	matcher := gitignore.New("")
	add := func(file, dir string) {
		matcher.AddPatterns([]byte(fold(string(read(file)))), fold(dir))
	}
	// The weakest list comes first.
	add(host.PathFrom(r.root, config.excludesFile), "")
	add(filepath.Join(r.commonDir, "info", "exclude"), "")
	names := strings.Split(path, "/")
	for depth := range names {
		dir := strings.Join(names[:depth], "/")
		list := filepath.Join(r.root, dir, ".gitignore")
		// Git does not follow a link here.
		if info, err := os.Lstat(list); err == nil && info.Mode().IsRegular() {
			add(list, dir)
		}
	}
	return matcher.Match(fold(path))
}

// tracks looks for the path as the index spells an entry: its length in two bytes, itself and a zero.
// It misses the entries of an index of version 4, which git writes only on request.
func (r repository) tracks(path string) bool {
	entry := binary.BigEndian.AppendUint16(nil, uint16(len(path)))
	entry = append(entry, path+"\x00"...)
	return bytes.Contains(read(filepath.Join(r.ownDir, "index")), entry)
}

// read returns nothing for a file that cannot be read, which git passes over too.
func read(path string) []byte {
	snapshot, _ := disk.Read(path, largestFile)
	return snapshot.Data
}

func readLine(path string) string {
	return strings.TrimSpace(string(read(path)))
}
