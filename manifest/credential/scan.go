package credential

import "strings"

// scanner walks a text word by word. Each rule returns where to go on, or 0 if it does not apply.
type scanner struct {
	text  string
	spans []Span
	// prose is a line with more in it than one value: an unquoted credential ends at a space.
	prose bool
	// public is set when the text is named as an identifier, so that looking random means nothing.
	public bool
}

// stops end a value that has no quotes.
const stops = " \t\r\n\"'`&;,<>\\"

func (s *scanner) add(name string, start, end int) {
	s.spans = append(s.spans, Span{start, end, strings.TrimLeft(name, "-")})
}

// until returns the offset of the first of the characters at or after from, or the end.
func (s *scanner) until(from int, characters string) int {
	if i := strings.IndexAny(s.text[from:], characters); i >= 0 {
		return from + i
	}
	return len(s.text)
}

// skip returns the offset of the first byte at or after from that is none of the characters.
func (s *scanner) skip(from int, characters string) int {
	return len(s.text) - len(strings.TrimLeft(s.text[from:], characters))
}

// token returns the text from an offset to the next space or double quote, if that is near.
func (s *scanner) token(from int) string {
	text := s.text[from:min(from+256, len(s.text))]
	if end := strings.IndexAny(text, " \t\r\n\""); end >= 0 {
		return text[:end]
	}
	return text
}

func (s *scanner) scan() {
	if !s.public && isBlob(s.text) && !strings.Contains(strings.TrimRight(s.text, "="), "=") {
		s.add("", 0, len(s.text))
		return
	}
	// Words before quiet are in a path or belong to an identifier.
	quiet := 0
	for i := 0; i < len(s.text); {
		if i >= quiet && (i == 0 || strings.IndexByte(" \"'=", s.text[i-1]) >= 0) && isPath(s.text[i:min(i+8, len(s.text))]) {
			quiet = s.until(i, "\"'?")
		}
		end := i
		for end < len(s.text) && isWord(s.text[end]) {
			end++
		}
		if end == i {
			i++
			continue
		}
		word := s.text[i:end]
		if next := s.introduced(word, i, end); next > 0 {
			i = next
			continue
		}
		// What follows @ or # is a version, a commit or a digest.
		pinned := i > 0 && (s.text[i-1] == '@' || s.text[i-1] == '#')
		if issued(word) || i >= quiet && !s.public && !pinned && !isUUID(word) && random(word, 20) {
			end = s.blobEnd(end)
			s.add("", i, end)
		} else if i >= quiet && end < len(s.text) && namesPublicValue(word) {
			quiet = s.until(s.skip(end, " \"':="), stops)
		}
		i = end
	}
}

// blobEnd takes in the rest of a base64 value.
func (s *scanner) blobEnd(end int) int {
	if rest := s.skip(end, base64); rest > end && (s.text[end] != '/' || !only(s.text[end:rest], smalls+"/")) {
		return rest
	}
	return end
}

// introduced handles a word that announces a credential after it.
func (s *scanner) introduced(word string, start, end int) int {
	rest := s.text[end:]
	switch {
	case strings.HasPrefix(rest, "://"):
		return s.url(end + len("://"))
	case strings.HasPrefix(rest, ":") && strings.Index(s.token(end), "@tcp(") > 1 && !isReference(rest[1:]):
		// MySQL's user:password@tcp(host).
		to := end + strings.Index(s.token(end), "@tcp(")
		s.add("password", end+1, to)
		return to
	case strings.HasPrefix(rest, "/") && isOracleLogin(s.token(end+1)):
		to := end + 1 + strings.LastIndexByte(s.token(end+1), '@')
		s.add("password", end+1, to)
		return to
	case namesLogin(word) && rest != "" && strings.IndexByte(" =\"", rest[0]) >= 0:
		from := s.skip(end, " =\"',")
		return s.login(from, from+len(strings.TrimRight(s.token(from), "'")))
	case word == "-----BEGIN":
		return s.privateKey(start)
	case strings.HasPrefix(rest, " ") && (strings.EqualFold(word, "bearer") || word == "Basic"):
		from := s.skip(end, " ")
		to := s.until(from, stops)
		token := s.text[from:to]
		sentence := (start > 0 || to < len(s.text) || word == "Basic") && only(token, smalls+".:")
		if sentence || harmless("", token) {
			return 0
		}
		s.add("", from, to)
		return to
	case strings.HasSuffix(s.text[:start], "${"):
		// Of a reference, only the default in ${NAME:-default} is a value.
		if to := s.until(end, "}"); strings.HasPrefix(rest, ":-") && Named(word) && s.named(word, end+2, to) {
			return to
		}
	case word == "secret" && strings.HasSuffix(s.text[:start], "@["):
		// A placeholder of an exec or bridge entry.
	case rest != "" && strings.IndexByte(" \t\"'\\:=", rest[0]) >= 0 && Named(word):
		return s.assignment(word, start, end)
	}
	return 0
}

