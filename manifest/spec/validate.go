package spec

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// Validate returns, as diagnostics without a place, what the loader would refuse in the server's connection.
func (s Server) Validate() error {
	if err := s.CheckSize(); err != nil {
		return err
	}
	var problems []error
	if s.Transport == Stdio && len(s.Command) == 0 {
		problems = append(problems, Missing(s.Transport, Command))
	}
	if s.Transport != Stdio && len(s.URL) == 0 {
		problems = append(problems, Missing(s.Transport, URL))
	}
	if s.Transport == Stdio && s.OAuth != nil {
		problems = append(problems, OAuthOnStdio())
	}
	for site, text := range s.Texts() {
		problems = append(problems, site.Check(text))
	}
	for i, header := range s.Headers {
		if first := s.Headers.Index(Headers, header.Name); first < i {
			problems = append(problems, SameHeader(s.Headers[first].Name, header.Name))
		}
	}
	return errors.Join(problems...)
}

// maxNames bounds what a server looks up by name. Arguments and tools have no such bound.
const maxNames = 1000

// CheckSize returns a diagnostic for a server that has more of anything than any real one.
// Much that is done with a server takes time for each pair of these.
func (s Server) CheckSize() error {
	references := 0
	for _, text := range s.Texts() {
		for _, part := range text {
			if part.Ref != nil {
				references++
			}
		}
	}
	var what string
	switch {
	case len(s.Env)+len(s.Headers) > maxNames:
		what = "variables or headers"
	case references > maxNames:
		what = "references"
	case len(s.Extra.Leaves()) > maxNames:
		what = "native keys"
	default:
		return nil
	}
	return invalid("the server has more %s than the limit of 1,000", what).
		Next("keep so many settings in a file that the server reads")
}

// Check returns a diagnostic if the text cannot stand at the site. The message quotes neither the text nor a bad name,
// which may be a credential in the wrong place.
func (site Site) Check(text Text) error {
	spelled := text.String()
	if strings.ContainsRune(site.Name+spelled, 0) {
		return invalid("%s holds a NUL, which no program can be given", site.Attribute).Next("remove it")
	}
	if !utf8.ValidString(site.Name) || !utf8.ValidString(spelled) {
		return invalid("%s holds bytes that are not UTF-8", site.Attribute).Next("save the text as UTF-8")
	}
	switch site.Attribute {
	case Command, Cwd:
		return CheckOneLine(string(site.Attribute), spelled)
	case URL:
		return checkAddress(text)
	case Env:
		if site.Name == "" || strings.Contains(site.Name, "=") {
			return invalid("the name of a variable cannot be empty or hold =").Next(`write NAME = "value"`)
		}
	case Headers:
		if !IsHeaderName(site.Name) {
			return invalid("this is not a valid header name").Next("use letters, digits and -")
		}
		if strings.ContainsAny(spelled, "\r\n") {
			return invalid("the header %s holds a line break", site.Name).Next("put the value on one line")
		}
	}
	return nil
}

// BackslashHint is the next step for a Windows path whose backslashes were read as escapes.
const BackslashHint = `in a Windows path, double each backslash ("C:\\tools") or use forward slashes`

// CheckOneLine returns a diagnostic if the value of the named attribute is blank or holds a control character.
func CheckOneLine(name, value string) error {
	if strings.ContainsFunc(value, unicode.IsControl) {
		return invalid("%s holds a line break, tab or other control character", name).Next(BackslashHint)
	}
	if strings.TrimSpace(value) == "" {
		return invalid("%s is empty", name).Next("give it a value, or remove it")
	}
	return nil
}

// checkAddress judges as much of a URL as is known before its references are resolved.
func checkAddress(text Text) error {
	if err := CheckOneLine(string(URL), text.String()); err != nil {
		return err
	}
	if text[0].Ref != nil || text[0].Raw {
		return nil
	}
	valid := HasWebScheme(text[0].Text)
	if whole, plain := text.Plain(); plain && valid {
		// Clients are lenient about the path, such as a stray %, so only what comes before it is parsed.
		scheme, rest, _ := strings.Cut(whole, "://")
		host, _, _ := strings.Cut(rest, "/")
		_, valid = ParseWebAddress(scheme + "://" + host)
		valid = valid && whole == strings.TrimSpace(whole)
	}
	if !valid {
		return invalid("url must be an http or https address").Next(`write it like "https://example.com/mcp"`)
	}
	return nil
}

// IsHeaderName reports whether HTTP allows a header that name.
func IsHeaderName(name string) bool {
	notAllowed := func(r rune) bool { return !isWord(r) && !strings.ContainsRune("!#$%&'*+-.^`|~", r) }
	return name != "" && !strings.ContainsFunc(name, notAllowed)
}

// Missing is the refusal of a server that lacks its command or its URL.
func Missing(transport Transport, attribute Attribute) diag.Diagnostic {
	return invalid("a server of type %s needs a %s", transport, attribute).
		Next("set command to run a program, or url to reach a hosted server")
}

// OAuthOnStdio is the refusal of an oauth block on a local server.
func OAuthOnStdio() diag.Diagnostic {
	return invalid("oauth is for http and sse servers, and this one is stdio").Next("remove the block")
}

// SameHeader is the refusal of two headers whose names differ only in case.
func SameHeader(first, second string) diag.Diagnostic {
	return invalid("%s and %s are the same header", first, second).Next("remove one")
}

func invalid(format string, args ...any) diag.Diagnostic {
	return diag.Errorf(diag.InvalidSpec, format, args...)
}
