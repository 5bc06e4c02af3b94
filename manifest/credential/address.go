package credential

import (
	"slices"
	"strings"
)

// url handles a URL, also with a prefix such as jdbc: or git+.
func (f *finder) url(name string, p piece) bool {
	scheme, rest, found := p.cut("://")
	if !found || scheme.text == "" || !only(strings.ToLower(scheme.text), smalls+digits+"+-.:") {
		return false
	}
	isLogin := takesLogin(name) && !strings.ContainsAny(rest.text, ".:") && !isSimple(rest.text)
	if classOf(scheme.text[0]) == digit || isLogin {
		return false // It is user:password, and the password starts with two slashes.
	}
	if scheme.text == "file" {
		f.plain(name, rest)
		return true
	}
	if at := userEnd(scheme.text, rest.text); at >= 0 {
		f.user(rest.before(at))
		if strings.HasPrefix(scheme.text, "redis") && !strings.Contains(rest.text[:at], ":") {
			f.chosen(rest.before(at)) // Redis takes a password alone.
		}
		rest = rest.after(at + 1)
	}
	host, rest := rest.until("/?#;" + spaces)
	if !isHost(host.text) || strings.ContainsAny(host.text, capitals) && strings.Contains(rest.text, "@") {
		// A password without the @ and the host after it, or no URL at all.
		f.doubt(name, p)
	}
	if label, _ := host.until(".:"); isRandom(label.text, 24) {
		f.doubt("token", label) // Some services make the address itself the key.
	}
	path, rest := rest.until("?#;" + spaces)
	f.wholeIfInDoubt(name, p, func() { f.path(host.text, path) })
	switch {
	case rest.startsWithAny(spaces):
		f.wholeIfInDoubt(name, p, func() { f.plain("", rest) })
	case rest.startsWithAny("#") && only(rest.text[1:], hexDigits) && isCodeHost(host.text):
		// A commit.
	case rest.startsWithAny("?") && isPlainKey(keyAt(rest.text[1:], false)):
		f.eachPair(rest.after(1), "&")
	case rest.text != "":
		f.wholeIfInDoubt(name, p, func() { f.eachPair(rest.after(1), ";&") })
	}
	return true
}

// userEnd returns where the @ stands that ends the user and password of a URL, or -1.
// People leave any sign in a password unescaped, so it is the last @ that a host follows.
func userEnd(scheme, rest string) int {
	authority, _ := piece{text: rest}.until("/?#;")
	_, port, hasColon := strings.Cut(authority.text, ":")
	if !hasColon && !strings.Contains(authority.text, "@") || strings.HasPrefix(rest, "[") {
		return -1
	}
	// What looks like a port may be the start of a password.
	isNumber := len(port) <= 5 && only(port, digits) || only(port, referenceMark)
	isPort := port != "" && isNumber && !strings.Contains(authority.text, "@")
	after := rest[len(authority.text):]
	isPlain := isPlainTail(after, strings.HasPrefix(scheme, "http"))
	if isPort && isPlain {
		return -1
	}
	last := strings.LastIndexByte(authority.text, '@')
	if last >= 0 && isHost(authority.text[last+1:]) && isPlain {
		return last
	}
	return strings.LastIndexByte(rest, '@')
}

// isPlainTail reports whether what follows a URL's host has no @, or has one only as a package's
// scope, a version or in the value of a key.
func isPlainTail(tail string, onWeb bool) bool {
	at := strings.IndexByte(tail, '@')
	if at < 0 {
		return true
	}
	path, query := piece{text: tail[:at]}.until("?;")
	if query.text != "" {
		key := keyAt(query.text[1:], true)
		return len(key) >= 3 && isPlainKey(key)
	}
	afterAt, _ := piece{text: tail[at+1:]}.until("/?#")
	hasScope := onWeb && strings.HasSuffix(path.text, "/") && only(afterAt.text, smalls+digits+"-_")
	isVersion := len(path.text) > 4 && readsAsWords(path.text, 0) && !isRemoteAddress(tail[at+1:])
	return hasScope && only(path.text, smalls+digits+"/-_.") || isVersion
}

func isHost(host string) bool {
	return only(strings.ToLower(host), smalls+digits+".-_:,[]<>{}()+%"+referenceMark) && hasValidPorts(host)
}

