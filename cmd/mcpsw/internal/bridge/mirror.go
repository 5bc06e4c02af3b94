package bridge

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// headerKeyword marks, in a tool's input schema, an argument that a call must mirror in a header.
const headerKeyword = "x-mcp-header"

// toolSchemas remembers which arguments each tool wants mirrored.
type toolSchemas struct {
	mu      sync.Mutex
	mirrors map[string][]mirror
}

// mirror is one such argument.
type mirror struct {
	// path leads from the arguments to the value.
	path   []string
	header string
}

// learn fails if the tool's schema breaks the rules for mirroring.
func (t *toolSchemas) learn(tool wire.Object) error {
	var finder mirrorFinder
	var err error
	if raw := tool["inputSchema"]; bytes.Contains(raw, []byte(headerKeyword)) {
		var schema any
		_ = json.Unmarshal(raw, &schema) // What cannot be read has nothing to mirror.
		err = finder.walk(schema, []string{})
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.mirrors == nil {
		t.mirrors = map[string][]mirror{}
	}
	t.mirrors[tool.Text("name")] = finder.found
	return err
}

func (t *toolSchemas) addHeaders(header http.Header, call wire.Object) {
	t.mu.Lock()
	mirrors := t.mirrors[call.Text("name")]
	t.mu.Unlock()
	for _, m := range mirrors {
		value := call["arguments"]
		for _, name := range m.path {
			value = wire.AsObject(value)[name]
		}
		if text, ok := scalar(value); ok {
			header.Set("Mcp-Param-"+m.header, headerValue(text))
		}
	}
}

type mirrorFinder struct {
	found []mirror
}

// walk visits a schema, or a list of them. The path is nil once the way from the root has left "properties".
func (f *mirrorFinder) walk(node any, path []string) error {
	if list, isList := node.([]any); isList {
		for _, item := range list {
			if err := f.walk(item, nil); err != nil {
				return err
			}
		}
	}
	schema, _ := node.(map[string]any)
	for keyword, value := range schema {
		var err error
		switch keyword {
		case headerKeyword:
			err = f.add(schema, path)
		case "properties":
			err = f.walkMembers(value, path)
		case "$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties":
			err = f.walkMembers(value, nil)
		case "const", "default", "enum", "examples":
			// These hold data, in which the keyword means nothing.
		default:
			err = f.walk(value, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// walkMembers visits an object of schemas.
func (f *mirrorFinder) walkMembers(node any, path []string) error {
	members, _ := node.(map[string]any)
	for name, schema := range members {
		var below []string
		if path != nil {
			below = append(slices.Clip(path), name)
		}
		if err := f.walk(schema, below); err != nil {
			return err
		}
	}
	return nil
}

func (f *mirrorFinder) add(schema map[string]any, path []string) error {
	header, _ := schema[headerKeyword].(string)
	sameHeader := func(m mirror) bool { return strings.EqualFold(m.header, header) }
	switch {
	case len(path) == 0:
		return errors.New("its " + headerKeyword + " is not on a property")
	case !spec.IsHeaderName(header):
		return fmt.Errorf("its %s %.40q is not the name of a header", headerKeyword, header)
	case slices.ContainsFunc(f.found, sameHeader):
		return fmt.Errorf("its %s %q stands twice", headerKeyword, header)
	case !isMirrorable(schema["type"]):
		return fmt.Errorf("its %s %q is not on a string, an integer or a boolean", headerKeyword, header)
	}
	f.found = append(f.found, mirror{path: path, header: header})
	return nil
}

// isMirrorable accepts one of the three types, alone or beside null.
func isMirrorable(schemaType any) bool {
	if list, isList := schemaType.([]any); isList {
		others := lists.Drop(list, func(name any) bool { return name == "null" })
		return len(others) == 1 && isMirrorable(others[0])
	}
	name, _ := schemaType.(string)
	return name == "string" || name == "integer" || name == "boolean"
}

// scalar spells the values that a header may mirror: strings, booleans and integers that JavaScript holds exactly.
func scalar(raw json.RawMessage) (string, bool) {
	var value any
	_ = json.Unmarshal(raw, &value)
	switch value := value.(type) {
	case string:
		return value, true
	case bool:
		return strconv.FormatBool(value), true
	case float64:
		return strconv.FormatInt(int64(value), 10), value == math.Trunc(value) && math.Abs(value) < 1<<53
	}
	return "", false
}

// headerValue wraps text that a header cannot hold as it is.
func headerValue(text string) string {
	const prefix, suffix = "=?base64?", "?="
	unprintable := strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	looksWrapped := strings.HasPrefix(text, prefix) && strings.HasSuffix(text, suffix)
	if unprintable || looksWrapped || strings.TrimSpace(text) != text {
		return prefix + base64.StdEncoding.EncodeToString([]byte(text)) + suffix
	}
	return text
}
