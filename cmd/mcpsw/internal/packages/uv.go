package packages

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
)

type uv struct{ runner *runner }

const (
	venv       = "venv"
	pythonFlag = "--python="
)

// setUp also writes an empty uv.toml, at which uv ends its search for a project's settings: uvx reads none.
func (u uv) setUp(files map[string][]byte) error {
	return errors.Join(writeFiles(u.runner.dir, files), writeFiles(u.runner.dir, map[string][]byte{"uv.toml": nil}))
}

// run passes on the line's settings, but for its choice of Python.
func (u uv) run(ctx context.Context, args ...string) ([]byte, error) {
	flags := lists.Drop(u.runner.flags, isPythonFlag)
	output, err := u.runner.run(ctx, "uv", slices.Concat(args, flags, []string{"--color=never", "--no-progress"})...)
	if failure, ok := errors.AsType[toolFailure](err); ok {
		return nil, toolFailure{stderr: "uv: " + strings.Join(strings.Fields(failure.stderr), " ")}
	}
	return output, err
}

func isPythonFlag(flag string) bool { return strings.HasPrefix(flag, pythonFlag) }

// chosenPython is the interpreter that the line or the environment asks for, or "".
func (u uv) chosenPython() string {
	for _, flag := range slices.Concat(u.runner.job.Line.Options, u.runner.flags) {
		if isPythonFlag(flag) {
			return strings.TrimPrefix(flag, pythonFlag)
		}
	}
	return variableOf(u.runner.settings, "UV_PYTHON")
}

// makeVenv makes the environment with the chosen Python or else, unless oldest is empty, with one at least that new.
func (u uv) makeVenv(ctx context.Context, oldest string) error {
	args := []string{"venv", "--quiet", "--no-project", venv}
	if chosen := u.chosenPython(); chosen != "" {
		args = append(args, pythonFlag+chosen)
	} else if oldest != "" {
		args = append(args, pythonFlag+">="+oldest)
	}
	if err := os.RemoveAll(filepath.Join(u.runner.dir, venv)); err != nil {
		return err
	}
	_, err := u.run(ctx, args...)
	if _, ok := errors.AsType[toolFailure](err); ok {
		return withHint(err, "run `uv python install`, then %s", u.runner.job.installCommand())
	}
	return err
}

// findIn returns the first group of a pattern's first match, or "".
func findIn(text, pattern string) string {
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		return ""
	}
	return found[1]
}

func (u uv) resolve(ctx context.Context, rules Rules) (Resolved, error) {
	// An index may let its pages be cached, and a cached page hides both a new release and an index that is down.
	u.runner.useOwnCache()
	resolved, err := u.resolveFor(ctx, rules, "")
	if failure, ok := errors.AsType[toolFailure](err); ok && u.chosenPython() == "" {
		// uvx, too, takes a newer Python when the package needs one.
		if needed := findIn(failure.stderr, `does not satisfy Python>=(\d+\.\d+)`); needed != "" {
			return u.resolveFor(ctx, rules, needed)
		}
	}
	return resolved, err
}

// resolveFor resolves for every platform, and for the Python that is found and all later ones.
func (u uv) resolveFor(ctx context.Context, rules Rules, oldest string) (Resolved, error) {
	var requirements strings.Builder
	for _, p := range u.runner.job.Line.Packages {
		fmt.Fprintln(&requirements, p.Requirement())
	}
	if err := u.setUp(map[string][]byte{"requirements.in": []byte(requirements.String())}); err != nil {
		return Resolved{}, err
	}
	if err := u.makeVenv(ctx, oldest); err != nil {
		return Resolved{}, err
	}
	config := readText(filepath.Join(u.runner.dir, venv, "pyvenv.cfg"))
	resolution := lockfile.Resolution{Python: findIn(config, `version_info = (\d+\.\d+)`)}
	compile := slices.Concat(
		[]string{"pip", "compile", "requirements.in", "--universal", "--no-header", "--no-annotate"},
		[]string{pythonFlag + u.python(), "--python-version=" + resolution.Python},
		lists.Drop(u.runner.job.Line.Options, isPythonFlag),
	)
	if !rules.MayBuild {
		compile = append(compile, "--no-build")
	}
	releases, ageFlags, err := u.holdBack(ctx, rules, compile)
	if err != nil {
		return Resolved{}, err
	}
	text, err := u.run(ctx, slices.Concat(compile, ageFlags, []string{"--generate-hashes"})...)
	if err != nil {
		return Resolved{}, err
	}
	resolution.Files = map[string][]byte{lockfile.RequirementsFile: lockfile.Normalize(text)}
	var resolved Resolved
	for _, r := range releases {
		if len(r.Wheels) == 0 {
			resolution.Built = lists.AppendNew(resolution.Built, r.Name)
		}
		if rules.MinReleaseAge > 0 && r.isUndated() {
			resolved.Undated = append(resolved.Undated, r.Name)
		}
	}
	resolved.Tree, err = lockfile.NewTree(u.runner.job.Request(), resolution)
	if err == nil && !rules.MayBuild {
		err = u.checkNoNewerSource(ctx, resolved.Tree.Roots[0], slices.Concat(compile, ageFlags))
	}
	return resolved, err
}

