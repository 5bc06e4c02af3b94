package packages

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

type npm struct{ runner *runner }

// npmFlags overrule the settings with which a person's .npmrc would give another tree, or none. Left to itself, npm
// also tries a registry that is down for over a minute.
var npmFlags = []string{
	"--json", "--no-audit", "--no-fund", "--no-update-notifier", "--global=false", "--dry-run=false",
	"--package-lock=true", "--lockfile-version=3", "--install-strategy=hoisted", "--bin-links=true",
	"--include=optional", "--include=peer", "--fetch-retry-mintimeout=250", "--fetch-retry-maxtimeout=1000",
}

func (n npm) run(ctx context.Context, args ...string) ([]byte, error) {
	output, err := n.runner.run(ctx, "npm", slices.Concat(args, npmFlags, n.runner.job.Line.Options, n.runner.flags)...)
	if failure, ok := errors.AsType[toolFailure](err); ok {
		return nil, explainNPM(failure)
	}
	return output, err
}

// explainNPM prefers npm's own summary to its log.
func explainNPM(failure toolFailure) error {
	var report struct {
		Error struct{ Code, Summary, Detail string }
	}
	if json.Unmarshal([]byte(failure.stdout), &report) != nil || report.Error.Summary == "" {
		return failure
	}
	summary := toolFailure{stderr: "npm: " + report.Error.Summary}
	switch report.Error.Code {
	case "EINTEGRITY":
		return alteredBytes(summary)
	case "EBADPLATFORM":
		return fmt.Errorf("%w: %w", errOtherPlatform, summary)
	case "ETARGET", "ENOVERSIONS":
		return tooYoung(summary)
	case "E401", "E403", "ENEEDAUTH":
		return withHint(summary, "sign in to the registry with `npm login`")
	}
	if strings.HasPrefix(report.Error.Summary, "command failed") {
		summary.stderr += ": " + report.Error.Detail
		return withHint(summary, "install what the script needs, or try install_scripts = false on the server")
	}
	return summary
}

func alteredBytes(err error) error {
	return withHint(err, "the registry's bytes are not those that were locked: find out why before you upgrade")
}

// setUp gives the runner's directory its files and, until cleanUp is called, a copy of the project's .npmrc.
func (n npm) setUp(files map[string][]byte) (cleanUp func(), err error) {
	copied := filepath.Join(n.runner.dir, ".npmrc")
	cleanUp = func() { _ = os.Remove(copied) }
	if err := writeFiles(n.runner.dir, files); err != nil {
		return cleanUp, err
	}
	original := n.runner.job.npmrc()
	if original == "" {
		return cleanUp, nil
	}
	// Going on without it could send a private name to a public registry.
	settings, err := os.ReadFile(original)
	if err != nil {
		return cleanUp, err
	}
	return cleanUp, os.WriteFile(copied, settings, 0o600)
}

// npmSettings are those of the person's that resolving has to respect.
type npmSettings struct {
	Before time.Time `json:"before"`
	// MinReleaseAge is a number of days. An npm that does not know the setting gives it as a string.
	MinReleaseAge json.RawMessage `json:"min-release-age"`
	// Prefix holds the packages that are installed globally.
	Prefix string `json:"prefix"`
}

func (n npm) resolve(ctx context.Context, rules Rules) (Resolved, error) {
	cleanUp, err := n.setUp(map[string][]byte{lockfile.PackageFile: []byte(lockfile.EmptyPackage)})
	defer cleanUp()
	if err != nil {
		return Resolved{}, err
	}
	// When a registry is down npm answers from its cache without a word, so it gets an empty one.
	n.runner.useOwnCache()
	n.runner.flags = append(n.runner.flags, "--offline=false")
	settings, err := n.settings(ctx)
	if err != nil {
		return Resolved{}, err
	}
	if n.isLinkedGlobally(settings.Prefix) {
		return Resolved{}, LeftAlone{Reason: "npx would run a command that is linked on this machine"}
	}
	named, undated, err := n.dates(ctx, rules)
	if err != nil {
		return Resolved{}, err
	}
	args := []string{
		"install", "--package-lock-only", "--ignore-scripts", "--save", "--save-prod", "--save-exact",
		"--omit-lockfile-registry-resolved", ageFlag(cutOff(rules, named), settings),
	}
	for _, p := range n.runner.job.Line.Packages {
		args = append(args, p.Requirement())
	}
	_, err = n.run(ctx, args...)
	if errors.Is(err, errOtherPlatform) {
		_, err = n.run(ctx, append(args, "--force")...)
	}
	if err != nil {
		return Resolved{}, err
	}
	tree, err := n.readTree()
	return Resolved{Tree: tree, Undated: undated}, err
}

