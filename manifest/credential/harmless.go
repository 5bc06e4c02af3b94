package credential

import (
	"slices"
	"strings"
	"time"
)

// harmless reports whether a value of no known form plainly is no credential. The less its name says,
// the less a value may be: words are a fine region or package, but under an unknown name also a fine passphrase.
func harmless(role role, value string) bool {
	value = strings.Trim(strings.ReplaceAll(value, referenceMark, " "), spaces)
	if isSimple(value) {
		return true
	}
	switch role {
	case identifier:
		// What follows a colon may be a model's tag, but also a user's password.
		_, tag, hasTag := strings.Cut(value, ":")
		if hasTag && !hasAnyPrefix(value, "arn:", "urn:", "sha") && !harmless(afterFlag, tag) {
			return false
		}
		return isIdentifier(value) || readsAsWords(value, 2) && !looksChosen(value)
	case setting:
		return only(value, digits) || isPackage(value) || readsAsWords(value, 2) && !looksChosen(value)
	case argument:
		return isPackage(value) || isSmallName(value) || isPlainName(value)
	case afterFlag:
		isCompound := strings.ContainsAny(value, "-@/:") && only(value, smalls+digits+"-_.,@/: ")
		return isPackage(value) || isCompound && rarePairs(value)*8 <= len(value) && isPlainName(value)
	}
	return isSentence(value) || strings.HasPrefix(value, "--") && isPlainName(value)
}

// isPlainName reports whether s reads as words, and not as any kind of password that does so too.
func isPlainName(s string) bool {
	// Among random letters and digits a few can be pronounced, so a lone word gets no benefit of the doubt.
	isLone := !strings.ContainsAny(s, "-./@:, ")
	if isLone && (!only(s[1:], smalls+"_") || rarePairs(s) > strings.Count(s, "_")) {
		return false
	}
	return readsAsWords(s, 0) && !looksChosen(s) && !isPassphrase(s)
}

// looksChosen reports whether s has a word with a long number at its end, as people make up passwords: Summer2031.
func looksChosen(s string) bool {
	for part := range strings.FieldsFuncSeq(s, isSign) {
		word := strings.TrimRight(part, digits)
		if len(word) >= 5 && len(part)-len(word) >= 3 && !strings.ContainsAny(word, digits) {
			return true
		}
	}
	return false
}

// isPassphrase reports whether s is four words or more in a row, none of which speaks of software.
func isPassphrase(s string) bool {
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	isOfSoftware := func(word string) bool {
		return len(word) < 3 || !only(word, smalls+digits) || listed(commonWords, word) || word == "server"
	}
	return len(words) >= 4 && s[0] != '-' && !isSentence(s) && !slices.ContainsFunc(words, isOfSoftware)
}

// isSimple reports whether a value is harmless under any name but a credential's.
func isSimple(value string) bool {
	if isPath(value) || isTemplate(value) {
		return true
	}
	for item := range strings.SplitSeq(value, ",") {
		isShortWord := len(item) <= 7 && isOneCase(item) && rarePairs(item) == 0
		isSmall := len(value) <= 4 || isShortWord || listed(commonWords, strings.ToLower(item))
		if !isSmall && !isNumeric(item) && !isHostOrFile(item) {
			return false
		}
	}
	return true
}

// isTemplate reports whether s is one expression of a template language, with only words in it: ${file("x")}.
func isTemplate(s string) bool {
	if !hasAnyPrefix(s, "${", "%{", "{{") || !strings.HasSuffix(s, "}") {
		return false
	}
	inside := strings.FieldsFunc(s[2:], func(r rune) bool { return strings.ContainsRune(`{}()"' `, r) })
	return readsAsWords(strings.Join(inside, " "), 1)
}

// isNumeric reports whether s is a short or round number, one with a unit, a date, a version or an IP address.
func isNumeric(s string) bool {
	if _, err := time.Parse(time.DateOnly, s); err == nil {
		return true
	}
	s = strings.Replace(strings.TrimLeft(s, "v-"), "0x", "0.", 1) // as in 1280x720
	number := strings.TrimRight(s, smalls+capitals+"%")
	unit := strings.ToLower(s[len(number):])
	if number == "" || !only(number, digits+".:") || unit != "" && !listed(" ms s m h d k kb mb gb g mi gi % ", unit) {
		return false
	}
	for group := range strings.FieldsFuncSeq(number, func(r rune) bool { return r == '.' || r == ':' }) {
		if len(group) > 5 && !strings.HasSuffix(group, "0000") {
			return false
		}
	}
	return true
}

// isHostOrFile reports whether s is words with a well-known ending: a host, an email address or a file.
func isHostOrFile(s string) bool {
	s = strings.TrimRight(s, digits+":")
	dot := strings.LastIndexByte(s, '.')
	return s == "localhost" || dot > 0 && listed(endings, s[dot+1:]) && readsAsWords(s, 2)
}