// login handles user:password, and leaves what looks like docker's user:group, a host:port, a URL or a path.
func (s *scanner) login(from, to int) int {
	user, password, _ := strings.Cut(s.text[from:to], ":")
	groupOrPort := password == user || len(password) <= 5 && only(password, digits)
	if groupOrPort || isReference(password) || strings.Contains(user, "$") || strings.HasPrefix(password, "//") || isPath(s.text[from:to]) {
		return 0
	}
	s.add("password", to-len(password), to)
	return to
}

// assignment handles NAME=x, NAME: x, "NAME": "x", --name x and "--name", "x".
func (s *scanner) assignment(name string, start, end int) int {
	from := s.skip(s.skip(end, `"'\`), " \t")
	switch {
	case from == len(s.text):
		return 0
	case s.text[from] == '=' || s.text[from] == ':' || s.text[from] == ',' && name[0] == '-':
		from++
	case name[0] != '-':
		return 0
	}
	tight := s.text[from-1] == '=' && from == end+1
	if !tight {
		from = s.skip(from, " \t")
	}
	// A package's or an image's name may end in "auth" too, and be followed by a tag.
	if from == len(s.text) || start > 0 && s.text[start-1] == '/' && !tight {
		return 0
	}
	var to int
	switch rest := s.text[from:]; {
	case strings.HasPrefix(rest, `\"`):
		from += 2
		to = s.until(from, `\`)
	case rest[0] == '"' || rest[0] == '\'':
		from++
		to = s.closingQuote(from, rest[0])
	case rest[0] == '<' && tight && !s.prose && strings.Contains(rest[:min(len(rest), 60)], ">"):
		to = s.until(from, ">") + 1
	case rest[0] == '{' || rest[0] == '[' || s.prose && isExpression(rest):
		return 0
	case start == 0 && !s.prose:
		to = len(s.text)
	case start > 0 && s.text[start-1] == ';':
		to = s.until(from, ";\"")
	default:
		to = s.until(from+schemeLength(rest), stops)
		if !tight && name[0] != '-' && to-from < 12 && only(s.text[from:to], smalls+".") && !namesPassword(name) {
			return 0 // "invalid token: expired"
		}
	}
	if !s.named(name, from, to) {
		return 0
	}
	return to
}

func (s *scanner) closingQuote(from int, quote byte) int {
	for i := from; i < len(s.text); i++ {
		if s.text[i] == quote {
			return i
		}
		if s.text[i] == '\\' {
			i++
		}
	}
	return len(s.text)
}

func isExpression(s string) bool {
	for _, prefix := range [...]string{"env.", "secret.", "var.", "local.", "raw(", "getenv("} {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// named takes a value whose name says that it is a credential, all but a scheme such as Bearer.
func (s *scanner) named(name string, from, to int) bool {
	from += schemeLength(s.text[from:to])
	if harmless(name, s.text[from:to]) {
		return false
	}
	s.add(name, from, to)
	return true
}

func schemeLength(value string) int {
	for _, scheme := range [...]string{"bearer ", "basic ", "token ", "apikey ", "api-key ", "key ", "bot ", "sentry-bearer "} {
		if len(value) >= len(scheme) && strings.EqualFold(value[:len(scheme)], scheme) {
			return len(scheme)
		}
	}
	return 0
}

// url handles the user and the path of a URL. Its query is left to the other rules.
func (s *scanner) url(from int) int {
	const ends = " \t\r\n\"'`<>\\"
	host := s.until(from, "/"+ends)
	// Where no port follows the colon, it is a password with a slash or an apostrophe that nobody escaped.
	if _, port, _ := strings.Cut(s.text[from:host], ":"); !only(port, digits+",;") && !strings.ContainsAny(s.text[from:host], "@[{$?") {
		host = max(host, from+strings.IndexByte(s.token(from), '@')+1)
	}
	if at := strings.LastIndexByte(s.text[from:host], '@'); at >= 0 {
		user, password, both := strings.Cut(s.text[from:from+at], ":")
		if issued(user) || random(user, 16) {
			s.add("token", from, from+len(user))
		}
		if both && password != "" && !isReference(password) {
			s.add("password", from+len(user)+1, from+at)
		}
		from += at + 1
	}
	host = s.until(from, "/?#;,"+ends)
	// Code hosts have commits in their paths, and tokens never.
	code := strings.Contains(s.text[from:host], "github") || strings.Contains(s.text[from:host], "gitlab")
	end := s.until(host, "?#;,"+ends)
	for i := host + 1; i < end; {
		segment, _, _ := strings.Cut(s.text[i:end], "/")
		if name, _, ok := strings.Cut(segment, "="); ok && Named(name) {
			s.named(name, i+len(name)+1, i+len(segment))
		} else if issued(segment) || !code && !isReference(segment) && !strings.Contains(segment, "@") && (isUUID(segment) || random(segment, 16)) {
			s.add("token", i, i+len(segment))
		}
		i += len(segment) + 1
	}
	return end
}

func (s *scanner) privateKey(start int) int {
	const mark = "PRIVATE KEY-----"
	rest := s.text[start:]
	first := strings.Index(rest[:min(len(rest), 60)], mark)
	if first < 0 {
		return 0
	}
	end := len(s.text)
	if last := strings.Index(rest[first+len(mark):], mark); last >= 0 {
		end = start + first + last + 2*len(mark)
	}
	s.add("private_key", start, end)
	return end
}
