package manifest

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

func (l *loader) nativeMap(members []value) tree.Value {
	m := tree.MapOf()
	for _, member := range members {
		m.Members = append(m.Members, tree.Member{Key: member.name, Value: l.native(member)})
	}
	return m
}

// native converts a value of extra, which is written as given.
func (l *loader) native(v value) tree.Value {
	switch {
	case !v.usable():
		return tree.Value{Kind: tree.Null}
	case v.Type() == cty.Bool:
		return tree.Boolean(v.True())
	case v.Type() == cty.Number:
		return l.nativeNumber(v)
	case isMap(v.Value):
		return l.nativeMap(l.membersOf(v))
	case v.CanIterateElements():
		list := tree.ListOf()
		for _, item := range v.Elements() {
			list.Items = append(list.Items, l.native(v.part(v.name, item)))
		}
		return list
	}
	text := l.text(v)
	if text.HasRef() {
		const format = "extra is written as given, so %s cannot hold a reference"
		l.report(v.at, diag.Errorf(diag.InvalidSpec, format, v.name).
			Next("write the client's own syntax for a variable"))
	}
	l.warnOfCredential(v, spec.Site{Name: v.name}, text)
	return tree.Str(text.String())
}

// nativeNumber refuses a spelling that no client's file can hold, such as 007.
func (l *loader) nativeNumber(v value) tree.Value {
	written := l.stringOf(v.Value)
	if v.AsBigFloat().IsInf() {
		l.mistyped(v, "a finite number", "30")
	} else if !json.Valid([]byte(written)) {
		l.report(v.at, alteredNumber(written, printed(v.Value)))
	}
	return tree.Value{Kind: tree.Number, Text: written}
}
