package clients

import (
	"path/filepath"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/document"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// sharedProjectFile is the .mcp.json that several clients read. Its dialect is what they all understand alike.
// Claude Code is the strictest about the entry; CodeBuddy expands only upper-case names, and Copilot also a bare
// $NAME or NAME.
var sharedProjectFile = &adapters.SharedFile{
	Name:   ".mcp.json",
	Format: document.JSON,
	Dialect: claudeCodeDialect().With(func(d *adapters.Dialect) {
		d.Expansion.UpperCase = true
		d.Expansion.Doubtful = syntaxes{reference.Braced, reference.BracedDefault, reference.Bare}
		d.Expansion.Hazards = anyDollar
		d.Expansion.Again = nil
		d.Expansion.Indirect = attributes{spec.Env}
		d.Validation.Cannot = needsSureScheme
	}),
}

// sharedEntries is for a client that has a project file of its own, and lets the shared one win over it.
// misreads, which may be nil, recognises an entry that it takes otherwise there than in its own file.
func sharedEntries(s adapters.Surroundings, misreads func(entry tree.Value) bool) adapters.Blocker {
	differs := func(theirs tree.Value, wanted *adapters.Entry) bool {
		same := s.Client.Dialect.Read(theirs).Same(wanted, adapters.Connection)
		return !same || misreads != nil && misreads(theirs)
	}
	blocker := s.Rival(filepath.Join(s.Machine.Project, sharedProjectFile.Name), differs)
	blocker.Why = "this file has another entry of that name, which wins once it is approved"
	blocker.Next = "decline that entry in " + s.Client.Title + ", or give the server another name there"
	return blocker
}

// needsLiteralScheme is for clients that check a URL before, or whether or not, its variables are set.
func needsLiteralScheme(s spec.Server) string {
	if len(s.URL) > 0 && s.URL[0].Ref != nil {
		return "cannot take a url that starts with a reference"
	}
	return ""
}

// needsSureScheme also takes a URL that starts with a variable's default, as projects often have it.
func needsSureScheme(s spec.Server) string {
	if len(s.URL) > 0 && s.URL[0].Ref != nil && s.URL[0].Ref.Default != nil {
		return ""
	}
	return needsLiteralScheme(s)
}
