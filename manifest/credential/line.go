package credential

import (
	"strings"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// syntax is the kind of text that a line is.
type syntax int

const (
	// prose is a program's output or a line of a manifest.
	prose syntax = iota
	// script is a command line for a shell.
	script
	// data is valid JSON.
	data
)

// wordEnds end a word without quotes, as white space does, unless the word is a credential or a URL.
const wordEnds = "\"'`,;&|()[]{}"

// lineReader walks a text of many values, and gives each the name that stands before it.
type lineReader struct {
	finder *finder
	syntax syntax
	rest   piece
	// name is the key or flag that waits for its value, and sign what followed it: "=", ":" or a space.
	name, sign string
	// list is the key of the list that is open.
	list string
	// before are the last values of a script.
	before spec.Preceding
}

func (f *finder) line(p piece, syntax syntax) {
	r := lineReader{finder: f, syntax: syntax, rest: p}
	for r.rest.text != "" {
		r.step()
	}
}

// step reads one value, key or sign.
func (r *lineReader) step() {
	switch {
	case r.rest.startsWithAny(spaces):
		r.rest = r.rest.trimLeft(spaces)
		if r.sign == "=" {
			r.sign = " "
		}
	case isPrivateKey(r.rest.text):
		r.privateKey()
	case r.rest.startsWithAny(`"'`) || strings.HasPrefix(r.rest.text, `\"`):
		r.quoted()
	case r.rest.startsWithAny(wordEnds) && !r.expectsCredential():
		r.punctuation()
	default:
		r.bare()
	}
}

// expectsCredential reports whether whatever comes next is a credential, even if it starts with punctuation.
func (r *lineReader) expectsCredential() bool {
	afterFlag := r.syntax == script && strings.HasPrefix(r.name, "-")
	return (r.sign == "=" || afterFlag) && Named(r.name)
}

func (r *lineReader) punctuation() {
	switch r.rest.text[0] {
	case '[':
		r.list = r.name
	case ',':
		// In a list of arguments, a flag's value follows the comma.
		if !strings.HasPrefix(r.name, "-") {
			r.expect(r.list, " ")
		}
	default:
		r.list = ""
		r.expect("", "")
	}
	r.rest = r.rest.after(1)
}

func (r *lineReader) expect(name, sign string) { r.name, r.sign = name, sign }

// take searches a value under the name that waits for it.
func (r *lineReader) take(value piece) {
	r.finder.argument(r.name, r.before, value)
	if r.syntax == script {
		r.before = r.before.Then(value.text)
	}
	r.expect("", "")
	if strings.HasPrefix(value.text, "-") && value.leadingName() == value.text {
		r.expect(value.text, " ")
	}
}

func (r *lineReader) quoted() {
	quote := r.rest.text[:1]
	if quote == `\` {
		quote = `\"`
	}
	inside := r.rest.after(len(quote))
	length := quotedLength(inside.text, quote)
	if length < 0 {
		r.rest = inside
		if Named(r.name) {
			r.rest = inside.after(len(inside.text))
			r.take(inside)
		}
		return
	}
	rest := inside.after(length + len(quote))
	if r.syntax == script && Named(r.name) && rest.text != "" && !rest.startsWithAny(spaces+";") {
		// For a shell, the word goes on after the quote.
		tail, _ := rest.until(spaces)
		word := r.rest.before(tail.end() - r.rest.start)
		r.rest = r.rest.after(len(word.text))
		r.take(word)
		return
	}
	r.rest = rest
	if !r.key(inside.before(length), r.rest) {
		r.take(inside.before(length))
	}
}

// quotedLength returns where the closing quote stands, or -1.
func quotedLength(text, quote string) int {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i
		}
		if text[i] == '\\' {
			i++
		}
	}
	return -1
}

// key reads a name and the = or : that rest starts with, if it does.
func (r *lineReader) key(name, rest piece) bool {
	rest = rest.trimLeft(" \t")
	if name.text == "" || !rest.startsWithAny("=:") || strings.HasPrefix(rest.text, "://") {
		return false
	}
	// A map may have credentials for keys.
	if r.syntax == data || holdsToken(name.text, argument) {
		r.finder.plain("", name)
	}
	r.expect(name.text, rest.text[:1])
	r.rest = rest.after(1)
	return true
}

func (r *lineReader) bare() {
	if Named(r.name) || takesLogin(r.name) {
		r.credential()
		return
	}
	// An address may hold any sign, so it is tried before the word is cut at one.
	word, _ := r.rest.before(min(len(r.rest.text), longestAddress)).until(spaces + `"`)
	word = word.trimRight(wordEnds + `.\`)
	if r.finder.url(r.name, word) || r.finder.login(r.name, word) {
		r.rest = r.rest.after(len(word.text))
		r.expect("", "")
		return
	}
	name := r.rest.before(len(r.rest.leadingName()))
	if r.key(name, r.rest.after(len(name.text))) {
		return
	}
	word, rest := r.rest.until(spaces + wordEnds)
	if strings.HasPrefix(rest.text, `"`) && len(word.text) > 1 {
		word = word.before(len(strings.TrimSuffix(word.text, `\`)))
	}
	r.rest = r.rest.after(len(word.text))
	r.take(word)
	if strings.EqualFold(word.text, "bearer") || word.text == "Basic" {
		r.expect(afterScheme, ":")
	}
}

// afterScheme is the name for what follows a word such as Bearer.
const afterScheme = "bearer_token"

// longestAddress bounds the look ahead for an address, which keeps the search linear.
const longestAddress = 2048

// credential reads a value without quotes whose name says that it is a credential. It ends at white space.
func (r *lineReader) credential() {
	word, rest := r.rest.until(spaces)
	if i := strings.Index(word.text, `,"`); i > 0 && r.syntax != script {
		word, rest = r.rest.before(i), r.rest.after(i)
	}
	isScheme := schemeLength(r.rest.text) > 0 || strings.EqualFold(r.name, "authorization") && isWord(word.text)
	if isScheme && rest.startsWithAny(" ") && r.syntax != data && r.name != afterScheme {
		r.rest = rest
		r.expect(afterScheme, "=")
		return
	}
	r.rest = rest
	if r.syntax == script {
		r.take(word.trimRight(";"))
		return
	}
	word = word.trimRight(`,;"')]}`)
	// "invalid token: expired" is a sentence.
	isSentence := r.sign == ":" && len(word.text) < 12 && only(word.text, smalls+".:") && !namesPassword(r.name)
	if isSentence || r.sign != "=" && hasAnyPrefix(word.text, "env.", "secret.", "var.", "local.", "raw(", "getenv(") {
		r.expect("", "")
		return
	}
	r.take(word)
}

func (r *lineReader) privateKey() {
	const mark = "PRIVATE KEY-----"
	_, body, _ := r.rest.cut(mark)
	_, rest, _ := body.cut(mark)
	r.finder.add("private_key", r.rest.before(rest.start-r.rest.start))
	r.rest = rest
}
