package manifest

import (
	"bytes"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// Past these limits a manifest is refused before it is parsed.
const (
	MaxSize    = 16 << 20
	maxDepth   = 200
	MaxServers = 10_000
)

// TooManyServers is the refusal of more than MaxServers.
func TooManyServers() diag.Diagnostic {
	return diag.Errorf(diag.ManifestInvalid, "there are more servers than the limit of 10,000").Next("remove some servers")
}

// checkLimits makes one cheap pass, since HCL's parser recurses and holds every token in memory.
// It returns the offset at which a limit is passed, or -1.
func checkLimits(text []byte) (diag.Diagnostic, int) {
	var open []byte // the brackets and quotes that are open
	servers, prefixes := 0, 0
	for i := 0; i < len(text); i++ {
		c, rest := text[i], text[i:]
		if len(open) > 0 && open[len(open)-1] == '"' {
			switch {
			case c == '\\':
				i++
			case c == '"' || c == '\n':
				open = open[:len(open)-1]
			case (c == '$' || c == '%') && len(rest) > 2 && rest[1] == c && rest[2] == '{':
				i += 2
			case (c == '$' || c == '%') && len(rest) > 1 && rest[1] == '{':
				open, i = append(open, '{'), i+1
			}
			continue
		}
		switch c {
		case '"', '(', '[', '{':
			open = append(open, c)
		case ')', ']', '}':
			open = open[:max(0, len(open)-1)]
		case '!', '-', '?':
			prefixes++
		case '\n', ',':
			prefixes = 0
		case '#', '/':
			i += commentLength(rest)
		case 's':
			if len(open) == 0 && bytes.HasPrefix(rest, []byte("server")) {
				servers++
			}
		}
		switch {
		case len(open) > maxDepth || prefixes > 10*maxDepth:
			return diag.Errorf(diag.ManifestInvalid, "the nesting is deeper than the limit of 200").Next("look for a bracket that is not closed"), i
		case servers > MaxServers:
			return TooManyServers(), i
		}
	}
	return diag.Diagnostic{}, -1
}

// commentLength returns how many bytes after the first belong to a comment that starts text.
func commentLength(text []byte) int {
	end := "\n"
	if bytes.HasPrefix(text, []byte("/*")) {
		end = "*/"
	} else if text[0] == '/' && !bytes.HasPrefix(text, []byte("//")) {
		return 0
	}
	comment, _, _ := bytes.Cut(text[1:], []byte(end))
	return min(len(comment)+len(end)-1, len(text)-1)
}
