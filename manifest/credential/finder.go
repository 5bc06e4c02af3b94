package credential

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// finder takes a value apart by its form, and judges each part by the name that it stands under.
type finder struct {
	level Level
	spans []span
	depth int
}

// span is the bytes of one credential.
type span struct {
	start, end int
	name       string
	// doubtful is set if it was found only for not being harmless.
	doubtful bool
}

const (
	// deepest bounds values within values, which keeps the search linear.
	deepest = 8
	// mostSpans is how many credentials a text may have before they are taken as one.
	mostSpans = 100
)

// spansIn returns the credentials of a spelled text, in order and without overlap.
func spansIn(site spec.Site, text string, level Level) []span {
	f := finder{level: level}
	name := site.Name
	switch {
	case site.Attribute == spec.Command && isCommandLine(text):
		name = "-c" // Some clients take a whole command line, which reads as a shell's script does.
	case site.Attribute == spec.Command || site.Attribute == spec.Cwd:
		f.level = Clear // A program or a directory may have any name.
	case site.Attribute == spec.Args && strings.Contains(name, "="):
		name = "" // The flag before this argument has its value already.
	case site.Attribute == spec.Args:
		name = strings.ReplaceAll(name, ":", "_") // .NET has --Db:Password.
	case site.Attribute == "" && roleOf(name) == unknown && !Named(name):
		name = "" // A client's own settings are mostly words, as arguments are.
	}
	f.argument(name, site.Before, f.withoutReferences(text))
	spans := f.sorted()
	if len(spans) > mostSpans {
		return []span{{start: spans[0].start, end: spans[len(spans)-1].end}}
	}
	return spans
}

