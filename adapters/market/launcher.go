package market

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/pattern"
)

// launcherRules says how to call the launcher that fetches and runs the packages of one registry type.
//
// A listing may pass it only the flags named here. Any other could choose a different package, index or program, or
// swallow the package's name so that a later word is run instead.
type launcherRules struct {
	command string
	// kind is empty for a launcher whose command lines mcpsw cannot read.
	kind launcher.Kind
	// before and after surround the listing's runtime arguments and the package; separator precedes the server's own.
	before, after []string
	separator     string
	// name matches a package's name, and no path, URL or flag.
	name func() *regexp.Regexp
	// switches take no value and valued take one. Both are lists of words.
	switches, valued string
	// settings are the prefixes of the environment variables that configure it, beyond those that its kind knows.
	settings string
}

var launchers = map[string]*launcherRules{
	"npm": {
		command: "npx", kind: launcher.NPM, before: []string{"-y"},
		name:     pattern.Lazy(`^(@\w[\w.-]*/)?\w[\w.-]*$`),
		switches: "-q --quiet --silent --prefer-online --prefer-offline --ignore-scripts",
		valued:   "--loglevel",
	},
	"pypi": {
		command: "uvx", kind: launcher.PyPI,
		name:     pattern.Lazy(`^\w[\w.-]*(\[[\w,.-]+\])?$`),
		switches: "-q --quiet --isolated --refresh --no-cache --no-progress --native-tls",
		valued:   "-p --python --prerelease",
	},
	"oci": {
		command: "docker", kind: launcher.Image, before: []string{"run", "-i", "--rm"},
		name:     pattern.Lazy(`^\w[\w.:/-]*(@\w+:[0-9a-fA-F]+)?$`),
		switches: "--init --read-only -q --quiet",
		valued: "-e --env --env-file -v --volume --mount --tmpfs -p --publish --network --net --add-host --dns " +
			"--hostname -w --workdir -u --user --name -l --label " +
			"--platform --pull --memory --cpus --gpus --shm-size --cap-drop",
	},
	"nuget": {
		command: "dnx", after: []string{"--yes"}, separator: "--",
		name:     pattern.Lazy(`^\w[\w.-]*$`),
		switches: "--prerelease --allow-roll-forward",
		valued:   "--verbosity",
		settings: "NUGET_ RESTORE DOTNET_STARTUP_HOOKS DOTNET_ROOT DOTNET_ADDITIONAL_DEPS CORECLR_",
	},
}

var (
	versionText = pattern.Lazy(`^\w[\w.+!-]*$`)
	// npx and uvx take such a name or version for a file.
	archive = pattern.Lazy(`(?i)\.(tgz|tar|tar\.\w+|whl|zip)$`)
)

func listed(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

func (l *launcherRules) isDocker() bool { return l.kind == launcher.Image }

// steeredBy reports whether an environment variable decides what the launcher fetches or runs.
func (l *launcherRules) steeredBy(variable string) bool {
	isSetting := func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(variable), prefix) }
	return l.kind.SteeredBy(variable) || slices.ContainsFunc(strings.Fields(l.settings), isSetting)
}

// pin returns the word that names the package at its version, and whether it is nothing more than that.
func (l *launcherRules) pin(identifier, version string) (word string, ok bool) {
	if !l.name().MatchString(identifier) || archive().MatchString(identifier) && !l.isDocker() {
		return identifier, false
	}
	if _, has := l.split(identifier); has != "" || version == "" {
		return identifier, true
	}
	joint := "@"
	if l.isDocker() {
		joint = ":"
	}
	return identifier + joint + version, versionText().MatchString(version) && !archive().MatchString(version)
}

// split returns the package that a word names, spelled for comparing, and its version, tag or digest.
func (l *launcherRules) split(word string) (name, version string) {
	if p, err := launcher.Parse(l.kind, word); err == nil && p.Git == "" {
		return strings.ToLower(p.Name), p.Selector
	}
	if at := strings.LastIndex(word, "@"); at > 0 {
		return strings.ToLower(word[:at]), word[at+1:]
	}
	return strings.ToLower(word), ""
}

func (l *launcherRules) samePackage(a, b string) bool {
	a, _ = l.split(a)
	b, _ = l.split(b)
	return a == b
}
