package packages

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Rules limit what may enter a tree.
type Rules struct {
	MinReleaseAge time.Duration
	// MayBuild lets a package's own code run where its dependencies cannot be learnt otherwise.
	MayBuild bool
}

// Resolved is a new tree.
type Resolved struct {
	Tree *lockfile.Tree
	// Undated names the packages whose registry gives no dates, so that their age is unknown.
	Undated []string
}

// LeftAlone is the error for a server that must run as written.
type LeftAlone struct{ Reason string }

func (l LeftAlone) Error() string { return l.Reason }

// NeedsBuilding is the error for a request that cannot be resolved without Rules.MayBuild.
type NeedsBuilding struct{ Packages []string }

func (n NeedsBuilding) Error() string {
	return strings.Join(n.Packages, ", ") + " must be built from source"
}

// Resolve asks the registry what the job's launcher would run. It trusts no cache, so a registry that cannot be
// reached is an error. The errors are LeftAlone, NeedsBuilding or diagnostics.
func Resolve(ctx context.Context, job Job, rules Rules) (Resolved, error) {
	for _, p := range job.Line.Packages {
		if p.Git != "" && !rules.MayBuild {
			return Resolved{}, NeedsBuilding{Packages: []string{p.Requirement()}}
		}
	}
	resolved, err := resolve(ctx, job, rules)
	_, leftAlone := errors.AsType[LeftAlone](err)
	_, needsBuilding := errors.AsType[NeedsBuilding](err)
	if err == nil || leftAlone || needsBuilding {
		return resolved, err
	}
	return Resolved{}, job.failed("resolve", err)
}

func resolve(ctx context.Context, job Job, rules Rules) (Resolved, error) {
	dir, err := os.MkdirTemp("", "mcpsw-resolve-")
	if err != nil {
		return Resolved{}, err
	}
	defer os.RemoveAll(dir)
	r, err := job.runner(dir)
	if err != nil {
		return Resolved{}, err
	}
	switch job.Line.Kind {
	case launcher.NPM:
		return npm{runner: r}.resolve(ctx, rules)
	case launcher.PyPI:
		return uv{runner: r}.resolve(ctx, rules)
	default:
		return resolveImage(ctx, r)
	}
}

// MayNeedBuilding reports whether Rules.MayBuild can make a difference to the job.
func (j Job) MayNeedBuilding() bool {
	isGit := func(p launcher.Package) bool { return p.Git != "" }
	return j.Line.Kind == launcher.PyPI || slices.ContainsFunc(j.Line.Packages, isGit)
}

// HasRiskySettings reports whether the job's settings could make a tool run other code, or send a secret somewhere.
func (j Job) HasRiskySettings() bool {
	harmless := func(setting spec.Pair) bool { return isPlain(setting.Value) && lockfile.NamesRegistry(setting.Name) }
	for _, setting := range j.Line.Settings {
		if !harmless(setting) {
			return true
		}
	}
	for _, variable := range j.Server.Env {
		if j.needs(variable.Name) && !harmless(variable) {
			return true
		}
	}
	return j.launcherDir() != ""
}

// Newest returns the newest version of the job's own package within a range that the rules allow.
func Newest(ctx context.Context, job Job, rules Rules, versions string) (string, error) {
	job.Line.Packages = slices.Clone(job.Line.Packages)
	job.Line.Packages[0].Version = versions
	resolved, err := Resolve(ctx, job, rules)
	if err != nil {
		return "", err
	}
	return resolved.Tree.Roots[0].Version, nil
}

// cutOff is the moment after which no release may enter a tree. It is never before a version that the line names.
func cutOff(rules Rules, named []time.Time) time.Time {
	moment := slices.MaxFunc(append(named, time.Now().Add(-rules.MinReleaseAge)), time.Time.Compare)
	// The tools differ on whether the moment itself counts, and on fractions of a second.
	return moment.UTC().Truncate(time.Second).Add(time.Second)
}

func tooYoung(err error) diag.Diagnostic {
	return diag.Errorf(diag.PackageFailed, "%v", err).
		Next("if the release is too young, wait, or lower min_release_age on the server")
}
