package manifest

import (
	"bytes"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// pieceSize keeps each piece's tokens, which take a hundred times the text's memory, in a small slice.
const pieceSize = 512

// ParseBody parses a long file in pieces, side by side. Errors come from parsing it whole.
func ParseBody(text []byte, path string) (*hclsyntax.Body, hcl.Diagnostics) {
	if diags := faultsAtTop(text, path); len(diags) > 0 {
		return nil, diags
	}
	if body := parsePieces(text, path); body != nil {
		return body, nil
	}
	file, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	return file.Body.(*hclsyntax.Body), diags
}

// faultsAtTop refuses a big file that is no manifest at all, such as a log, before its tokens fill the memory.
func faultsAtTop(text []byte, path string) hcl.Diagnostics {
	const top = 4 << 10
	if len(text) < 64*top || bytes.Contains(text[:top], []byte("/*")) || bytes.Contains(text[:top], []byte("<<")) {
		return nil
	}
	_, diags := hclsyntax.ParseConfig(text[:top], path, hcl.InitialPos)
	// What is unclosed or unterminated, or wrong near the end, may be the cut's doing.
	return slices.DeleteFunc(diags, func(d *hcl.Diagnostic) bool {
		return d.Subject.Start.Byte > top/16 || d.Subject.End.Byte > top/2 || strings.HasPrefix(d.Summary, "Un")
	})
}

// parsePieces cuts after lines that hold only a closing brace. A cut inside a block, string or comment leaves
// the piece before it unfinished, and the result is then nil.
func parsePieces(text []byte, path string) *hclsyntax.Body {
	const blockEnd = "\n}\n"
	starts := []hcl.Pos{hcl.InitialPos}
	for at := hcl.InitialPos; at.Byte+pieceSize < len(text); starts = append(starts, at) {
		i := bytes.Index(text[at.Byte+pieceSize:], []byte(blockEnd))
		if i < 0 {
			break
		}
		end := at.Byte + pieceSize + i + len(blockEnd)
		at.Line, at.Byte = at.Line+bytes.Count(text[at.Byte:end], []byte("\n")), end
	}
	if len(starts) == 1 {
		return nil
	}
	bodies, starts := make([]*hclsyntax.Body, len(starts)), append(starts, hcl.Pos{Byte: len(text)})
	var wg sync.WaitGroup
	for first, workers := 0, runtime.GOMAXPROCS(0); first < workers; first++ {
		wg.Go(func() {
			for i := first; i < len(bodies); i += workers {
				if file, diags := hclsyntax.ParseConfig(text[starts[i].Byte:starts[i+1].Byte], path, starts[i]); !diags.HasErrors() {
					bodies[i] = file.Body.(*hclsyntax.Body)
				}
			}
		})
	}
	wg.Wait()
	if slices.Contains(bodies, nil) {
		return nil
	}
	whole := bodies[0]
	for _, body := range bodies[1:] {
		for name, attr := range body.Attributes {
			if whole.Attributes[name] != nil {
				return nil
			}
			whole.Attributes[name] = attr
		}
		whole.Blocks = append(whole.Blocks, body.Blocks...)
	}
	return whole
}
