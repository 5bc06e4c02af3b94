package document

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// val reads a value that a test spells in JSON.
func val(src string) (v tree.Value) {
	if err := json.Unmarshal([]byte(src), &v); err != nil {
		panic(err)
	}
	return v
}

func set(path, value string) Edit { return Edit{Path: strings.Split(path, "/"), Value: val(value)} }

func del(path string) Edit { return Edit{Path: strings.Split(path, "/")} }

func move(from, path, value string) Edit {
	e := set(path, value)
	e.From = from
	return e
}

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func parse(t fataler, f Format, src string) Document {
	t.Helper()
	doc, err := Parse(f, []byte(src))
	if err != nil {
		t.Fatalf("%v in\n%s", err, src)
	}
	return doc
}

func get(t fataler, f Format, src string, path ...string) tree.Value {
	t.Helper()
	v, err := parse(t, f, src).Get(path...)
	if err != nil {
		t.Fatalf("%v in\n%s", err, src)
	}
	return v
}

func edited(t fataler, f Format, src string, edits ...Edit) string {
	t.Helper()
	pieces, err := parse(t, f, src).Edit(edits)
	if err != nil {
		t.Fatalf("%v\nwith %s in\n%s\n%q", err, show(edits), src, src)
	}
	return string(bytes.Join(pieces, nil))
}

func show(v any) string {
	b, _ := json.Marshal(v)
	return string(b)
}

// fixture is one byte-exact edit. Where undo is set, removing what was added must give before back.
type fixture struct {
	name, before string
	edits        []Edit
	after        string
	undo         bool
}

// runFixtures also tries each with a BOM, and with CRLF where there is a line end to follow.
func runFixtures(t *testing.T, f Format, fixtures []fixture) {
	for _, x := range fixtures {
		t.Run(x.name, func(t *testing.T) {
			variants := []func(string) string{strings.Clone, func(s string) string { return bom + s }}
			if strings.Contains(x.before, "\n") {
				variants = append(variants, strings.NewReplacer("\n", "\r\n").Replace)
			}
			for _, vary := range variants {
				before, after := vary(x.before), vary(x.after)
				if got := edited(t, f, before, x.edits...); got != after {
					t.Fatalf("got\n%s\n%q\nwant\n%q", got, got, after)
				}
				if !x.undo {
					continue
				}
				for _, e := range x.edits {
					after = edited(t, f, after, Edit{Path: e.Path})
				}
				if after != before {
					t.Fatalf("undone\n%q\nwant\n%q", after, before)
				}
			}
		})
	}
}