func hasValidPorts(hosts string) bool {
	for host := range strings.SplitSeq(hosts, ",") {
		_, port, _ := strings.Cut(host, ":")
		isPlaceholder := strings.EqualFold(strings.Trim(port, "<>{}[]"), "port")
		if !strings.HasPrefix(host, "[") && !only(port, digits+referenceMark+")") && !isPlaceholder {
			return false
		}
	}
	return true
}

// user handles the part of a URL before the @.
func (f *finder) user(p piece) {
	user, password, _ := p.cut(":")
	if isIssued(user.text) || isRandom(user.text, 16) {
		f.add("token", user)
	} else if (password.text == "" || strings.ContainsAny(user.text, "!#&*=?^[{(")) && !harmless(argument, user.text) {
		f.doubt("token", user)
	}
	f.named("password", password)
}

// path handles the path of a URL, in which some services put the key.
func (f *finder) path(host string, p piece) {
	first := len(f.spans)
	var segment piece
	for p.text != "" {
		previous := segment.text
		segment, p = p.trimLeft("/").until("/")
		key := keyAt(segment.text, false)
		isOneWord := !strings.ContainsAny(segment.text, "@"+referenceMark)
		switch {
		case Named(key):
			f.named(key, segment.after(len(key)+1))
		case key != "" && strings.Contains(segment.text, ","):
			f.eachPair(segment, ",")
		case isIssued(segment.text):
			f.add("token", segment)
		case isCodeHost(host), isScope(segment):
			// These are commits and people's names.
		case isUUID(segment.text) || isOneWord && isRandom(segment.text, 16):
			f.add("token", segment)
		case f.level == Possible && !harmless(argument, segment.text):
			f.doubt("token", segment)
		case labelsCredential(previous):
			f.chosen(segment)
		}
		// Neighbours, as in a webhook's address, are one credential.
		last := len(f.spans) - 1
		if last > first && f.spans[last-1].end+1 == f.spans[last].start {
			f.spans[last-1].end = f.spans[last].end
			f.spans = f.spans[:last]
		}
	}
}

// isScope reports whether a segment of a path is @ and a person's name.
func isScope(segment piece) bool {
	return segment.startsWithAny("@") && len(segment.text) < 24 && segment.after(1).leadingName() == segment.text[1:]
}

func isCodeHost(host string) bool {
	return slices.Contains([]string{"github.com", "raw.githubusercontent.com", "gitlab.com", "codeberg.org"}, host)
}

// login handles user:password@host, Oracle's user/password@host, and user:password after a flag such as curl's -u.
func (f *finder) login(name string, p piece) bool {
	if thin := "jdbc:oracle:thin:"; strings.HasPrefix(p.text, thin) {
		p = p.after(len(thin))
	}
	user := p.leadingName()
	rest := p.after(len(user))
	if len(user) < 2 || !rest.startsWithAny(":/") {
		return false
	}
	password := rest.after(1)
	if takesLogin(name) && rest.startsWithAny(":") {
		isGroupOrPort := password.text == user || len(password.text) <= 5 && only(password.text, digits)
		if !isGroupOrPort {
			f.named("password", password)
		}
		return true
	}
	at := strings.LastIndexByte(password.text, '@')
	if at < 1 || user == "mailto" || !isRemoteAddress(password.text[at+1:]) || !readsAsWords(user, 1) {
		return false
	}
	f.wholeIfInDoubt(name, p, func() {
		f.named("password", password.before(at))
		address, query, _ := password.after(at + 1).cut("?")
		if !harmless(setting, address.text) {
			f.doubt(name, address)
		}
		f.eachPair(query, "&")
	})
	return true
}

// isRemoteAddress reports whether what follows an @ is a machine, and not a version, a branch or a digest.
func isRemoteAddress(s string) bool {
	if hasAnyPrefix(s, "tcp(", "unix(", "//", "(", "localhost") {
		return true
	}
	address, _ := piece{text: s}.until("/?")
	host, ports, hasPort := strings.Cut(address.text, ":")
	port, _, _ := strings.Cut(ports, ":")
	switch {
	case host == "" || !only(strings.ToLower(host), smalls+digits+".-_"):
		return false
	case hasPort:
		return port != "" && len(port) <= 5 && only(port, digits)
	case only(host, digits+"."):
		return strings.Count(host, ".") == 3
	}
	ending := host[strings.LastIndexByte(host, '.')+1:]
	return ending != host && len(ending) >= 2 && only(ending, smalls) && classOf(host[0]) != digit
}
