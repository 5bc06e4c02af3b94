package credential

import "strings"

type class uint8

const (
	other class = iota
	lower
	upper
	digit
)

func classOf(c byte) class {
	switch {
	case 'a' <= c && c <= 'z':
		return lower
	case 'A' <= c && c <= 'Z':
		return upper
	case '0' <= c && c <= '9':
		return digit
	}
	return other
}

func isWord(c byte) bool { return classOf(c) != other || c == '_' || c == '-' || c == '.' }

const (
	digits    = "0123456789"
	smalls    = "abcdefghijklmnopqrstuvwxyz"
	hexDigits = digits + "abcdefABCDEF"
	base64    = digits + smalls + "ABCDEFGHIJKLMNOPQRSTUVWXYZ+/="
)

func only(s, set string) bool { return strings.Trim(s, set) == "" }

// issued reports whether a word starts as the tokens of a well-known service do.
func issued(word string) bool {
	if len(word) < 16 {
		return false
	}
	for _, prefix := range [...]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "xoxa-", "xoxc-", "xoxd-",
		"sk-ant-", "sk-proj-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "lin_api_", "ctx7sk-", "AIza", "ya29.", "GOCSPX-", "ATATT", "dop_v1_", "shpat_"} {
		if strings.HasPrefix(word, prefix) {
			return true
		}
	}
	// Packages and variables start like these too, but have neither digits nor mixed case.
	for _, prefix := range [...]string{"sk-", "xapp-", "AKIA", "ASIA", "hf_", "npm_", "pypi-", "ntn_", "secret_", "tvly-", "pplx-", "sbp_", "figd_", "gsk_", "xai-", "sntry", "SG."} {
		if rest, ok := strings.CutPrefix(word, prefix); ok {
			return !only(rest, smalls+"-_.") && !strings.HasPrefix(word, "ASIA_")
		}
	}
	return strings.HasPrefix(word, "eyJ") && strings.Count(word, ".") >= 2
}

// random reports whether a word changes between digits, small and capital letters more often than names do.
func random(word string, shortest int) bool {
	if len(word) < shortest {
		return false
	}
	changes, letters, numbers := 0, 0, 0
	previous := other
	for i := range len(word) {
		c := classOf(word[i])
		if c == digit {
			numbers++
		} else if c != other {
			letters++
		}
		if c != previous && c != other && previous != other && (previous != upper || c != lower) {
			changes++
		}
		previous = c
	}
	switch size := letters + numbers; {
	case size < shortest || letters == 0:
		return false
	case numbers == 0:
		return changes*3 >= size
	case size >= 32 && size == len(word):
		return changes*6 >= size || only(word, hexDigits)
	default:
		return changes*4 >= size
	}
}

func isUUID(word string) bool {
	return len(word) == 36 && word[8] == '-' && word[13] == '-' && word[23] == '-' && only(word, hexDigits+"-")
}

// isBlob reports whether all of s is random base64, which may hold slashes.
func isBlob(s string) bool {
	return only(s, base64) && strings.Count(s, "/")*10 < len(s) && random(s, 32)
}

func isPath(s string) bool {
	for _, prefix := range [...]string{"/", "~/", "./", "../", `~\`, `.\`, `\\`} {
		if strings.HasPrefix(s, prefix) {
			return !isBlob(s)
		}
	}
	return len(s) > 3 && s[1] == ':' && (s[2] == '\\' || s[2] == '/')
}

// isReference reports whether s starts with the name of a value in a client's, a shell's or the manifest's syntax.
func isReference(s string) bool {
	for _, prefix := range [...]string{"${", "$${", "$(", "{env:", "{file:", "{{", "@[env:", "@[secret:", "op://", Hidden} {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	name, dollar := strings.CutPrefix(s, "$")
	if !dollar && (len(s) < 3 || s[0] != '%' || s[len(s)-1] != '%') {
		return false
	}
	name, _, _ = strings.Cut(strings.Trim(name, "%"), " ")
	return name != "" && classOf(name[0]) != digit && only(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"+digits)
}

// harmless reports whether a value is plainly no credential, although its name suggests one.
func harmless(name, value string) bool {
	// A path at the root is a plain word, and a key may start with a slash too.
	atRoot := strings.LastIndexByte(value, '/') == 0
	if strings.TrimSpace(value) == "" || isReference(value) || isPath(value) && (!atRoot || only(value, smalls+"/._-")) {
		return true
	}
	// After `docker run -e PGPASSWORD` comes the image, but after --password the password.
	image := isImage(value) && !strings.HasPrefix(name, "-")
	if namesPassword(name) && len(value) > 1 && value != "true" && value != "false" && !strings.HasPrefix(value, "--") && value != "-e" && !image {
		return false
	}
	switch strings.ToLower(value) {
	case "true", "false", "yes", "no", "on", "off", "none", "null", "auto", "oauth", "oauth2", "bearer", "basic", "token", "required", "optional",
		"interactive", "browser", "pat", "apikey", "api-key", "api_key", "jwt", "env", "default":
		return true
	}
	isFlag := value[0] == '-' && (len(value) == 2 || value[min(1, len(value)-1)] == '-')
	isNumber := only(value, digits) && (len(value) < 4 || len(value) <= 6 && namesQuantity(name))
	return isFlag || isNumber || isImage(value)
}

// isOracleLogin reports whether s is what follows the slash in user/password@host:port, @//host or @(descriptor).
func isOracleLogin(s string) bool {
	at := strings.LastIndexByte(s, '@')
	if at < 1 || isReference(s) || strings.Contains(s[:at], "/") {
		return false
	}
	address, _, _ := strings.Cut(s[at+1:], "/")
	_, port, _ := strings.Cut(address, ":")
	port, _, _ = strings.Cut(port, ":")
	return strings.HasPrefix(s[at:], "@//") || strings.HasPrefix(s[at:], "@(") || port != "" && len(port) <= 5 && only(port, digits)
}

// isImage reports whether s is a container image, a package or a relative path: small letters around a slash.
func isImage(s string) bool {
	first, _, nested := strings.Cut(s, "/")
	return nested && only(first, smalls+".-@") && only(s, smalls+digits+"./:@_-") && !strings.Contains(s, "://") && !random(s, 20)
}
