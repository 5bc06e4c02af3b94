package document

import (
	"bytes"
	"fmt"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

const bom = "\uFEFF"

// Parse reads src, which must not change afterwards. It fails with an *Error.
// Source that is blank, or holds only comments, is an empty document.
func Parse(f Format, src []byte) (Document, error) {
	if bytes.HasPrefix(src, []byte{0xFF, 0xFE}) || bytes.HasPrefix(src, []byte{0xFE, 0xFF}) ||
		len(src) > 1 && (src[0] == 0) != (src[1] == 0) {
		return nil, &Error{1, 1, "the text is UTF-16, and must be saved as UTF-8"}
	}
	body := text(bytes.TrimPrefix(src, []byte(bom)))
	if err := f.earlyTooDeep(body); err != nil {
		return nil, err
	}
	content, err := f.parse(body)
	if err != nil && bytes.HasPrefix(body, []byte("```")) {
		return nil, &Error{1, 1, "a Markdown code fence, which is no part of the file"}
	}
	if err != nil {
		return nil, err
	}
	return &file{format: f, bom: src[:len(src)-len(body)], src: body, content: content}, nil
}

// content is what each syntax provides. Its offsets do not count a BOM.
type content interface {
	get(path []string) (tree.Value, error)
	// meaning is the whole document, with any duplicate keys left in.
	meaning() tree.Value
	// offset locates the key at path, or its nearest ancestor.
	offset(path []string) int
	// draft proposes the splices that carry out p. The caller checks them.
	draft(p *patch) (*draft, error)
}

func (f Format) parse(src text) (content, error) {
	switch f.Syntax {
	case TOMLSyntax:
		return parseTOML(src)
	case YAMLSyntax:
		return parseYAML(src)
	default:
		return parseJSON(f, src)
	}
}

// file is the one implementation of Document.
type file struct {
	format  Format
	bom     []byte
	src     text
	content content
}

func (d *file) Get(path ...string) (tree.Value, error) { return d.content.get(path) }

func (d *file) Pick(path []string, key string) (picked []tree.Member) {
	if c, ok := d.content.(*jsonContent); ok {
		return c.pick(path, key)
	}
	whole, _ := d.Get(path...) // only JSON's can fail
	for _, m := range whole.Members {
		if v := m.Value.Get(key); v.Exists() {
			picked = append(picked, tree.Member{Key: m.Key, Value: v})
		}
	}
	return picked
}

func (d *file) Position(path ...string) (line, column int) {
	return d.src.position(d.content.offset(path))
}

func (d *file) HasAliases() bool {
	c, ok := d.content.(*yamlContent)
	return ok && len(c.shared) > 0
}

// Reasons that the syntaxes share.
const notAMap = "the top level is not a map of keys"

func duplicate(key string) string { return fmt.Sprintf("duplicate key %.80q", key) }
