package adapters

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// ForOthers returns a server that was read from this entry as other clients should get it: what only this client
// understands is in its portable form, and so is what its writer meant by a dead reference. Written for this client,
// the result may give another entry. A relative path to a secret's file starts at dir, the entry's own directory.
func (e *Entry) ForOthers(s spec.Server, dir string) spec.Server {
	if e.worksByFallback(s) {
		s.Transport = spec.SSE
	}
	return s.Rewrite(func(site spec.Site, text spec.Text) spec.Text {
		if command := e.CommandIn(site, text); command != nil {
			return spec.Text{{Ref: command}}
		}
		var parts []spec.Part
		for _, part := range text {
			parts = append(parts, translatePart(part, e.referencesIn(s, site, text, part), dir)...)
		}
		return spec.Text(nil).Append(parts...)
	})
}

// DeadReference is text that looks like a reference, and that the entry's client passes on as it is.
type DeadReference struct {
	Site spec.Site
	// Outline shows the text without the parts that may hold a credential.
	Outline string
}

// DeadReferences lists the references of the entry that have never worked in its client.
func (e *Entry) DeadReferences() []DeadReference {
	s, _ := e.Server()
	var dead []DeadReference
	for site, text := range s.Texts() {
		if e.CommandIn(site, text) != nil {
			continue
		}
		for _, part := range text {
			for _, match := range e.referencesIn(s, site, text, part) {
				written := part.Text[match.Start:match.End]
				if !part.Raw || !e.dialect.Expansion.understands(site.Attribute, match, written) {
					dead = append(dead, DeadReference{Site: site, Outline: outline(match)})
				}
			}
		}
	}
	return dead
}

// referencesIn finds the references in one part of a text that were meant for the client to expand.
func (e *Entry) referencesIn(s spec.Server, site spec.Site, text spec.Text, part spec.Part) []reference.Match {
	if part.Ref != nil || !part.Raw && !e.standsPlainly(part.Text) {
		return nil
	}
	isScript := site.Attribute == spec.Args && text.Equal(shellScript(s))
	return slices.DeleteFunc(reference.Find(part.Text), func(match reference.Match) bool {
		return isScript || namesOwnVariable(match, s, site) || !e.isDeliberate(match, part)
	})
}

// standsPlainly reports whether the entry has a literal as it is. An escape would show that it is meant as text.
func (e *Entry) standsPlainly(literal string) bool {
	if runsMcpsw(e.server) {
		return false
	}
	for written := range e.Value.Strings() {
		if strings.Contains(written, literal) && !e.dialect.Expansion.hasEscape(written) {
			return true
		}
	}
	return false
}

func (x *Expansion) hasEscape(s string) bool {
	for i := range len(s) {
		if _, length := x.escapeAt(s[i:]); length > 0 {
			return true
		}
	}
	return false
}

// isDeliberate tells a reference from signs that happen to stand in a password, a template or a program's text.
func (e *Entry) isDeliberate(match reference.Match, part spec.Part) bool {
	x := &e.dialect.Expansion
	if part.Raw && slices.Contains(x.Syntaxes, match.Syntax) {
		return true
	}
	switch match.Syntax {
	case reference.Bare:
		isAll := match.End == len(part.Text) && (match.Start == 0 || part.Text[:match.Start] == bearer)
		startsPath := match.Start == 0 && strings.HasPrefix(part.Text[match.End:], "/")
		return isAll && strings.Contains(match.Body, "_") || startsPath && match.Body == strings.ToUpper(match.Body)
	case reference.Percent:
		return part.Raw && slices.Contains(x.Doubtful, reference.Percent)
	case reference.Braced, reference.BracedDefault:
		return part.Raw || match.Body == strings.ToUpper(match.Body)
	case reference.Subshell, reference.Backticks, reference.AnyBraced, reference.AnyTemplate:
		return false
	}
	return true
}

// namesOwnVariable reports whether an argument refers to a variable that the server's env sets. A wrapper such as
// mcp-remote expands those by itself, which keeps a header's value off the command line.
func namesOwnVariable(match reference.Match, s spec.Server, site spec.Site) bool {
	value, set := s.Env.Get(match.Body)
	return set && site.Attribute == spec.Args && match.Syntax == reference.Braced && variableOf(value) != match.Body
}

// withOwnVariablesRaw leaves the references that arguments make to the server's own env as text for the wrapper.
// The client passes them on only because it does not know such a variable itself.
func (e *Entry) withOwnVariablesRaw(s spec.Server) spec.Server {
	if len(s.Env) == 0 {
		return s
	}
	leavesUnset := e.dialect.Expansion.Unset == StaysText
	return rewriteParts(s, func(site spec.Site, part spec.Part) spec.Text {
		isOwn := func(match reference.Match) bool { return namesOwnVariable(match, s, site) }
		if variable := variableOf(spec.Text{part}); variable != "" {
			written := reference.Braced.Spell(variable)
			match, _ := reference.Whole(written)
			if isOwn(match) && leavesUnset && e.mentions(written) {
				return raw(written)
			}
		}
		if part.Ref != nil || part.Raw || !e.standsPlainly(part.Text) {
			return spec.Text{part}
		}
		own := slices.DeleteFunc(reference.Find(part.Text), func(match reference.Match) bool { return !isOwn(match) })
		return replaceMatches(part, own, func(_ reference.Match, written string) spec.Text { return raw(written) })
	})
}

