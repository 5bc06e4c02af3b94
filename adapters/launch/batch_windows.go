package launch

import (
	"errors"
	"strings"
)

// batchCommandLine is the command line on which cmd.exe runs a batch file whose %* passes the arguments on intact.
func batchCommandLine(script string, args []string) (string, error) {
	words := []string{`"` + hidePercent(script) + `"`}
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return "", errors.New("a batch file cannot take an argument with a line break")
		}
		words = append(words, batchWord(arg))
	}
	return `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}

// batchWord quotes an argument. A quote in it is doubled, since cmd.exe knows no \" and would read the rest as commands.
func batchWord(arg string) string {
	needsQuotes := func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && !strings.ContainsRune(`-_./:@\`, r)
	}
	if arg != "" && !strings.ContainsFunc(arg, needsQuotes) {
		return arg
	}
	stretches := strings.Split(arg, `"`)
	for i, s := range stretches {
		// Backslashes before a quote count double.
		stretches[i] += s[len(strings.TrimRight(s, `\`)):]
	}
	return `"` + hidePercent(strings.Join(stretches, `""`)) + `"`
}

// hidePercent keeps %NAME% from being expanded. A command line has no escape for it, but an empty
// substring of a variable after each percent sign uses up the signs that could pair.
func hidePercent(text string) string { return strings.ReplaceAll(text, "%", "%%cd:~,%") }
