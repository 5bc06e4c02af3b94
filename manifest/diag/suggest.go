package diag

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// Suggest returns `did you mean "x"?` for the known name nearest to a mistyped one, or else otherwise.
func Suggest(typed string, known []string, otherwise string) string {
	best := min(3, len(typed)/2+1)
	for _, name := range known {
		d := levenshtein.Distance(strings.ToLower(typed), strings.ToLower(name), nil)
		if len(typed) > 3 && strings.HasPrefix(name, typed) {
			d = min(d, 2)
		}
		if d < best {
			best, otherwise = d, fmt.Sprintf("did you mean %q?", name)
		}
	}
	return otherwise
}
