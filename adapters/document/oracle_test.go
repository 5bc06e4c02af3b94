package document

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	burntsushi "github.com/BurntSushi/toml"
	goccy "github.com/goccy/go-yaml"
	"github.com/tailscale/hujson"
	"github.com/titanous/json5"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

var formats = map[string]Format{"JSON": JSON, "JSONC": JSONC, "JSON5": JSON5, "TOML": TOML, "YAML": YAML}

// oracle reads src with a parser that the package does not use.
// Long unseeded runs can trip BurntSushi/toml, which loses dotted keys under a name that held an array
// in an earlier [[table]].
func oracle(f Format, src string) (tree.Value, error) {
	var v any
	var err error
	switch data := []byte(strings.TrimPrefix(src, bom) + "\n"); f {
	case JSON:
		err = json.Unmarshal(data, &v)
	case JSONC:
		if data, err = hujson.Standardize(data); err == nil {
			err = json.Unmarshal(data, &v)
		}
	case JSON5:
		err = json5.Unmarshal(data, &v)
	case TOML:
		err = burntsushi.Unmarshal(data, &v)
	case YAML:
		if err = goccy.Unmarshal(data, &v); v == nil {
			return tree.MapOf(), err
		}
	}
	return fromGo(v), err
}

func fromGo(x any) tree.Value {
	switch r := reflect.ValueOf(x); {
	case x == nil:
		return tree.Value{Kind: tree.Null}
	case r.Kind() == reflect.String:
		return tree.Str(r.String())
	case r.Kind() == reflect.Bool:
		return tree.Boolean(r.Bool())
	case r.CanFloat():
		return tree.Float(r.Float())
	case r.CanInt(), r.CanUint():
		return tree.Value{Kind: tree.Number, Text: fmt.Sprint(x)}
	case r.Kind() == reflect.Slice:
		v := tree.ListOf()
		for _, item := range r.Seq2() {
			v.Items = append(v.Items, fromGo(item.Interface()))
		}
		return v
	case r.Kind() == reflect.Map:
		v := tree.MapOf()
		for key, value := range r.Seq2() {
			v.Members = append(v.Members, tree.Member{Key: fmt.Sprint(key), Value: fromGo(value.Interface())})
		}
		return v
	default:
		return tree.Value{Kind: tree.Opaque, Text: fmt.Sprint(x)}
	}
}