// sorted returns the spans in order, with those that overlap joined.
func (f *finder) sorted() []span {
	slices.SortFunc(f.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var joined []span
	for _, s := range f.spans {
		last := len(joined) - 1
		if last >= 0 && s.start < joined[last].end {
			joined[last].end = max(joined[last].end, s.end)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// add records a clear case.
func (f *finder) add(name string, p piece) {
	f.spans = append(f.spans, span{start: p.start, end: p.end(), name: name})
}

// doubt records a value that is not plainly harmless, if the level asks for those.
func (f *finder) doubt(name string, p piece) {
	if f.level == Possible {
		f.spans = append(f.spans, span{start: p.start, end: p.end(), name: name, doubtful: true})
	}
}

// wholeIfInDoubt runs a search whose reading of p may be wrong, since a password can have any form.
// If the search doubts any part of p, all of p is taken.
func (f *finder) wholeIfInDoubt(name string, p piece, search func()) {
	before := len(f.spans)
	search()
	if slices.ContainsFunc(f.spans[before:], func(s span) bool { return s.doubtful }) {
		f.spans = f.spans[:before]
		f.doubt(name, p)
	}
}

// value searches one whole value. The name is its variable, header or key, the flag before it, or "".
func (f *finder) value(name string, p piece) {
	if only(p.text, spaces+referenceMark) {
		return
	}
	if f.depth == deepest {
		f.doubt(name, p)
		return
	}
	f.depth++
	defer func() { f.depth-- }()
	switch {
	case Named(name):
		f.named(name, p)
	case f.level == Clear && len(p.text) < shortestToken && p.leadingName() == p.text:
		// Most values are one short word, which only its name could give away.
	case takesVariable(name) && isVariableName(p.text):
		// Docker passes on the variable of that name.
	case isPinned(p.text):
		// It only looks like a login or a pair.
	case isPrivateKey(p.text):
		f.add(cmp.Or(name, "private_key"), p)
	case p.startsWithAny("{[") && isJSON(p.text):
		f.line(p, data)
	case takesScript(name) && strings.ContainsAny(p.text, spaces):
		f.wholeIfInDoubt(name, p, func() { f.line(p, script) })
	case f.bearer(p), f.flag(name, p), f.header(name, p), f.url(name, p), f.pairs(name, p), f.login(name, p):
		// The first form that fits has searched the value.
	case f.level == Possible && (f.chosenLogin(name, p) || mayNamePassword(name) && f.chosen(p)):
		// It stands where people put a password.
	default:
		f.plain(name, p)
	}
}

func isJSON(text string) bool {
	return json.Valid([]byte(strings.ReplaceAll(text, referenceMark, "1")))
}

// named takes a value whose name says that it is a credential, all but a scheme such as Bearer.
func (f *finder) named(name string, p piece) {
	p = p.after(schemeLength(p.text))
	switch {
	case hasReference(p.text):
		// The reference is what the name promises, so the text beside it is judged by itself.
		f.value("", p)
	case !isSettingOf(name, p.text):
		f.add(name, p)
	}
}

// schemeLength returns the length of the word, and its space, with which a value says what kind of token follows.
func schemeLength(value string) int {
	scheme, _, found := strings.Cut(value[:min(len(value), 16)], " ")
	schemes := []string{"bearer", "basic", "token", "apikey", "api-key", "key", "bot", "sentry-bearer"}
	if found && slices.Contains(schemes, strings.ToLower(scheme)) {
		return len(scheme) + 1
	}
	return 0
}

// bearer handles "Bearer TOKEN" under any name.
func (f *finder) bearer(p piece) bool {
	scheme, token, _ := p.cut(" ")
	if !strings.EqualFold(scheme.text, "bearer") || token.text == "" || strings.Contains(token.text, " ") {
		return false
	}
	f.named("token", token)
	return true
}

// flag handles --name, --name=VALUE and -pPASSWORD, and Windows' /name:VALUE.
func (f *finder) flag(outer string, p piece) bool {
	if p.startsWithAny("-/") {
		// A volume, as in /secrets:/run/secrets, is no flag.
		name, value, found := p.after(1).cut(":")
		isVolume := p.startsWithAny("/") && isPath(value.text)
		if found && !isVolume && Named("-"+name.text) {
			f.named("-"+name.text, value)
			return true
		}
		// MSBuild has /p:NAME=VALUE for a property.
		if found && name.text == "p" && !strings.Contains(value.text, "=") && f.chosen(value) {
			return true
		}
	}
	name := p.leadingName()
	if !strings.HasPrefix(name, "-") {
		return false
	}
	rest := p.after(len(name))
	switch {
	case strings.HasPrefix(name, "-p") && len(p.text) > 2 && !isPlainFlag(name+rest.text[:min(1, len(rest.text))]):
		f.doubt("password", p.after(2))
		return f.level == Possible
	case strings.HasPrefix(name, "-P") && !isPlainFlag(strings.ToLower(name)) && !rest.startsWithAny("=") &&
		f.chosen(p.after(2)):
		return true
	case !isPlainFlag(name), roleOf(outer) == unknown && !only(name, smalls+"-"):
		return false
	case rest.startsWithAny("=") && len(name) >= len("--env"):
		f.value(name, rest.after(1))
		return true
	case rest.startsWithAny("="):
		f.wholeIfInDoubt(outer, p, func() { f.value(name, rest.after(1)) })
		return true
	}
	return rest.text == ""
}

// header handles "Name: value".
func (f *finder) header(name string, p piece) bool {
	key := p.leadingName()
	rest := p.after(len(key))
	if key == "" || !rest.startsWithAny(":") || strings.HasPrefix(rest.text, "://") {
		return false
	}
	lowered := strings.ToLower(key)
	isHeaderName := lowered == "authorization" || strings.HasPrefix(lowered, "x-") && isPlainKey(key)
	if !takesHeader(name) && !isHeaderName {
		return false
	}
	f.value(key, rest.after(1).trimLeft(" "))
	return true
}

// plain searches a value of no known form.
func (f *finder) plain(name string, p piece) {
	if strings.ContainsAny(strings.TrimRight(p.text, "="), spaces+wordEnds+"=") {
		inner := finder{level: Clear, depth: f.depth}
		inner.line(p, prose)
		if f.level == Clear {
			f.spans = append(f.spans, inner.spans...)
		} else if len(inner.spans) > 0 || !harmless(roleOf(name), p.text) {
			// Where in such a text a credential ends is uncertain.
			f.doubt(name, p)
		} else if p.startsWithAny("-") {
			// A setting such as EXTRA_ARGS holds a part of a command line.
			f.wholeIfInDoubt(name, p, func() { f.line(p, script) })
		}
		return
	}
	if len(p.text) >= shortestToken && holdsToken(p.text, roleOf(name)) {
		f.add(name, p)
	} else if f.level == Possible && !harmless(roleOf(name), p.text) {
		f.doubt(name, p)
	}
}