func (n npm) settings(ctx context.Context) (npmSettings, error) {
	var settings npmSettings
	output, err := n.run(ctx, "config", "list")
	if err != nil {
		return settings, err
	}
	if err := json.Unmarshal(output, &settings); err != nil {
		return settings, fmt.Errorf("npm's settings cannot be read: %w", err)
	}
	return settings, nil
}

// isLinkedGlobally reports whether npx would find the line's name after npm link, and so ask no registry.
func (n npm) isLinkedGlobally(prefix string) bool {
	line := n.runner.job.Line
	p := line.Packages[0]
	if line.Tool != launcher.Npx && line.Tool != launcher.NpmExec || p.Written() != p.Name {
		return false
	}
	for _, global := range []string{filepath.Join(prefix, "lib"), prefix} {
		info, err := os.Lstat(filepath.Join(global, nodeModules, p.Name))
		if err == nil {
			return !info.IsDir()
		}
	}
	target, err := os.Readlink(filepath.Join(prefix, "bin", p.Name))
	return err == nil && strings.Contains(target, nodeModules)
}

// dates returns when the versions that the line names were released, and the packages that have no dates.
// Without dates npm would take the newest release, and say nothing.
func (n npm) dates(ctx context.Context, rules Rules) (named []time.Time, undated []string, err error) {
	for _, p := range n.runner.job.Line.Packages {
		if p.Git != "" || rules.MinReleaseAge == 0 {
			continue
		}
		// With one field npm would print its value alone.
		output, err := n.run(ctx, "view", p.Name, "name", "dist-tags", "time")
		if err != nil {
			return nil, nil, err
		}
		var view struct{ Time map[string]json.RawMessage }
		_ = json.Unmarshal(output, &view) // Any other answer holds no dates.
		delete(view.Time, "created")
		delete(view.Time, "modified")
		var released time.Time
		if len(view.Time) == 0 {
			undated = append(undated, p.Name)
		} else if json.Unmarshal(view.Time[p.Exact()], &released) == nil {
			named = append(named, released)
		}
	}
	return named, undated, nil
}

// ageFlag holds npm to the cut-off, or to the person's own if that is earlier. Some versions of npm refuse --before
// beside a setting of min-release-age.
func ageFlag(cutOff time.Time, settings npmSettings) string {
	if own, err := strconv.ParseFloat(string(settings.MinReleaseAge), 64); err == nil {
		days := time.Since(cutOff).Hours() / 24
		return fmt.Sprintf("--min-release-age=%f", max(days, own))
	}
	if !settings.Before.IsZero() && settings.Before.Before(cutOff) {
		cutOff = settings.Before
	}
	return "--before=" + cutOff.Format(time.RFC3339)
}

func (n npm) readTree() (*lockfile.Tree, error) {
	files := map[string][]byte{}
	for _, name := range []string{lockfile.PackageFile, lockfile.PackageLockFile} {
		data, err := os.ReadFile(filepath.Join(n.runner.dir, name))
		if err != nil {
			return nil, err
		}
		files[name] = lockfile.Normalize(data)
	}
	tree, err := lockfile.NewTree(n.runner.job.Request(), lockfile.Resolution{Files: files})
	if err != nil {
		return nil, withHint(err, "use npm 9 or later, or set lock = false on the server")
	}
	modules, err := tree.Modules()
	if err != nil {
		return nil, err
	}
	var roots []lockfile.Declaration
	for _, root := range tree.Roots {
		roots = append(roots, modules[path.Join(nodeModules, root.Name)].Declaration)
	}
	_, _, err = npmCommand(n.runner.job.Line, roots)
	return tree, err
}

// install checks the packages before any of their scripts runs.
func (n npm) install(ctx context.Context, tree *lockfile.Tree, scripts bool) error {
	cleanUp, err := n.setUp(tree.Resolution.Files)
	defer cleanUp()
	if err != nil {
		return err
	}
	if _, err := n.run(ctx, "ci", "--ignore-scripts"); err != nil {
		return err
	}
	if err := checkModules(n.runner.dir, tree); err != nil {
		return err
	}
	if scripts {
		_, err = n.run(ctx, "rebuild", "--ignore-scripts=false")
	}
	return err
}
