package diag

import "strings"

// Clip shortens what another program said to a number of bytes, and marks the cut.
// Secrets must be hidden first, since half of one would not be recognized.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
