package market

import (
	"regexp"
	"slices"
	"strings"
)

// launcher is the program that fetches and runs the packages of one registry type.
//
// A listing may pass it only the flags named here. Any other could choose a different package, index or program, or
// swallow the package's name so that a later word is run instead.
type launcher struct {
	command string
	// before and after surround the listing's runtime arguments and the package; separator precedes the server's own.
	before, after []string
	separator     string
	// name matches a package's name, and no path, URL or flag.
	name func() *regexp.Regexp
	// switches take no value and valued take one. Both are lists of words.
	switches, valued string
	// settings are the prefixes of the environment variables that configure it.
	settings string
}

var launchers = map[string]*launcher{
	"npm": {
		command: "npx", before: []string{"-y"},
		name:     pattern(`^(@\w[\w.-]*/)?\w[\w.-]*$`),
		switches: "-q --quiet --silent --prefer-online --prefer-offline --ignore-scripts",
		valued:   "--loglevel",
		settings: "NPM_CONFIG_ NODE_OPTIONS NODE_PATH NODE_TLS_ NODE_EXTRA_",
	},
	"pypi": {
		command:  "uvx",
		name:     pattern(`^\w[\w.-]*(\[[\w,.-]+\])?$`),
		switches: "-q --quiet --isolated --refresh --no-cache --no-progress --native-tls",
		valued:   "-p --python --prerelease",
		settings: "UV_ PIP_ PYTHONPATH PYTHONHOME PYTHONSTARTUP",
	},
	"oci": {
		command: "docker", before: []string{"run", "-i", "--rm"},
		name:     pattern(`^\w[\w.:/-]*(@\w+:[0-9a-fA-F]+)?$`),
		switches: "--init --read-only -q --quiet",
		valued: "-e --env --env-file -v --volume --mount --tmpfs -p --publish --network --net --add-host --dns --hostname " +
			"-w --workdir -u --user --name -l --label --platform --pull --memory --cpus --gpus --shm-size --cap-drop",
		settings: "DOCKER_",
	},
	"nuget": {
		command: "dnx", after: []string{"--yes"}, separator: "--",
		name:     pattern(`^\w[\w.-]*$`),
		switches: "--prerelease --allow-roll-forward",
		valued:   "--verbosity",
		settings: "NUGET_ RESTORE DOTNET_STARTUP_HOOKS DOTNET_ROOT DOTNET_ADDITIONAL_DEPS CORECLR_",
	},
}

var (
	versionText = pattern(`^\w[\w.+!-]*$`)
	// npx and uvx take such a name or version for a file.
	archive = pattern(`(?i)\.(tgz|tar|tar\.\w+|whl|zip)$`)
)

func listed(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

func (l *launcher) isDocker() bool { return l.command == "docker" }

// steeredBy reports whether an environment variable decides what the launcher fetches or runs.
func (l *launcher) steeredBy(variable string) bool {
	variable = strings.ToUpper(variable)
	return listed("PATH PATHEXT HOME USERPROFILE APPDATA SHELL COMSPEC BASH_ENV HTTP_PROXY HTTPS_PROXY ALL_PROXY", variable) ||
		slices.ContainsFunc(strings.Fields(l.settings+" LD_PRELOAD LD_LIBRARY_ LD_AUDIT DYLD_ XDG_ SSL_CERT_"), func(prefix string) bool {
			return strings.HasPrefix(variable, prefix)
		})
}

// pin returns the word that names the package at its version, and whether it is nothing more than that.
func (l *launcher) pin(identifier, version string) (word string, ok bool) {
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
func (l *launcher) split(word string) (name, version string) {
	name = word
	if at := strings.LastIndex(name, "@"); at > 0 {
		name, version = name[:at], name[at+1:]
	}
	switch l.command {
	case "docker":
		if colon := strings.LastIndex(name, ":"); colon > strings.LastIndex(name, "/") {
			name, version = name[:colon], word[colon+1:]
		}
		name = strings.TrimPrefix(strings.TrimPrefix(name, "docker.io/"), "library/")
	case "uvx":
		if before, after, ok := strings.Cut(name, "=="); ok {
			name, version = before, after
		}
		name, _, _ = strings.Cut(name, "[")
		name = strings.NewReplacer("_", "-", ".", "-").Replace(name)
	}
	return strings.ToLower(name), version
}

func (l *launcher) samePackage(a, b string) bool {
	a, _ = l.split(a)
	b, _ = l.split(b)
	return a == b
}