// isPath reports whether s starts as the paths of real machines do. Further down, a path may have any names.
func isPath(s string) bool {
	if strings.ContainsAny(s, "!^&?<>|\"`=\n") || isCommandLine(s) {
		return false
	}
	if len(s) > 3 && classOf(s[0]) != symbol && hasAnyPrefix(s[1:], `:\`, ":/") {
		s = s[2:]
	}
	if !hasAnyPrefix(s, "/", `\`, "~/", `~\`, "./", `.\`, "../", `..\`) {
		return false
	}
	if isBase64(s) && strings.ContainsAny(s, capitals) && isRandom(s, shortestToken) {
		return false
	}
	first, _ := piece{text: s}.trimLeft(`/\~.`).until(`/\:;`)
	return listed(commonWords, first.text) || len(first.text) >= 4 && only(first.text[1:], smalls+" -_.F") &&
		readsAsWords(first.text, 0)
}

// isCommandLine reports whether s has a flag or an assignment, and so is more than the name of a program.
func isCommandLine(s string) bool {
	hasFlag := strings.Count(s, " -") > strings.Count(s, " - ")
	return hasFlag || strings.Contains(s, "=")
}

// isSmallName reports whether s is a short or a dashed name in small letters, as a package's or a subcommand's is.
func isSmallName(s string) bool {
	isDashed := strings.Contains(s, "-") && rarePairs(s)*3 <= len(s) && !isPassphrase(s)
	return only(s, smalls+"-") && (len(s) <= 6 || isDashed)
}

// isPackage reports whether s names a package or an image, whose author's name need be no word.
func isPackage(s string) bool {
	first, rest, nested := strings.Cut(s, "/")
	isScoped := nested && strings.HasPrefix(first, "@") && len(rest) > 1 && only(s, smalls+digits+"@/-_.^~")
	isImage := nested && isHostOrFile(first)
	name, _ := piece{text: s}.until("@:")
	isServer := strings.Contains(s, "mcp") && (strings.ContainsAny(s, "-_/") || only(name.text, smalls))
	if !isScoped && !isImage && !isServer || !only(s, smalls+capitals+digits+"@/-_.:^~=") {
		return false
	}
	hasLongCode := slices.ContainsFunc(strings.FieldsFunc(name.text, isSign), func(part string) bool {
		return len(part) >= shortestToken && !isWord(part)
	})
	return isScoped || !hasLongCode && !isRandom(s, 8) && !holdsToken(s, argument)
}

// isPinned reports whether s is an image at a digest, or a Python package at a version.
func isPinned(s string) bool {
	if image, digest, found := strings.Cut(s, "@sha256:"); found {
		return len(digest) == 64 && only(digest, hexDigits) && only(image, smalls+digits+"/-_.:")
	}
	name, version, _ := strings.Cut(s, "==")
	return strings.Contains(version, ".") && isNumeric(version) && only(name, smalls+digits+"-_.[],") && !Named(name)
}

// isKeyFile reports whether s is the path of a file that holds a key.
func isKeyFile(s string) bool {
	ending := s[strings.LastIndexByte(s, '.')+1:]
	hasEnding := ending != s && listed(" json pem key p8 p12 pfx crt txt yaml yml toml ", ending)
	isHiddenOrWindows := strings.Contains(s, "/.") || strings.Contains(s, `:\`) || strings.HasPrefix(s, "/run/")
	return isPath(s) && (hasEnding || isHiddenOrWindows) || hasEnding && readsAsWords(s, 0)
}

// isIdentifier reports whether s has the letters of one case only, as public identifiers do and keys seldom.
func isIdentifier(s string) bool {
	const others = digits + "-_.,:/ "
	return only(s, smalls+others) || only(s, capitals+others)
}

func isSentence(s string) bool {
	return strings.Count(s, " ") >= 3 && classOf(s[0]) == capital && strings.HasSuffix(s, ".") && readsAsWords(s, 0)
}

// isPlainFlag reports whether s is a flag, with or without its equals sign, and not a password that starts with a dash.
func isPlainFlag(s string) bool {
	s = strings.TrimSuffix(s, "=")
	name := strings.TrimLeft(s, "-")
	switch {
	case (piece{text: s}).leadingName() != s:
		return false
	case len(name) <= 3:
		return true
	case strings.HasPrefix(s, "--"):
		return only(name, smalls+"-") || !isRandom(name, 8) && readsAsWords(name, 1)
	case name[0] == 'p':
		// MySQL takes -pPASSWORD.
		return only(name, smalls+"-") && (roleOf(s) != afterFlag || Named(s) || listed(commonWords, name))
	case name[0] == 'D' || name[0] == 'X':
		// Java's properties and options.
		return readsAsWords(name[1:], 0) || name == "XX" || hasAnyPrefix(name, "Xmx", "Xms", "Xss")
	}
	return readsAsWords(name, 0)
}

// isPlainKey reports whether s reads as the key of a pair, and not as part of a password before an equals sign.
func isPlainKey(s string) bool {
	if len(s) <= 2 {
		return s != "" && only(s, smalls)
	}
	return Named(s) || roleOf(s) == setting || roleOf(s) == identifier || readsAsWords(s, 0)
}

const (
	fileEndings = " sh js mjs cjs ts py rb jar exe dll cmd bat json jsonl yaml yml toml ini conf env txt md log db" +
		" sqlite csv xml pem "
	endings = " com org net io dev ai app co cloud local internal test example so me de uk fr jp cn" + fileEndings
)
