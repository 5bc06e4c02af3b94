package clients

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest/reference"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Facts that several clients have in common.

// loaderVariables can make a process load other code, so several clients refuse to set them.
var loaderVariables = []string{
	"NODE_OPTIONS", "NODE_PATH", "PYTHONPATH", "PYTHONSTARTUP", "RUBYLIB", "RUBYOPT", "PERL5*", "LD_*", "DYLD_*",
	"CLASSPATH", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "DOTNET_STARTUP_HOOKS", "CORECLR_*", "BASH_ENV", "ENV",
}

// strayDialect reads the entries that other tools left under a key that the client ignores.
func strayDialect() *adapters.Dialect {
	return &adapters.Dialect{
		Kinds: slices.Concat(
			typed("type", "stdio", "http", "sse"),
			typed("type", "local", "streamable-http", ""),
			typed("type", "", "remote", ""),
		),
		Bare:       spec.HTTP,
		Keys:       adapters.Keys{Cwd: "cwd"},
		Expansion:  adapters.Expansion{Syntaxes: syntaxes{reference.Braced, reference.Prefixed, reference.Curly}},
		Switch:     enabledKey,
		Validation: adapters.Validation{LooseText: true},
	}
}

func flockOn(name string) func(path string) adapters.Lock {
	return func(path string) adapters.Lock {
		return adapters.Lock{Kind: adapters.Flock, Path: filepath.Join(filepath.Dir(path), name)}
	}
}

func reserved(names ...string) func(string) string {
	return func(name string) string {
		if slices.Contains(names, name) {
			return "keeps that name for itself"
		}
		return ""
	}
}

func wordsOnly(name string) string {
	if !madeOf(name, "_-") {
		return "allows only letters, digits, _ and -"
	}
	return ""
}

// madeOf reports whether a name has only ASCII letters, digits and the given punctuation.
func madeOf(name, punctuation string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return name != "" && strings.Trim(name, alphanumeric+punctuation) == ""
}

// needsHTTPS is for clients that speak plain HTTP only to this machine.
func needsHTTPS(s spec.Server) string {
	rest, plain := strings.CutPrefix(strings.ToLower(s.URL.String()), "http://")
	host := rest[:strings.IndexAny(rest+"/", ":/?#")]
	if plain && host != "localhost" && host != "127.0.0.1" {
		return "takes only https, except for localhost"
	}
	return ""
}

// hasNoConnection recognises an entry that only changes the settings of a server from elsewhere, if anything.
func hasNoConnection(entry tree.Value) bool {
	return !entry.Get("command").Exists() && !entry.Get("url").Exists()
}
