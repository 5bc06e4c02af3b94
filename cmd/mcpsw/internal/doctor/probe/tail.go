package probe

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

const (
	keptBytes  = 64 << 10
	shownLines = 10
	shownWidth = 400
)

// tail keeps the end of a server's stderr.
type tail struct {
	kept []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	if len(t.kept) > 2*keptBytes {
		t.kept = slices.Delete(t.kept, 0, len(t.kept)-keptBytes)
		t.cut = true
	}
	return len(p), nil
}

// lines returns the last lines, masked. Only whole lines are masked, since half a secret would not be recognized.
func (t *tail) lines(server launch.Connection) []string {
	text := string(t.kept)
	if t.cut {
		_, text, _ = strings.Cut(text, "\n")
	}
	lines := strings.FieldsFunc(server.Redact(text), func(r rune) bool { return r == '\n' || r == '\r' })
	lines = lines[max(0, len(lines)-shownLines):]
	for i, line := range lines {
		lines[i] = diag.Clip(credential.MaskLine(line), shownWidth)
	}
	return lines
}
