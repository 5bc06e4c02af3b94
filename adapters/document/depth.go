package document

import (
	"bytes"
	"errors"
	"fmt"
)

func tooDeep() string { return fmt.Sprintf("nesting deeper than the limit of %d levels", MaxDepth) }

// earlyTooDeep looks for too deep a nesting in the start of a big text. The libraries hand over nothing before
// they have built a whole TOML key or YAML document, which takes fifty times its size.
func (f Format) earlyTooDeep(src text) error {
	const sample = 64 << 10
	if len(src) < 16*sample {
		return nil
	}
	start := src[:sample:sample]
	var endings []string
	switch f.Syntax {
	case TOMLSyntax:
		start, endings = start[:bytes.LastIndexByte(start, '.')+1], []string{"k=0", "k=0}", "k]", "k]]"}
	case YAMLSyntax:
		start, endings = start[:bytes.LastIndexByte(start, '\n')+1], []string{""}
	}
	for _, ending := range endings {
		_, err := f.parse(append(bytes.Clone(start), ending...))
		if fault, ok := errors.AsType[*Error](err); ok && fault.Reason == tooDeep() {
			return err
		}
	}
	return nil
}
