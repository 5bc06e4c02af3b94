package adapters

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Fingerprint identifies what a field means, without revealing it.
func (e *Entry) Fingerprint(field Field) string {
	var buffer [512]byte
	sum := sha256.Sum256(e.appendMeaning(buffer[:0], field))
	return hex.EncodeToString(sum[:8])
}

// HasFingerprint reports whether a field is as it was when this or an earlier release took the fingerprint.
func (e *Entry) HasFingerprint(field Field, fingerprint string) bool {
	if e.Fingerprint(field) == fingerprint {
		return true
	}
	if e.dialect.FormerExpansion == nil {
		return false
	}
	former := e.dialect.With(func(d *Dialect) { d.Expansion = *d.FormerExpansion })
	return former.Read(e.Value).Fingerprint(field) == fingerprint
}

// Same reports whether a field means the same in both entries.
func (e *Entry) Same(other *Entry, field Field) bool {
	var ours, theirs [512]byte
	return bytes.Equal(e.appendMeaning(ours[:0], field), other.appendMeaning(theirs[:0], field))
}

// SameTransport reports whether the client would connect to both entries in the same way.
func (e *Entry) SameTransport(other *Entry) bool { return e.Same(other, fieldTransport) }

// appendMeaning adds a field in a form that is equal for equivalent spellings.
// Records store its fingerprint, so the recipe must not change.
func (e *Entry) appendMeaning(b []byte, field Field) []byte {
	if field == Connection {
		for _, part := range connectionFields {
			b = e.appendFaults(b, part)
			b = e.appendConnection(b, part)
			b = append(b, '\n')
		}
		return b
	}
	b = e.appendFaults(b, field)
	switch {
	case slices.Contains(connectionFields, field):
		return e.appendConnection(b, field)
	case slices.Contains(optionalFields, field):
		return e.appendOption(b, field)
	}
	leaf := e.Value.Get(field.extraPath()...)
	if leaf.Kind == tree.Map {
		// A map is a leaf only when it is written empty, and what the client then puts in it is not ours.
		leaf = tree.MapOf()
	}
	return append(b, leaf.Fingerprint()...)
}

func (e *Entry) appendFaults(b []byte, field Field) []byte {
	for _, f := range e.faults {
		if f.field == field {
			b = append(b, '!')
		}
	}
	return b
}

func (e *Entry) appendConnection(b []byte, part Field) []byte {
	s := &e.server
	switch part {
	case fieldTransport:
		b = append(b, s.Transport...)
	case fieldCommand:
		b = appendText(b, s.Command)
		for _, arg := range s.Args {
			b = appendText(b, arg)
		}
	case fieldEnv:
		b = appendPairs(b, s.Env, spec.Env.Fold)
	case fieldCwd:
		b = appendText(b, s.Cwd)
	case fieldURL:
		b = appendText(b, s.URL)
	case fieldHeaders:
		b = appendPairs(b, s.Headers, spec.Headers.Fold)
	}
	return b
}

func (e *Entry) appendOption(b []byte, field Field) []byte {
	s := &e.server
	oauth := s.OAuth
	if oauth == nil {
		oauth = &spec.OAuth{}
	}
	switch field {
	case FieldEnabled:
		b = strconv.AppendBool(b, !s.Disabled())
	case FieldStartupTimeout:
		b = strconv.AppendInt(b, int64(s.StartupTimeout), 10)
	case FieldToolTimeout:
		b = strconv.AppendInt(b, int64(s.ToolTimeout), 10)
	case FieldAllowTools:
		b = strconv.AppendBool(b, s.AllowTools != nil)
		b = appendSet(b, s.AllowTools)
	case FieldDenyTools:
		b = appendSet(b, s.DenyTools)
	case FieldOAuth:
		b = strconv.AppendBool(b, e.signsIn)
	case FieldClientID:
		b = append(b, oauth.ClientID...)
	case FieldScopes:
		b = appendSet(b, oauth.Scopes)
	case FieldCallbackPort:
		b = strconv.AppendInt(b, int64(oauth.CallbackPort), 10)
	case FieldIssuer:
		b = append(b, oauth.Issuer...)
	}
	return b
}

// appendWord adds a word with its length, and a character that says what kind of word it is.
func appendWord(b []byte, kind byte, word string) []byte {
	b = strconv.AppendInt(b, int64(len(word)), 10)
	b = append(b, kind)
	return append(b, word...)
}

func appendText(b []byte, text spec.Text) []byte {
	for _, part := range text {
		switch {
		case part.Ref != nil:
			b = appendWord(b, '$', part.Ref.Env)
		case part.Raw:
			b = appendWord(b, '~', part.Text)
		default:
			b = appendWord(b, ':', part.Text)
		}
	}
	return append(b, ';')
}

// appendPairs adds the pairs in the order of their names, which fold makes comparable.
func appendPairs(b []byte, pairs spec.Pairs, fold func(string) string) []byte {
	byName := func(p, q spec.Pair) int { return strings.Compare(fold(p.Name), fold(q.Name)) }
	if !slices.IsSortedFunc(pairs, byName) {
		pairs = slices.Clone(pairs)
		slices.SortStableFunc(pairs, byName)
	}
	for _, pair := range pairs {
		b = appendWord(b, '=', fold(pair.Name))
		b = appendText(b, pair.Value)
	}
	return b
}

func appendSet(b []byte, words []string) []byte {
	sorted := slices.Sorted(slices.Values(words))
	for _, word := range slices.Compact(sorted) {
		b = appendWord(b, ':', word)
	}
	return b
}
