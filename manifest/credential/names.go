package credential

import (
	"slices"
	"strings"
)

// Named reports whether a variable, header, key or flag is named as one that holds a credential.
func Named(name string) bool {
	var buf [8]string
	secret, previous := false, ""
	for _, word := range words(buf[:0], name) {
		switch {
		case switchWord(word) && !secret:
			return false
		case secretWord(word, previous):
			secret = true
		case describingWord(word):
			secret = false
		}
		previous = word
	}
	return secret
}

// namesPublicValue reports whether a random-looking value under this name is an identifier or a digest.
func namesPublicValue(name string) bool {
	var buf [8]string
	all := words(buf[:0], name)
	if len(all) == 0 || slices.Contains(all, "session") {
		return false
	}
	switch strings.TrimSuffix(all[len(all)-1], "s") {
	case "id", "sha", "sha1", "sha256", "sha512", "commit", "rev", "revision", "ref", "digest", "checksum", "fingerprint",
		"version", "model", "tool", "tenant", "project", "account", "org", "organization", "workspace", "bucket", "name":
		return true
	}
	return false
}

func namesPassword(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "pass") || strings.Contains(name, "pwd")
}

// namesLogin reports whether a flag takes user:password, as curl's do.
func namesLogin(flag string) bool {
	return flag == "-u" || flag == "--user" || flag == "--proxy-user" || flag == "--login"
}

// namesQuantity reports whether a number under a credential's name counts something: TOKENS, TOKEN_REFRESH.
func namesQuantity(name string) bool {
	all := words(nil, name)
	return len(all) == 0 || strings.HasSuffix(all[len(all)-1], "s") || !secretWord(all[len(all)-1], "")
}

// words appends the lower-case words of snake_case, kebab-case or camelCase. Anything else has none.
func words(out []string, name string) []string {
	if len(name) > 100 {
		return nil
	}
	start, lowered := 0, strings.ToLower(name)
	for i := range len(name) {
		if !isWord(name[i]) {
			return nil
		}
	}
	for i := 0; i <= len(name); i++ {
		separator := i == len(name) || classOf(name[i]) == other
		if !separator && (i == 0 || classOf(name[i]) != upper || classOf(name[i-1]) != lower) {
			continue
		}
		if i > start {
			out = append(out, lowered[start:i])
		}
		if start = i; separator {
			start++
		}
	}
	return out
}

func secretWord(word, previous string) bool {
	switch word = strings.TrimRight(word, "0123456789"); word {
	case "key", "keys":
		switch previous {
		case "project", "space", "issue", "sort", "primary", "foreign", "partition", "cache", "record", "env", "public", "host":
			return false
		}
		return true
	case "phrase":
		return previous == "seed" || previous == "recovery"
	case "mnemonic", "dbpass", "pass", "pw", "pat", "auth", "authorization", "bearer", "jwt", "cookie", "cookies", "sig", "signature",
		"credential", "credentials", "creds", "tokens", "secrets":
		return true
	}
	if owner, ok := strings.CutSuffix(word, "pat"); ok {
		return slices.Contains([]string{"github", "gh", "gitlab", "azure", "devops", "ado", "airtable"}, owner)
	}
	// OPENAIKEY, but neither HOTKEY nor VALKEY.
	if owner, ok := strings.CutSuffix(word, "key"); ok && len(owner) > 4 {
		return secretWord("key", owner)
	}
	for _, end := range [...]string{"token", "secret", "password", "passwd", "pwd", "passphrase", "passcode", "apikey", "authkey", "appkey"} {
		if strings.HasSuffix(word, end) {
			return true
		}
	}
	return false
}

// switchWord starts the name of a setting about credentials: MAX_TOKENS, --no-auth.
func switchWord(word string) bool {
	switch word {
	case "max", "min", "num", "no", "enable", "disable", "skip", "require", "show", "hide":
		return true
	}
	return false
}

// describingWord ends the name of something that belongs to a credential: TOKEN_FILE, AUTH_MODE.
func describingWord(word string) bool {
	switch word {
	case "file", "files", "filename", "path", "dir", "directory", "folder", "url", "uri", "endpoint", "host", "port", "domain",
		"mode", "type", "method", "scheme", "provider", "backend", "store", "storage", "source", "strategy", "flow", "format",
		"env", "var", "vars", "variable", "name", "id", "arn", "prefix", "user", "username", "email", "scope", "scopes",
		"limit", "count", "budget", "length", "size", "ttl", "timeout", "expiry", "expires", "lifetime", "interval",
		"enabled", "disabled", "required", "command", "cmd", "helper", "stdin", "issuer", "audience", "region", "algorithm", "version":
		return true
	}
	return false
}
