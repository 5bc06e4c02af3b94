package tidy

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// differences names the servers, and the client blocks, that run the same thing in ways that only a person can unite.
func (t *tidier) differences() diag.List {
	var notes diag.List
	first := map[string]*manifest.Declared{}
	for _, server := range t.servers() {
		for _, variant := range server.Variants[1:] {
			if what := difference(server.Base, variant.Server); what != "" {
				const format = "its block for %s stays, since it differs in %s"
				note := diag.Notef(diag.NotMerged, format, variant.Client, what).For("", server.ID).At(server.Place)
				notes = append(notes, note.Next("delete that block if the server's own will do"))
			}
		}
		program := whatItRuns(server.Base)
		other := first[program]
		if other == nil {
			first[program] = server
			continue
		}
		if what := difference(other.Base, server.Base); what != "" {
			note := diag.Notef(diag.NotMerged, "it stays apart from %s, since they differ in %s", other.ID, what).
				For("", server.ID).At(server.Place)
			notes = append(notes, note.Next("if one will do, `mcpsw remove` the other"))
		}
	}
	return notes
}

// interpreters run any server, so their name tells nothing.
var interpreters = []string{
	"node", "python", "python3", "bun", "deno", "java", "sh", "bash", "cmd", "go", "dotnet", "php",
}

// whatItRuns names the package, the program or the address behind a server.
func whatItRuns(server spec.Server) string {
	if line, err := launcher.Read(server); err == nil && len(line.Packages) > 0 {
		return string(line.Kind) + " " + line.Packages[0].Name + line.Packages[0].Git + " " + line.Program
	}
	address, _, _ := strings.Cut(server.URL.String(), "?")
	command := server.Command.String()
	if launcher.KindOf(command) != "" || slices.Contains(interpreters, path.Base(command)) {
		return draft.ProgramKey(server)
	}
	return address + command
}

// difference says in what the connections of two servers differ, or is "" if in nothing that matters.
func difference(a, b spec.Server) string {
	a, b = normalized(a), normalized(b)
	switch {
	case draft.SameConnection(a, b):
		return ""
	case whatItRuns(a) != whatItRuns(b):
		return "what it runs"
	case versionOf(a) != versionOf(b):
		return "a pinned version"
	case !slices.Equal(wordsOf(a), wordsOf(b)):
		return "an argument"
	case !sameSecrets(a, b):
		return "a token"
	case !a.Cwd.Equal(b.Cwd) || !slices.Equal(pathsOf(a), pathsOf(b)):
		return "a directory"
	case !draft.SameProgram(a, b):
		return "an argument"
	default:
		return "a variable or a header"
	}
}

func versionOf(server spec.Server) string {
	line, err := launcher.Read(server)
	if err != nil || len(line.Packages) == 0 {
		return ""
	}
	return line.Packages[0].Version + line.Packages[0].Digest
}

func sameSecrets(a, b spec.Server) bool {
	lacks := func(server spec.Server) func(*spec.Ref) bool {
		return func(ref *spec.Ref) bool {
			return ref.Kind != spec.Directory && !slices.ContainsFunc(server.Refs(), ref.SameSource)
		}
	}
	return !slices.ContainsFunc(a.Refs(), lacks(b)) && !slices.ContainsFunc(b.Refs(), lacks(a))
}

func pathsOf(server spec.Server) []string {
	var paths []string
	for _, text := range server.Texts() {
		if isPath(text) {
			paths = append(paths, text.String())
		}
	}
	slices.Sort(paths)
	return paths
}

// wordsOf returns the arguments that hold neither a reference nor a path.
func wordsOf(server spec.Server) []string {
	var words []string
	for _, arg := range server.Args {
		word, isPlain := arg.Plain()
		if isPlain && !isPath(arg) {
			words = append(words, word)
		}
	}
	return words
}

func isPath(text spec.Text) bool {
	startsAtDirectory := len(text) > 0 && text[0].Ref != nil && text[0].Ref.Kind == spec.Directory
	word := text.String()
	return startsAtDirectory || spec.IsAbs(word) || strings.IndexAny(word, "~.") == 0
}