func (e *Entry) mentions(text string) bool {
	for written := range e.Value.Strings() {
		if strings.Contains(written, text) {
			return true
		}
	}
	return false
}

// translatePart replaces the references in a part by their portable forms. One that has none becomes raw.
func translatePart(part spec.Part, matches []reference.Match, dir string) spec.Text {
	isPortable := func(match reference.Match) bool { return PortableForm(match, dir) != nil }
	if part.Raw && !slices.ContainsFunc(matches, isPortable) {
		return spec.Text{part}
	}
	translated := replaceMatches(part, matches, func(match reference.Match, written string) spec.Text {
		return orRaw(PortableForm(match, dir), written)
	})
	// What stood beside the references is plain text, unless a client might act on it too.
	for i, piece := range translated {
		translated[i].Raw = piece.Raw && strings.ContainsAny(piece.Text, triggers)
	}
	return translated
}

func replaceMatches(
	part spec.Part, matches []reference.Match, replace func(match reference.Match, written string) spec.Text,
) spec.Text {
	if len(matches) == 0 {
		return spec.Text{part}
	}
	var parts []spec.Part
	end := 0
	for _, match := range matches {
		parts = append(parts, spec.Part{Text: part.Text[end:match.Start], Raw: part.Raw})
		parts = append(parts, replace(match, part.Text[match.Start:match.End])...)
		end = match.End
	}
	return append(parts, spec.Part{Text: part.Text[end:], Raw: part.Raw})
}

// PortableForm returns what a manifest has for a client's reference, or nil if it has nothing.
// A secret in it has no name yet. A relative path to a file starts at dir.
func PortableForm(match reference.Match, dir string) spec.Text {
	body := strings.TrimSpace(match.Body)
	switch {
	case match.Syntax == reference.PathSeparator || match.Syntax == reference.Slash:
		return spec.Literal("/")
	case match.Syntax.Kind == reference.Home:
		return spec.Text{spec.DirRef(spec.HomeDir)}
	case body == "" || strings.ContainsAny(body, "({"):
		// A bracket in the body may open another reference, whose end was then taken for this one's.
		return expressible(match)
	case match.Syntax.Kind == reference.File:
		if !spec.IsAbs(body) && !strings.HasPrefix(body, "~/") {
			body = filepath.Join(dir, body)
		}
		return spec.Text{{Ref: &spec.Ref{Kind: spec.FromFile, Path: body}}}
	case match.Syntax.Kind == reference.Command:
		return spec.Text{{Ref: commandSecret(body)}}
	}
	return expressible(match)
}

// CommandIn returns the command that the client runs to get a value which starts with !, or nil for any other value.
func (e *Entry) CommandIn(site spec.Site, text spec.Text) *spec.Ref {
	line, runs := commandLineIn(site.Attribute, text)
	if !runs || !slices.Contains(e.dialect.Expansion.Runs, site.Attribute) {
		return nil
	}
	return commandSecret(line)
}

// commandLineIn returns what follows the ! of a raw variable or header.
func commandLineIn(attribute spec.Attribute, text spec.Text) (string, bool) {
	if len(text) != 1 || !text[0].Raw || !slices.Contains(PairAttributes, attribute) {
		return "", false
	}
	line, runs := strings.CutPrefix(text[0].Text, "!")
	return line, runs && strings.TrimSpace(line) != ""
}

func commandSecret(line string) *spec.Ref {
	words, simple := splitWords(line)
	if !simple || len(words) == 0 || assigns(line) {
		words = []string{"sh", "-c", line}
	}
	return &spec.Ref{Kind: spec.FromCommand, Command: words}
}

// worksByFallback reports whether a server that the entry takes for HTTP has the address of an SSE endpoint.
func (e *Entry) worksByFallback(s spec.Server) bool {
	if !e.dialect.FallsBack || s.Transport != spec.HTTP || runsMcpsw(e.server) {
		return false
	}
	for _, url := range e.dialect.Keys.urls() {
		if url.Means == spec.HTTP && e.Value.Get(url.Key).Exists() {
			return false
		}
	}
	return LooksLikeSSE(s.URL.String())
}

// LooksLikeSSE reports whether an address has the path that SSE servers customarily use.
func LooksLikeSSE(address string) bool {
	path, _, _ := strings.Cut(address, "?")
	return strings.HasSuffix(strings.TrimSuffix(path, "/"), "/sse")
}
