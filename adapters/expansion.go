package adapters

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Expansion is what a client does to the strings of an entry. It is a model for reading: a string is written only
// if the model turns it back into the text that it stands for.
type Expansion struct {
	// Syntaxes lists the references that it expands. The first of each kind is the one that is written.
	Syntaxes []reference.Syntax
	// Doubtful lists those that only some of the programs that read the file expand. None is written.
	Doubtful []reference.Syntax
	// Hazards lists whatever else it may change.
	Hazards []Hazard
	// Only limits the attributes in which any of those is expanded, and Sure those in which references are written.
	Only, Sure []spec.Attribute

	// UpperCase is set when other variables are not expanded.
	UpperCase bool
	// Declared is set when a variable is expanded only if Keys.Forward lists it.
	Declared bool
	// Withheld lists the variables that expand to nothing in a URL or header.
	Withheld []string
	Unset    Unset
	// KeepsEmpty is set when ${NAME:-default} gives the default only while NAME is not set at all.
	KeepsEmpty bool
	// Again lists the attributes in which a variable's value is expanded in its turn.
	Again []spec.Attribute
	// Pasted is set when a variable's value goes into the file's JSON text without being escaped.
	Pasted bool
	// Reparsed lists the attributes whose own text goes that way too.
	Reparsed []spec.Attribute

	// Indirect lists the attributes in which a value that is the name of a set variable stands for that variable.
	Indirect []spec.Attribute
	// Runs lists the attributes in which a value that starts with ! is run as a command.
	Runs []spec.Attribute
	// Tilde lists the attributes in which a leading ~ is expanded, and Dot those in which ./ is.
	Tilde, Dot []spec.Attribute

	// Escapes are read as the text that they stand for, and Protect writes them, where that is dependable.
	Escapes []Escape
	Protect func(attribute spec.Attribute, literal string) string
	// Quote is a character that makes text of the variable reference after it. It is both read and written.
	Quote string
}

// Hazard is text that a client may change in ways that are not modelled: Open, with Close somewhere after it.
type Hazard struct {
	Open, Close string
}

// Escape is a way of writing some text so that the client leaves it alone.
type Escape struct {
	Written, Means string
}

// Unset is what a client does about a reference to a variable that is not set.
type Unset uint8

// The outcomes.
const (
	StaysText Unset = iota
	BecomesEmpty
	FailsServer
	// LosesAll clients then load no server at all, so no reference to a variable is ever written for them.
	LosesAll
)

// Sets of attributes that clients treat alike.
var (
	LocalAttributes  = []spec.Attribute{spec.Command, spec.Args, spec.Cwd}
	RemoteAttributes = []spec.Attribute{spec.URL, spec.Headers}
	PairAttributes   = []spec.Attribute{spec.Env, spec.Headers}
)

// spell writes text for the client, and reports whether the client would read it back as it is.
func (x *Expansion) spell(attribute spec.Attribute, text spec.Text) (spelled string, exact bool) {
	if literal, plain := text.Plain(); plain && isInert(literal) {
		return literal, x.keepsInert(attribute, literal)
	}
	var b strings.Builder
	exact = true
	// Raw parts are the client's business, so each run between them is checked alone.
	for len(text) > 0 {
		end := slices.IndexFunc(text, isRaw)
		if end == 0 {
			b.WriteString(text[0].Text)
			text = text[1:]
			continue
		}
		if end < 0 {
			end = len(text)
		}
		run := x.join(attribute, text[:end])
		exact = exact && !x.garbles(attribute, run) && x.interpret(attribute, run).Equal(text[:end])
		b.WriteString(run)
		text = text[end:]
	}
	return b.String(), exact
}

// keeps reports whether the client hands that literal on unchanged, once it is protected as far as it can be.
func (x *Expansion) keeps(attribute spec.Attribute, literal string) bool {
	if isInert(literal) {
		return x.keepsInert(attribute, literal)
	}
	_, exact := x.spell(attribute, spec.Literal(literal))
	return exact
}

// keepsInert is keeps for a literal that holds no reference, hazard or escape.
func (x *Expansion) keepsInert(attribute spec.Attribute, literal string) bool {
	takesForVariable := slices.Contains(x.Indirect, attribute) && likelyVariable(literal)
	return !takesForVariable && !x.garbles(attribute, literal)
}

func (x *Expansion) garbles(attribute spec.Attribute, s string) bool {
	return slices.Contains(x.Reparsed, attribute) && breaksJSON(s)
}

// breaksJSON reports whether a string needs escapes between JSON's quotes.
func breaksJSON(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r == '"' || r == '\\' || r < ' ' })
}

// resolves reports whether a reference can be written in that attribute.
func (x *Expansion) resolves(attribute spec.Attribute, ref *spec.Ref) bool {
	_, exact := x.spell(attribute, spec.Text{{Ref: ref}})
	return exact
}

// join spells literals and references. A reference for which the client has no syntax is left out.
func (x *Expansion) join(attribute spec.Attribute, text spec.Text) string {
	var b strings.Builder
	for _, part := range text {
		switch {
		case part.Ref != nil:
			b.WriteString(spellReference(x.Syntaxes, part.Ref))
		case x.Protect != nil:
			b.WriteString(x.Protect(attribute, part.Text))
		case x.Quote != "":
			b.WriteString(x.quoteVariables(part.Text))
		default:
			b.WriteString(part.Text)
		}
	}
	return b.String()
}

func (x *Expansion) quoteVariables(literal string) string {
	var b strings.Builder
	for i := range len(literal) {
		if _, found := x.variableAt(literal[i:]); found {
			b.WriteString(x.Quote)
		}
		b.WriteByte(literal[i])
	}
	return b.String()
}

// spellReference writes a reference in the first of the syntaxes that can, or returns "".
func spellReference(syntaxes []reference.Syntax, ref *spec.Ref) string {
	var kind reference.Kind
	var body string
	switch {
	case ref.Kind == spec.FromEnv && ref.Default == nil:
		kind, body = reference.Variable, ref.Env
	case ref.Kind == spec.FromEnv:
		kind, body = reference.VariableOrDefault, ref.Env+":-"+*ref.Default
	case ref.Dir == spec.WorkspaceDir:
		kind = reference.Workspace
	}
	for _, syntax := range syntaxes {
		if syntax.Kind == kind {
			return syntax.Spell(body)
		}
	}
	return ""
}

// withPercent adds the %NAME% that some clients expand on Windows.
func (x Expansion) withPercent() Expansion {
	x.Doubtful = append(slices.Clip(x.Doubtful), reference.Percent)
	x.Hazards = append(slices.Clip(x.Hazards), Hazard{Open: "%", Close: "%"})
	return x
}
