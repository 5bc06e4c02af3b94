package locking

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// fingerprintPrefix starts a value that stands for a part of a tool's definition.
const fingerprintPrefix = "fingerprint:"

// hasAccount reports whether a server is given anything that could be a credential.
func hasAccount(job packages.Job, m *manifest.Manifest) bool {
	mayBeSecret := func(part spec.Part) bool { return part.Raw || part.Ref != nil && part.Ref.Kind != spec.Directory }
	given := spec.Server{Args: job.Line.Args, Env: job.Server.Env}
	if job.Line.Kind == launcher.Image {
		// The engine's own flags pass variables and files to the container.
		given.Args = job.Server.Args
	}
	for site, text := range given.Texts() {
		written := text.String()
		isPrivate := credential.Redact(written, m.Private) != written
		isCredential := len(credential.Find(site, text, credential.Possible)) > 0
		if isPrivate || isCredential || slices.ContainsFunc(text, mayBeSecret) || written == "--env-file" {
			return true
		}
	}
	return false
}

// fingerprinted returns tools in a form that shows a change, and nothing of the account that they were listed for.
func fingerprinted(tools []lockfile.Tool) []lockfile.Tool {
	hidden := replaceParts(tools, func(value any) any { return fingerprint(value) })
	slices.SortStableFunc(hidden, compareNames)
	return hidden
}

func isFingerprinted(tools []lockfile.Tool) bool {
	return len(tools) > 0 && strings.HasPrefix(tools[0].Name(), fingerprintPrefix)
}

// unfingerprinted replaces the fingerprints in recorded tools with what they stand for, wherever the current tools have
// it.
func unfingerprinted(recorded, current []lockfile.Tool) []lockfile.Tool {
	known := map[string]any{}
	for _, tool := range current {
		for _, value := range tool {
			known[fingerprint(value)] = value
		}
	}
	return replaceParts(recorded, func(value any) any {
		text, _ := value.(string)
		if original, ok := known[text]; ok {
			return original
		}
		return value
	})
}

func fingerprint(value any) string {
	text, _ := json.Marshal(value) // It was read from JSON.
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%s%x", fingerprintPrefix, sum[:16])
}

func replaceParts(tools []lockfile.Tool, replace func(any) any) []lockfile.Tool {
	replaced := make([]lockfile.Tool, len(tools))
	for i, tool := range tools {
		replaced[i] = lockfile.Tool{}
		for part, value := range tool {
			replaced[i][part] = replace(value)
		}
	}
	return replaced
}

// isPersonal reports whether tools hold a secret, a path of this machine, its name or its user's.
func isPersonal(tools []lockfile.Tool, conn launch.Connection, m *manifest.Manifest, machine host.Machine) bool {
	var all strings.Builder
	for _, tool := range tools {
		writeStrings(&all, map[string]any(tool))
	}
	text := all.String()
	if credential.Redact(conn.Redact(text), m.Private) != text {
		return true
	}
	cwd, _ := filepath.Abs(conn.Dir)
	for _, dir := range []string{machine.Home, m.Dir, cwd} {
		if dir != filepath.Dir(dir) && (hasWord(text, dir) || hasWord(text, filepath.ToSlash(dir))) {
			return true
		}
	}
	return slices.ContainsFunc(ownNames(), func(name string) bool { return hasWord(text, name) })
}

// ownNames are those of the machine and its user, unless they are anyone's.
func ownNames() []string {
	const shortest = 4
	common := strings.Fields("localhost root user admin node test ubuntu runner guest docker code")
	hostname, _ := os.Hostname()
	hostname, _, _ = strings.Cut(hostname, ".")
	names := []string{hostname}
	if me, err := user.Current(); err == nil {
		names = append(names, filepath.Base(me.Username))
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return len(name) < shortest || slices.Contains(common, strings.ToLower(name))
	})
}

func hasWord(text, word string) bool {
	return regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(word) + `($|\W)`).MatchString(text)
}

// writeStrings writes the keys and strings of a JSON value, one to a line.
func writeStrings(to *strings.Builder, value any) {
	switch value := value.(type) {
	case string:
		fmt.Fprintln(to, value)
	case []any:
		for _, item := range value {
			writeStrings(to, item)
		}
	case map[string]any:
		for key, item := range value {
			fmt.Fprintln(to, key)
			writeStrings(to, item)
		}
	}
}
