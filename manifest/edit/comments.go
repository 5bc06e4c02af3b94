package edit

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/syntax"
)

// RemovedComments returns a note for each comment of a file that its new bytes lack, so that none goes unseen.
// Such a comment stood inside something that was removed or replaced.
func RemovedComments(path string, before, after []byte) diag.List {
	remaining := map[string]int{}
	for _, comment := range commentsOf(after) {
		remaining[oneLine(comment)]++
	}
	var notes diag.List
	for _, comment := range commentsOf(before) {
		comment = oneLine(comment)
		if remaining[comment] > 0 {
			remaining[comment]--
			continue
		}
		note := diag.Notef(diag.CommentRemoved, "this comment goes with its block: %s", credential.MaskLine(comment))
		notes = append(notes, note.In(path).Next("copy it from here if you still need it"))
	}
	return notes
}

func oneLine(comment string) string { return strings.Join(strings.Fields(comment), " ") }

func commentsOf(data []byte) []string {
	text, _ := encodingOf(data).NewDecoder().Bytes(data) // decoders replace what they cannot read
	return syntax.Comments(text)
}

// Comments lists the comments that belong to a top-level block: those directly above it, in it and beside it.
func (f *File) Comments(header Header) []string {
	f.flush()
	block := f.blocks[header]
	if block == nil {
		return nil
	}
	text := f.whole.at(f.whole.withComments(block))
	return syntax.Comments([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
}

// AddComments puts comments, as Comments returned them, at the end of a block, below a heading.
func (f *File) AddComments(scope Scope, heading string, comments []string) {
	f.change(scope, func(s *source) error {
		return s.addLast(s.attributes(s.block(scope)), comment(heading)+strings.Join(comments, "\n"), true)
	})
}

// RemoveWithComments takes top-level blocks out together with all that Comments lists for them.
func (f *File) RemoveWithComments(headers ...Header) {
	f.removeTopLevel(headers, (*source).withComments)
}

func (s *source) withComments(block *hclsyntax.Block) span {
	return span{start: s.startWithComments(block), end: s.trailer(block.Range().End.Byte)}
}
