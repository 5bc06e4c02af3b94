package manifest

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// functions returns what expressions may call.
func (l *loader) functions() map[string]function.Function {
	computing := map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc,
		"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "range": stdlib.RangeFunc,
		"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc,
		"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "title": stdlib.TitleFunc,
		"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "regexreplace": stdlib.RegexReplaceFunc,
		"replace": stdlib.ReplaceFunc, "split": stdlib.SplitFunc, "strlen": stdlib.StrlenFunc, "substr": stdlib.SubstrFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc,
		"startswith": predicate(strings.HasPrefix), "endswith": predicate(strings.HasSuffix), "strcontains": predicate(strings.Contains),
		"coalesce": stdlib.CoalesceFunc, "compact": stdlib.CompactFunc, "contains": stdlib.ContainsFunc,
		"distinct": stdlib.DistinctFunc, "length": stdlib.LengthFunc, "sort": stdlib.SortFunc,
		"setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
		"jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number),
		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "getenv": l.getenv(),
	}
	// These only move strings about, so references pass through them whole.
	all := map[string]function.Function{
		"coalescelist": stdlib.CoalesceListFunc, "concat": stdlib.ConcatFunc, "element": stdlib.ElementFunc,
		"flatten": stdlib.FlattenFunc, "join": stdlib.JoinFunc, "keys": stdlib.KeysFunc, "lookup": l.withoutReferences(stdlib.LookupFunc, 1),
		"merge": stdlib.MergeFunc, "reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc,
		"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc, "tostring": stdlib.MakeToFunc(cty.String),
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"raw": l.raw(),
	}
	for name, f := range computing {
		all[name] = l.withoutReferences(f)
	}
	return all
}

var errComputed = errors.New("a reference has no value until the server starts, so it can only stand inside a string. " +
	`Use getenv("NAME", "default") for a value that is no secret`)

// withoutReferences wraps f so that it refuses a reference in the arguments at those positions, or in any.
func (l *loader) withoutReferences(f function.Function, positions ...int) function.Function {
	return function.New(&function.Spec{
		Params:   f.Params(),
		VarParam: f.VarParam(),
		Type: func(args []cty.Value) (cty.Type, error) {
			for i, arg := range args {
				if (positions == nil || slices.Contains(positions, i)) && l.holdsReference(arg) {
					return cty.NilType, errComputed
				}
			}
			return f.ReturnTypeForValues(args)
		},
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return f.Call(args) },
	})
}

func (l *loader) holdsReference(value cty.Value) bool {
	for _, v := range cty.DeepValues(value) {
		if v.Type() == cty.String && v.IsKnown() && !v.IsNull() {
			if _, plain := l.unmark(v.AsString()).Plain(); !plain {
				return true
			}
		}
	}
	return false
}

func (l *loader) getenv() function.Function {
	return function.New(&function.Spec{
		Params:   []function.Parameter{{Name: "name", Type: cty.String}},
		VarParam: &function.Parameter{Name: "default", Type: cty.String},
		Type:     function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if len(args) > 2 {
				return cty.NilVal, errors.New("it takes a name and a default")
			}
			if value := l.Machine.Getenv(args[0].AsString()); value != "" || len(args) == 1 {
				return l.exact(value), nil
			}
			return args[1], nil
		},
	})
}

func (l *loader) raw() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "text", Type: cty.String}},
		Type:   function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			var marked strings.Builder
			for _, p := range l.unmark(args[0].AsString()) {
				p.Raw = p.Ref == nil
				marked.WriteString(l.marker(p))
			}
			return cty.StringVal(marked.String()), nil
		},
	})
}

func predicate(test func(s, part string) bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "text", Type: cty.String}, {Name: "part", Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
		},
	})
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
