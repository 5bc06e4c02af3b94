package manifest

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/syntax"
)

// Past these limits a manifest is refused.
const (
	MaxSize    = 16 << 20
	MaxServers = 10_000
)

// TooManyServers is the refusal of more than MaxServers.
func TooManyServers() diag.Diagnostic {
	return diag.Errorf(diag.ManifestInvalid, "there are more servers than the limit of 10,000").
		Next("remove some servers")
}

// Source is the text of a manifest and of its local file, as saved.
type Source struct {
	Path        string
	Text, Local []byte
}

// Read reads the manifest at path, and its local file if there is one.
func Read(path string) (Source, error) {
	text, err := ReadLimited(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Source{}, notFound(path)
	}
	if err != nil {
		return Source{}, err
	}
	local, err := ReadLimited(LocalPath(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Source{}, err
	}
	return Source{Path: path, Text: text, Local: local}, nil
}

// Contains reports whether either file has the text, in whatever encoding it was saved.
func (s Source) Contains(text string) bool {
	return slices.ContainsFunc([][]byte{s.Text, s.Local}, func(saved []byte) bool {
		decoded, _ := host.ReadText(bytes.NewReader(saved), 2*MaxSize)
		return bytes.Contains(decoded, []byte(text))
	})
}

// ReadLimited reads a file of at most MaxSize bytes. It may be a pipe, as -f <(...) gives.
func ReadLimited(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := host.ReadAtMost(f, MaxSize)
	if _, tooLong := errors.AsType[host.TooLongError](err); tooLong {
		return nil, diag.Errorf(diag.ManifestInvalid, "the file is larger than the limit of 16 MiB").In(path).
			Next("check that this is the file that you meant")
	}
	return data, err
}

// parse returns the body of one file, or nil after reporting why it has none.
func (l *loader) parse(path string, saved []byte) *hclsyntax.Body {
	text, err := host.ReadText(bytes.NewReader(saved), 2*MaxSize)
	if err != nil {
		l.diags = append(l.diags, diag.Errorf(diag.ManifestInvalid, "%v", err).In(path).Next("save the file as UTF-8"))
		return nil
	}
	// A heredoc would otherwise keep its carriage returns.
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	l.files[path] = text
	// HCL would take all that follows a comment in such a file for part of it.
	if at := bytes.IndexByte(text, '\r'); at >= 0 {
		line := 1 + bytes.Count(text[:at], []byte("\n"))
		column := at - bytes.LastIndexByte(text[:at], '\n')
		problem := diag.Errorf(diag.ManifestInvalid, "a line ends in a carriage return alone").
			Next("save the file with LF or CRLF line ends")
		l.diags = append(l.diags, problem.At(diag.Place{File: path, Line: line, Column: column}))
		return nil
	}
	body, faults := syntax.Parse(text, path)
	if faults.HasErrors() {
		l.reportSyntax(faults)
		return nil
	}
	l.prepare(body)
	return body
}

// source returns the text of a range.
func (l *loader) source(r hcl.Range) []byte { return r.SliceBytes(l.files[r.Filename]) }

// reportSyntax keeps the first error of each line, since the rest follow from it.
func (l *loader) reportSyntax(faults hcl.Diagnostics) {
	seen := map[int]bool{}
	for _, fault := range faults {
		if seen[fault.Subject.Start.Line] {
			continue
		}
		seen[fault.Subject.Start.Line] = true
		problem := fromHCL(fault)
		if hint := syntaxHint(l.line(*fault.Subject)); hint != "" && fault.Summary != syntax.TooLarge {
			problem = problem.Next("%s", hint)
		}
		l.report(*fault.Subject, problem)
	}
}

// syntaxHint names the usual cause of an error in a line that looks like this, if there is one.
func syntaxHint(line string) string {
	switch {
	case strings.ContainsAny(line, "“”‘’"):
		return curlyQuotesHint
	case strings.Contains(line, `\`):
		return spec.BackslashHint
	case strings.Contains(line, "${env:"), strings.Contains(line, "${input:"):
		return `write ${env.NAME} for a variable, or raw("$${...}") to hand the text to the client`
	case strings.ContainsRune(line, '\u00a0'):
		return "replace the no-break space on this line with an ordinary one"
	case strings.HasPrefix(line, "{"):
		return "a manifest is HCL; `mcpsw add --from FILE` takes servers from JSON"
	case strings.ContainsRune(line, 0):
		return "the file looks like UTF-16 without a byte order mark: save it as UTF-8"
	default:
		return ""
	}
}

// override lays the local file's body over the manifest's, attribute by attribute.
func override(base, local *hclsyntax.Body) {
	for name, attr := range local.Attributes {
		base.Attributes[name] = attr
	}
	existing := make(map[string]*hclsyntax.Block, len(base.Blocks))
	for _, block := range base.Blocks {
		existing[blockKey(block)] = block
	}
	for _, block := range local.Blocks {
		same := existing[blockKey(block)]
		if same == nil || block.Type == "locals" {
			base.Blocks = append(base.Blocks, block)
			continue
		}
		override(same.Body, block.Body)
		// A second block of this name is then reported as a duplicate.
		delete(existing, blockKey(block))
	}
}

func blockKey(b *hclsyntax.Block) string { return b.Type + " " + strings.Join(b.Labels, " ") }
