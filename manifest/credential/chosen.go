package credential

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// A password that a person chose may read as any word, so only its place gives it away. This file knows those
// places. None of them makes a clear case.

// accounts are the names of users that come with a system. Those of services are also the names of images.
const (
	accounts        = " root admin administrator sa sys system scott guest dba pi "
	serviceAccounts = " postgres neo4j elastic ubuntu "
)

// commandWords are programs, subcommands and answers that stand where a password might.
const commandWords = " true false none auto serve server start list stop status docker podman node deno python" +
	" python3 java dotnet sudo npx uvx "

// chosen records a value that stands where a password would, unless it plainly is something else.
// It reports whether it did.
func (f *finder) chosen(p piece) bool {
	s := p.text
	isOther := len(s) <= 3 || hasReference(s) || isPath(s) || isHostOrFile(s) || strings.Contains(s, "://") ||
		isPackage(s) || strings.HasPrefix(s, "-") && isPlainFlag(s) ||
		listed(commonWords, s) && !listed(serviceAccounts, s) || hasWord(commandWords, s)
	if f.level != Possible || isOther {
		return false
	}
	f.doubt("password", p)
	return true
}

// argument searches a word of a command line, in the light of the words before it.
func (f *finder) argument(name string, before spec.Preceding, p piece) {
	if f.level == Possible && !Named(name) && expectsPassword(before, p.text) && f.chosen(p) {
		return
	}
	f.value(name, p)
}

// expectsPassword reports whether the words of a command line lead up to a password.
func expectsPassword(before spec.Preceding, word string) bool {
	last, second, third := before[0], before[1], before[2]
	switch {
	case strings.HasPrefix(last, "-"):
		// Each of these is also a port's flag, or a package's.
		followsUser := second == "sshpass" || hasWord(" -u -U -D -h ", third) || namesUser(third)
		isPasswordFlag := hasWord(" -p -P -a -w -W ", last) && (followsUser || isAddress(second))
		return isPasswordFlag && !isNumeric(word)
	case slices.Contains(before[:], "ssh") || hasWord(commandWords, last):
		// A program's name comes next, or its first argument.
		return false
	case strings.HasPrefix(second, "-") && !takesNoValue(second) && !strings.Contains(second, "="):
		// The last word is that flag's value.
		return namesUser(second) && isUserName(last)
	case isAccount(last) || hasWord(serviceAccounts, last) && isAddress(second):
		return true
	case last == "password":
		// Bitwarden has get password ITEM.
		return second != "get"
	}
	return isUserName(last) && (isAddress(second) || isPort(second) && isAddress(third))
}

func isPort(s string) bool { return s != "" && len(s) <= 5 && only(s, digits) }

func isAccount(s string) bool {
	name, domain, hasAt := strings.Cut(s, "@")
	isEmail := hasAt && isUserName(name) && strings.Contains(domain, ".") && isRemoteAddress(domain)
	return isEmail || hasWord(accounts, strings.ToLower(s))
}

func isUserName(s string) bool {
	return s != "" && classOf(s[0]) != symbol && classOf(s[0]) != digit && (piece{text: s}).leadingName() == s
}

// isAddress reports whether a word names a machine, and no file.
func isAddress(s string) bool {
	isFile := hasWord(fileEndings, s[strings.LastIndexByte(s, '.')+1:])
	return strings.Contains(s, "://") || !isFile && !strings.ContainsAny(s, `/\@`) && isRemoteAddress(s)
}

// labelsCredential reports whether a word of a path, or before a colon, says that the next one is a credential.
func labelsCredential(word string) bool {
	return hasWord(" password passwd pass pwd token key apikey secret ", strings.ToLower(word))
}

// namesUser reports whether a variable, header or flag is for a user's name, to which people add the password.
func namesUser(name string) bool {
	words := wordsOf(name)
	return len(words) > 0 && listed(" user username login account basic userpass ", words[len(words)-1])
}

// mayNamePassword reports whether a name is a password's for some programs, and something else for others.
func mayNamePassword(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 || strings.EqualFold(name, "-p") || meaningOf(words[0])&switchWord != 0 {
		return false
	}
	last := words[len(words)-1]
	isRunTogether := strings.HasSuffix(last, "pw") ||
		strings.HasSuffix(last, "pass") && !listed(" bypass compass ", last)
	return isRunTogether || hasWord(" p code community seed otp totp passe unlock master ", last)
}

// chosenLogin takes a whole value that is a login, although it also reads as a name with a tag or a path.
func (f *finder) chosenLogin(name string, p piece) bool {
	isOneWord := !hasReference(p.text) && !strings.ContainsAny(p.text, spaces)
	// Scopes read as admin:org.
	if !isOneWord || isPath(p.text) || strings.Contains(strings.ToLower(name), "scope") || !isLogin(name, p) {
		return false
	}
	f.doubt(name, p)
	return true
}

// isLogin knows USER:PASSWORD, USER/PASSWORD, either before @ and a machine's short name, and HOST:PORT:USER:PASSWORD.
func isLogin(name string, p piece) bool {
	user, rest := p.until(":/")
	fields := strings.SplitN(p.text, ":", 4)
	switch {
	case len(rest.text) < 2:
		return false
	case len(fields) == 4 && isPort(fields[1]):
		// A tunnel has a second machine there.
		return !isNumeric(fields[2]) && !isAddress(fields[2])
	case isAccount(user.text), rest.startsWithAny(":") && (namesUser(name) || labelsCredential(user.text)):
		return true
	}
	at := strings.LastIndexByte(rest.text, '@')
	isSource := isPackage(p.text) || hasWord(" npm jsr github gitlab docker mailto ", user.text)
	return at > 1 && isUserName(user.text) && !isSource && !isRevision(rest.text[at+1:]) &&
		!strings.Contains(rest.text[1:at], "/")
}

// isRevision reports whether what follows an @ is a version, a branch or a commit.
func isRevision(s string) bool {
	isNumbered := piece{text: s}.trimLeft("v^~").startsWithAny(digits)
	return isNumbered || len(s) >= 7 && only(s, hexDigits) || strings.HasPrefix(s, "sha256:") ||
		hasWord(" latest next beta alpha canary stable main master dev develop HEAD ", s)
}
