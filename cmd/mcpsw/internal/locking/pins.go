package locking

import (
	"context"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/launcher"
)

// Pin is an exact version that a server's arguments name.
type Pin struct {
	// Written is the package as the argument has it.
	Written string
	Version string

	job   packages.Job
	rules packages.Rules
}

// PinOf returns the version that a server names for its own package, or nil.
func (l *Locks) PinOf(server *manifest.Declared) *Pin {
	base := server.Variants[0]
	job, err := l.jobOf(base)
	if err != nil || job.Line.Packages[0].Exact() == "" || job.WhyLeftAlone() != "" {
		return nil
	}
	own := job.Line.Packages[0]
	rules := packages.Rules{
		MinReleaseAge: base.Package.MinReleaseAge,
		MayBuild:      base.Package.InstallScripts == manifest.RunScripts,
	}
	return &Pin{Written: own.Written(), Version: own.Exact(), job: job, rules: rules}
}

// Newest returns the newest version that is old enough, from the pin's own up to a limit, which may be empty.
// If the registry does not say, that is the pin's own: resolving the pin itself then tells why.
func (p *Pin) Newest(ctx context.Context, limit string) string {
	bounds := []string{">=" + p.Version}
	if limit != "" {
		bounds = append(bounds, "<="+limit)
	}
	separator := " "
	if p.job.Line.Kind == launcher.PyPI {
		separator = ","
	}
	newest, err := packages.Newest(ctx, p.job, p.rules, strings.Join(bounds, separator))
	if err != nil {
		return p.Version
	}
	return newest
}

// At spells the package at another version.
func (p *Pin) At(version string) string {
	at := strings.LastIndex(p.Written, p.Version)
	return p.Written[:at] + version
}

// VersionIn returns the exact version that another spelling of the package names, or "".
func (p *Pin) VersionIn(written string) string {
	other, _ := launcher.Parse(p.job.Line.Kind, written)
	return other.Exact()
}
