package market

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/pattern"
)

var (
	versionParts = pattern.Lazy(`^v?(\d+(?:\.\d+)*)($|[-+._][^+]*|(?:a|b|rc)\d[^+]*)(\+.*)?$`)
	digitsOrText = pattern.Lazy(`\d+|[A-Za-z]+`)
)

// compareVersions orders semantic versions and the usual ones of PyPI and NuGet. It is 0 if either is something else.
func compareVersions(a, b string) int {
	x, y := versionParts().FindStringSubmatch(a), versionParts().FindStringSubmatch(b)
	if x == nil || y == nil {
		return 0
	}
	release := func(numbers string) []string {
		parts := strings.Split(numbers, ".")
		for len(parts) > 1 && parts[len(parts)-1] == "0" {
			parts = parts[:len(parts)-1]
		}
		return parts
	}
	return cmp.Or(
		slices.CompareFunc(release(x[1]), release(y[1]), comparePart),
		stage(x[2])-stage(y[2]),
		slices.CompareFunc(digitsOrText().FindAllString(x[2], -1), digitsOrText().FindAllString(y[2], -1), comparePart),
	)
}

// stage puts a prerelease before its release, and a post-release after it.
func stage(suffix string) int {
	switch {
	case suffix == "" || suffix[0] == '+':
		return 0
	case strings.HasPrefix(suffix, ".post"):
		return 1
	}
	return -1
}

// comparePart orders numbers of any length by value, and the rest as text.
func comparePart(a, b string) int {
	if a[0] <= '9' && b[0] <= '9' {
		a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
		return cmp.Or(len(a)-len(b), cmp.Compare(a, b))
	}
	return cmp.Compare(a, b)
}