// checkNoNewerSource finds a release that uvx would build, and that uv has passed over for an older one with a wheel.
func (u uv) checkNoNewerSource(ctx context.Context, own lockfile.Package, compile []string) error {
	asked := u.runner.job.Line.Packages[0]
	if asked.Exact() != "" {
		return nil
	}
	newer := fmt.Sprintf("%s\n%s>%s\n", asked.Requirement(), own.Name, own.Version)
	if err := writeFiles(u.runner.dir, map[string][]byte{"requirements.in": []byte(newer)}); err != nil {
		return err
	}
	_, err := u.run(ctx, append(compile, "--no-deps")...)
	if unbuilt, ok := errors.AsType[NeedsBuilding](explainSource(err)); ok {
		return unbuilt
	}
	return nil
}

// holdBack finds the flags that keep young releases out, and what is resolved with them. uv takes a release without a
// date for one that is too young, so the first attempt that fails is followed by a look at the dates.
func (u uv) holdBack(ctx context.Context, rules Rules, compile []string) ([]release, []string, error) {
	var flags []string
	if rules.MinReleaseAge > 0 {
		flags = []string{excludeNewer(cutOff(rules, nil))}
		if releases, err := u.releases(ctx, compile, flags); err == nil || !hasNoSolution(err) {
			return releases, flags, err
		}
	}
	newest, err := u.releases(ctx, compile, nil)
	if err != nil || rules.MinReleaseAge == 0 {
		return newest, nil, explainSource(err)
	}
	var named []time.Time
	flags = nil
	for _, r := range newest {
		if r.isUndated() {
			flags = append(flags, "--exclude-newer-package="+r.Name+"=false")
		}
		for _, p := range u.runner.job.Line.Packages {
			if p.Name == r.Name && p.Exact() != "" {
				named = append(named, r.date())
			}
		}
	}
	if len(flags) == len(newest) {
		return newest, nil, nil
	}
	flags = append(flags, excludeNewer(cutOff(rules, named)))
	releases, err := u.releases(ctx, compile, flags)
	if hasNoSolution(err) {
		return nil, nil, tooYoung(err)
	}
	return releases, flags, err
}

func excludeNewer(cutOff time.Time) string { return "--exclude-newer=" + cutOff.Format(time.RFC3339) }

func hasNoSolution(err error) bool {
	failure, ok := errors.AsType[toolFailure](err)
	return ok && strings.Contains(failure.stderr, "No solution found")
}

// explainSource recognizes the failure that only building from source would mend.
func explainSource(err error) error {
	if failure, ok := errors.AsType[toolFailure](err); ok {
		if name := findIn(failure.stderr, "Wheels are required for `([^`]+)`"); name != "" {
			return NeedsBuilding{Packages: []string{name}}
		}
	}
	return err
}

// release is a package of a pylock.toml, which unlike requirements.txt tells of dates and wheels.
type release struct {
	Name string `toml:"name"`

	Source *upload  `toml:"sdist"`
	Wheels []upload `toml:"wheels"`
}

type upload struct {
	Time time.Time `toml:"upload-time"`
}

// date is when the last of the release's files came out.
func (r release) date() time.Time {
	var date time.Time
	if r.Source != nil {
		date = r.Source.Time
	}
	for _, wheel := range r.Wheels {
		if wheel.Time.After(date) {
			date = wheel.Time
		}
	}
	return date
}

func (r release) isUndated() bool { return (r.Source != nil || len(r.Wheels) > 0) && r.date().IsZero() }

func (u uv) releases(ctx context.Context, compile, flags []string) ([]release, error) {
	output, err := u.run(ctx, slices.Concat(compile, flags, []string{"--format=pylock.toml"})...)
	if err != nil {
		return nil, err
	}
	var lock struct {
		Packages []release `toml:"packages"`
	}
	err = toml.Unmarshal(output, &lock)
	return lock.Packages, err
}

func (u uv) python() string { return filepath.Join(pythonBin(u.runner.dir), "python"+executableSuffix) }

func (u uv) install(ctx context.Context, tree *lockfile.Tree, scripts bool) error {
	if err := u.setUp(tree.Resolution.Files); err != nil {
		return err
	}
	if err := u.makeVenv(ctx, tree.Resolution.Python); err != nil {
		return err
	}
	args := []string{"pip", "sync", "--quiet", lockfile.RequirementsFile, pythonFlag + u.python()}
	// A commit cannot have a hash. uv checks those that the other lines have, required or not.
	if !slices.ContainsFunc(tree.Packages, func(p lockfile.Package) bool { return p.Commit != "" }) {
		args = append(args, "--require-hashes")
	}
	if !scripts {
		args = append(args, "--no-build")
	}
	_, err := u.run(ctx, args...)
	failure, _ := errors.AsType[toolFailure](err)
	switch {
	case strings.Contains(failure.stderr, "Hash mismatch"):
		return alteredBytes(err)
	case strings.Contains(failure.stderr, "--no-build"):
		return withHint(err, "it must be built from source here: set install_scripts = true on the server")
	case strings.Contains(failure.stderr, "platform tag"), strings.Contains(failure.stderr, "current platform"):
		return fmt.Errorf("%w: %w", errOtherPlatform, err)
	case err != nil:
		return err
	}
	return checkDistributions(u.runner.dir, tree)
}
