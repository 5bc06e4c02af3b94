package manifest

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/syntax"
)

const (
	curlyQuotesHint = `replace the curly quotes on this line with straight ones (")`
	longestExcerpt  = 200
)

func place(r hcl.Range) diag.Place {
	return diag.Place{File: r.Filename, Line: r.Start.Line, Column: r.Start.Column}
}

// report records a problem with its place, its line and the server that is being read.
// Once the budget is spent, values are missing, and what follows from that is not worth saying.
func (l *loader) report(r hcl.Range, d diag.Diagnostic) {
	if l.budget.reported {
		return
	}
	d = d.At(place(r)).For(d.Client, l.server)
	d.Excerpt = l.excerpt(r)
	l.diags = append(l.diags, d)
}

// reportError reports the diagnostics that err carries, if any.
func (l *loader) reportError(r hcl.Range, err error) {
	for _, d := range diag.From(err) {
		l.report(r, d)
	}
}

// excerpt returns the line on which r starts, masked. The flag that gives a value away may be on the line above.
func (l *loader) excerpt(r hcl.Range) string {
	line := l.line(r)
	if len(line) > longestExcerpt {
		return ""
	}
	text := l.files[r.Filename]
	above := r
	above.Start.Byte = max(0, bytes.LastIndexByte(text[:min(r.Start.Byte, len(text))], '\n'))
	context := l.line(above) + " "
	if masked, ok := strings.CutPrefix(credential.MaskLine(context+line), credential.MaskLine(context)); ok {
		line = masked
	}
	return credential.MaskLine(line)
}

// line returns the line on which r starts.
func (l *loader) line(r hcl.Range) string {
	text := l.files[r.Filename]
	at := min(r.Start.Byte, len(text))
	from := max(0, at-longestExcerpt)
	start := from + bytes.LastIndexByte(text[from:at], '\n') + 1
	line, _, _ := bytes.Cut(text[start:min(len(text), at+longestExcerpt+1)], []byte("\n"))
	return string(line)
}

// fromHCL takes the first sentence of HCL's detail as the cause, and the rest as the next step.
func fromHCL(d *hcl.Diagnostic) diag.Diagnostic {
	cause, next, _ := strings.Cut(credential.MaskLine(strings.Join(strings.Fields(d.Detail), " ")), ". ")
	cause = strings.TrimSuffix(cause, ".")
	if d.Summary != syntax.TooLarge {
		cause = strings.ToLower(d.Summary) + ": " + cause
	}
	return diag.Errorf(diag.ManifestInvalid, "%s", cause).Next("%s", cmp.Or(next, "correct this line"))
}

// schema lists what a body may hold, and how many labels each kind of block has.
type schema struct {
	what       string
	attributes []string
	blocks     map[string]int
}

// check reports what the schema does not allow, and takes such blocks out of the body.
func (l *loader) check(body *hclsyntax.Body, s schema) {
	for name, attr := range body.Attributes {
		if slices.Contains(s.attributes, name) {
			continue
		}
		hint := diag.Suggest(name, s.attributes, "the attributes are "+strings.Join(s.attributes, ", "))
		if _, isBlock := s.blocks[name]; isBlock {
			hint = "write it as a block, without the equals sign"
		} else if name == "extra" {
			hint = `move it into a client "NAME" block of the server`
		}
		l.report(attr.NameRange, diag.Errorf(diag.ManifestInvalid, "%s has no attribute %q", s.what, name).
			Next("%s", hint))
	}
	l.checkBlocks(body, s)
}

func (l *loader) checkBlocks(body *hclsyntax.Body, s schema) {
	body.Blocks = slices.DeleteFunc(body.Blocks, func(b *hclsyntax.Block) bool {
		err := s.checkBlock(b)
		l.reportError(b.TypeRange, err)
		return err != nil
	})
}

func (s schema) checkBlock(b *hclsyntax.Block) error {
	labels, known := s.blocks[b.Type]
	switch {
	case !known && slices.Contains(s.attributes, b.Type):
		return diag.Errorf(diag.ManifestInvalid, "%s is an attribute, not a block", b.Type).
			Next("write %s = ...", b.Type)
	case !known:
		return diag.Errorf(diag.ManifestInvalid, "%s has no block %q", s.what, b.Type).
			Next("%s", diag.Suggest(b.Type, sortedKeys(s.blocks), "remove it"))
	case labels != len(b.Labels):
		const format = "this %s block has %d names, and needs %d"
		return diag.Errorf(diag.ManifestInvalid, format, b.Type, len(b.Labels), labels).
			Next("write %s %s{ ... }", b.Type, strings.Repeat(`"NAME" `, labels))
	default:
		return nil
	}
}

// unique reports a block whose name was seen before.
func (l *loader) unique(seen map[string]hcl.Range, name string, b *hclsyntax.Block) bool {
	first, twice := seen[name]
	if twice {
		l.report(b.DefRange(), diag.Errorf(diag.ManifestInvalid, "%s is declared twice; the first is at %s",
			strings.TrimSpace(b.Type+" "+name), place(first)).Next("merge the two blocks, or rename one"))
		return false
	}
	seen[name] = b.DefRange()
	return true
}

// findings returns the diagnostics in the order of the file, each once.
func (l *loader) findings() diag.List {
	l.hidePrivate()
	slices.SortStableFunc(l.diags, func(a, b diag.Diagnostic) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return slices.Compact(l.diags)
}
