package wire

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/mcpsw/mcpsw/manifest/fastjson"
)

// Object is a JSON object whose members keep their text. Unlike a struct, it matches names exactly.
type Object map[string]json.RawMessage

// AsObject returns nil for any other value. The members share their bytes with raw.
func AsObject(raw []byte) Object {
	if !bytes.HasPrefix(raw, []byte("{")) {
		return nil
	}
	members := map[string]json.RawMessage{}
	if !fastjson.Decode(raw, &members) {
		return nil
	}
	return members
}

// asList returns nil for any other value. The items share their bytes with raw.
func asList(raw []byte) []json.RawMessage {
	var items []json.RawMessage
	if !bytes.HasPrefix(raw, []byte("[")) || !fastjson.Decode(raw, &items) {
		return nil
	}
	return items
}

// Object returns a member that is an object, or else nil.
func (o Object) Object(name string) Object { return AsObject(o[name]) }

// List returns the items of a member that is an array, or else nil.
func (o Object) List(name string) []json.RawMessage { return asList(o[name]) }

// Text returns a member that is a string, or else "".
func (o Object) Text(name string) string {
	var text string
	_ = json.Unmarshal(o[name], &text)
	return text
}

// ID spells a request ID in one way, however its sender escaped it. It is empty for none.
func (o Object) ID(name string) string {
	raw := string(o[name])
	switch {
	case raw == "" || raw == "null":
		return ""
	case raw[0] == '"':
		return strconv.Quote(o.Text(name))
	}
	return raw
}

// Encode marshals strings, numbers and JSON that was read, none of which can fail.
func Encode(value any) json.RawMessage {
	raw, _ := json.Marshal(value)
	return raw
}
