package document

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// secret stands in the tests' texts for a value that no message may quote.
const secret = "hunter2"

func mustFail(t *testing.T, err error, line, column int, cause string) {
	t.Helper()
	var fault *Error
	if !errors.As(err, &fault) || fault.Line != line || fault.Column != column || !strings.Contains(fault.Reason, cause) {
		t.Errorf("got %v, want line %d, column %d: %s", err, line, column, cause)
	} else if strings.Contains(fault.Reason, secret) || strings.Contains(fault.Reason, "U+") {
		t.Errorf("%v quotes the text", err)
	}
}

func TestParseErrors(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct {
		format       Format
		src          string
		line, column int
		cause        string
	}{
		{JSON, "{\n  // hunter2\n}", 2, 3, "a comment, which strict JSON"},
		{JSON, bom + `{"é": 1,}`, 1, 8, "a trailing comma"},
		{Format{Comments: true}, `{"a": [1,]} // c`, 1, 9, "a trailing comma"},
		{JSON, "\xff\xfe{\x00}\x00", 1, 1, "UTF-16"},
		{YAML, "\x00a\x00:", 1, 1, "UTF-16"},
		{JSON, `{"a": “hunter2”}`, 1, 7, "curly quote"},
		{JSON, "{\"a\":\u00a01}", 1, 6, "no-break space"},
		{JSON, "{\"a\":\u200b1}", 1, 6, "invisible character"},
		{JSON, `{"a": "C:\Users\hunter2"}`, 1, 10, "Windows path"},
		{JSON, `{"a": hunter2}`, 1, 7, "expected a value"},
		{JSON, `{"a": 01}`, 1, 7, "malformed number"},
		{JSON, "{\"a\": \"hunter2\n}", 1, 7, "not closed"},
		{JSON, "{\"a\": 1\r\n\"b\": 2}", 2, 1, "expected a comma or }"},
		{JSON, `{"a": [1`, 1, 9, "the text ends"},
		{JSON, `{} {}`, 1, 4, "more text"},
		{JSON, `["hunter2"]`, 1, 1, "not a map"},
		{JSON, `null`, 1, 1, "not a map"},
		{JSONC, `{'a': 1}`, 1, 2, "single quote"},
		{JSONC, `{a: 1}`, 1, 2, "a key in double quotes"},
		{JSONC, `{,}`, 1, 2, "a key"},
		{JSON5, `{} /* hunter2`, 1, 4, "never closed"},
		{TOML, "a = hunter2", 1, 5, "text needs quotes"},
		{TOML, "a = 1 hunter2", 1, 7, "end of the line"},
		{TOML, "a = “hunter2”", 1, 5, "curly quote"},
		{TOML, `a = "C:\hunter2"`, 1, 8, "Windows path"},
		{TOML, "a = 1\na = 'hunter2'", 2, 1, `duplicate key "a"`},
		{TOML, "[m.a]\n[m.b]\n[m.a]", 3, 4, `duplicate table "a"`},
		{TOML, "m = {}\n[m.a]", 2, 2, `duplicate key "m"`},
		{TOML, "a = 2026-13-01", 1, 5, "date"},
		{TOML, "a = 9223372036854775808", 1, 5, "64 bits"},
		{YAML, "a: 1\nb: 2\n'a': hunter2", 3, 1, `duplicate key "a"`},
		{YAML, "a: 1\nb: *hunter2\nc: 1", 2, 1, "no anchor"},
		{YAML, "a: 1\nm:\n  b:\n    c: 1\n   d: hunter2\n", 5, 4, "indentation"},
		{YAML, "m:\n  a: 1\n \u00a0b: 1\n", 3, 2, "no-break space"},
		{YAML, "m:\n  a:\n\u00a0   b: 1\n    c: 2\n", 3, 1, "no-break space"},
		{YAML, "m:\r\n\u00a0\u00a0a:\r\n    b: 1\r\n\r\n  c: 2\r\n", 2, 1, "no-break space"},
		{YAML, "m:\n  a: |\n    \u00a0text\n  b: 1\n   c: 2\n", 5, 4, "check the indentation"},
		{YAML, "m:\n\ta: 1", 2, 2, "a tab"},
		{YAML, "a: 1\nb: \"hunter2\nc: 1\n", 2, 1, "never closed"},
		{YAML, "a: 1\nb: \"C:\\Users\"", 2, 1, "Windows path"},
		{YAML, "a: 1\nb: \xe9t\xe9 x\n", 2, 1, "UTF-8"},
		{YAML, "a: 1\n---\nb: 1", 2, 1, "second document"},
		{YAML, "- hunter2", 1, 1, "not a map"},
		{YAML, "a: &a [*a]", 1, 8, "alias inside"},
		{YAML, "a: {<<: 1}", 1, 5, "merges"},
		{YAML, bomb, 18, 12, "16 MiB"},
	} {
		_, err := Parse(c.format, []byte(c.src))
		mustFail(t, err, c.line, c.column, c.cause)
	}
}

func TestNestingLimit(t *testing.T) {
	lists := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for name, c := range map[string]struct {
		format Format
		below  func(levels int) string
	}{
		"JSON":        {JSON, func(n int) string { return `{"a":` + lists(n) + "}" }},
		"TOML arrays": {TOML, func(n int) string { return "a=" + lists(n) }},
		"TOML header": {TOML, func(n int) string { return "[a" + strings.Repeat(".a", n-1) + "]" }},
		"TOML key":    {TOML, func(n int) string { return strings.Repeat("a.", n) + "a=1" }},
		"YAML flow":   {YAML, func(n int) string { return "a: " + lists(n) }},
		"YAML block":  {YAML, func(n int) string { return "a:\n" + strings.Repeat("- ", n) + "1" }},
		"YAML alias":  {YAML, func(n int) string { return "a: &a " + lists(n-1) + "\nb: [*a]" }},
	} {
		parse(t, c.format, c.below(MaxDepth-1))
		limits := map[int]string{MaxDepth: tooDeep, 50_000: tooDeep, 3_000_000: tooManyValues}
		if c.format == JSON {
			limits[3_000_000] = tooDeep
		}
		for levels, want := range limits {
			_, err := Parse(c.format, []byte(c.below(levels)))
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, %d levels below the top: %v", name, levels, err)
			}
		}
	}
}

func TestOneHugeValue(t *testing.T) {
	items := strings.Repeat("1,", maxValues) + "1"
	for format, src := range map[Format]string{TOML: "a = 1\nm = [" + items + "]", YAML: "a: 1\nm: [" + items + "]"} {
		if _, err := Parse(format, []byte(src)); err == nil || !strings.Contains(err.Error(), tooManyValues) {
			t.Errorf("%s: %v", format.Syntax, err)
		}
	}
	// In JSON it is in the way only of those who ask for it.
	src := `{"m": {"huge": [` + items + `]}}`
	_, err := parse(t, JSON, src).Get("m")
	mustFail(t, err, 1, 7, tooManyValues)
	if after := edited(t, JSON, src, set("m/a", "1")); !strings.HasSuffix(after, `], "a": 1}}`) {
		t.Errorf("the file ends in %s", after[len(after)-20:])
	}
}

func TestPositionsFarIntoAFile(t *testing.T) {
	long := strings.Repeat("é", 3*stride)
	doc := parse(t, JSON, "{\n\"a\": \""+long+"\",\n\n\"b\": \""+long+"\", \"c\": 1}")
	if line, column := doc.Position("c"); line != 4 || column != 3*stride+10 {
		t.Errorf("got %d:%d", line, column)
	}
}

func TestJSONDuplicates(t *testing.T) {
	doc := parse(t, JSON, `{"d": 1, "d": 2, "m": {"ok": 1, "x": {"k": 1, "\u006b": 2}}}`)
	if v, err := doc.Get("m", "ok"); err != nil || v.Text != "1" {
		t.Errorf("beside duplicates: %v, %v", v, err)
	}
	_, err := doc.Get("d", "below")
	mustFail(t, err, 1, 10, `duplicate key "d"`)
	_, err = doc.Get("m")
	mustFail(t, err, 1, 47, `duplicate key "k"`)
	_, err = doc.Edit([]Edit{set("d", "3")})
	mustFail(t, err, 1, 10, `duplicate key "d"`)

	for _, twice := range []int{0, fewKeys, 2*fewKeys - 1} {
		src := "{"
		for i := range 2 * fewKeys {
			src += fmt.Sprintf("k%d: 1,\n", i)
		}
		_, err = parse(t, JSON5, fmt.Sprintf("%sk%d: 2}", src, twice)).Get()
		mustFail(t, err, 2*fewKeys+1, 1, "duplicate key")
	}
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		format    Format
		src, want string
	}{
		{
			JSON5,
			"{$é\\u0041: [0x1F, +1, -.5, 5., 1.e2],\u00a0s: 'a\\\r\n\\x41\\'\\q\"'}",
			`{"$éA":[31,1,-0.5,5,100],"s":"aA'q\""}`,
		},
		{JSON, `{"s": "\ud83d\ude00\ud83d\/` + "\xff" + `"}`, `{"s":"😀\ufffd/\ufffd"}`},
		{TOML, "n = [0xE, 0o17, 0b11, +1_0, 1e0_1]\r\ns = '''\r\na\r\nb'''", `{"n":[14,15,3,10,10],"s":"a\nb"}`},
		{
			YAML,
			"a: &a {k: 1}\nb: {<<: [*a, {k: 2, j: 2}], i: *a}\n? c\n: [d: 1]",
			`{"a":{"k":1},"b":{"i":{"k":1},"k":1,"j":2},"c":[{"d":1}]}`,
		},
		{YAML, "%YAML 1.1\n--- !!map\n&k a: &v\nb: *k\n...\n", `{"a":null,"b":"a"}`},
	} {
		if got := get(t, c.format, c.src); !got.Equal(val(c.want)) {
			t.Errorf("%q means %s, want %s", c.src, show(got), c.want)
		}
	}
}

func TestPosition(t *testing.T) {
	for f, src := range map[Format]string{
		JSON: bom + "{\"m\":\r\n{\n   \"é\": 1}}",
		TOML: "a = 1\n\n[m.'é']\n",
		YAML: "m:\n\n   é: 1\n",
	} {
		for _, path := range [][]string{{"m", "é"}, {"m", "é", "missing"}} {
			if line, column := parse(t, f, src).Position(path...); line != 3 || column != 4 {
				t.Errorf("%q in %q is at %d:%d, want 3:4", path, src, line, column)
			}
		}
	}
}

func TestRefusedEdits(t *testing.T) {
	for _, c := range []struct {
		format       Format
		src          string
		edit         Edit
		line, column int
		cause        string
	}{
		{JSON, `{"m": ["hunter2"]}`, set("m/x", "1"), 1, 2, `"m" is not a map`},
		{TOML, "[m]", set("m/x", `{"k":null}`), 1, 2, "no null"},
		{JSON, `{}`, Edit{Path: []string{"k"}, Value: tree.Str("\xff")}, 1, 1, "UTF-8"},
		{
			JSON, `{}`,
			Edit{Path: []string{"k"}, Value: tree.Value{Kind: tree.Opaque, Text: `1, "more": 2`}}, 1, 1,
			"cannot hold",
		},
		{YAML, "m:\n  a: &a {k: 1}\n  b: *a\n", set("m/a/k", "2"), 2, 6, "anchor"},
		{YAML, "m:\n  a: &a {k: 1}\n  b: *a\n", del("m/a"), 2, 6, "anchor"},
		{YAML, "d: &d {a: 1}\nm: *d\n", set("m/x", "1"), 2, 4, "anchor"},
		{YAML, "d: &d {a: 1}\nm:\n  <<: *d\n", del("m/a"), 3, 7, "anchor"},
	} {
		_, err := parse(t, c.format, c.src).Edit([]Edit{c.edit})
		mustFail(t, err, c.line, c.column, c.cause)
	}
	if _, err := parse(t, JSON, "").Edit([]Edit{set("m", "{}"), set("m/x", "1")}); err == nil {
		t.Error("an edit inside another was accepted")
	}
}

func TestCanEncode(t *testing.T) {
	date := tree.Value{Kind: tree.Opaque, Text: "2026-01-02"}
	for _, c := range []struct {
		format Format
		value  tree.Value
		holds  bool
	}{
		{TOML, val(`{"a":[null]}`), false},
		{TOML, val(`9223372036854775808`), false},
		{TOML, val(`[-9223372036854775808, 1e30]`), true},
		{YAML, val(`[null, 9223372036854775808]`), true},
		{JSON, date, false},
		{TOML, date, true},
		{YAML, date, true},
		{JSON5, tree.Value{Kind: tree.Opaque, Text: "-Infinity"}, true},
	} {
		if err := c.format.CanEncode(c.value); (err == nil) != c.holds {
			t.Errorf("%s with %s: %v", c.format.Syntax, show(c.value), err)
		}
	}
}

func TestRender(t *testing.T) {
	v := val(`{"args":["a"],"env":{"K":null}}`)
	for f, want := range map[Format]string{
		JSON5: "\"x\": {\n  \"args\": [\"a\"],\n  \"env\": {\n    \"K\": null\n  }\n}\n",
		TOML:  "[m.x]\nargs = [\"a\"]\nenv = { K = null }\n",
		YAML:  "x:\n  args: [\"a\"]\n  env:\n    K: null\n",
	} {
		if got := Render(f, []string{"m", "x"}, v); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestPastingFaultsAreNamed(t *testing.T) {
	for src, want := range map[string]string{
		"```toml\na = 1\n```\n": "code fence", "a = 1\nb\u00a0= 2\n": "no-break space",
		"a = “b”\n": "curly quote",
	} {
		if _, err := Parse(TOML, []byte(src)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", src, err, want)
		}
	}
}

func TestPick(t *testing.T) {
	for format, src := range map[Format]string{
		JSON: `{"p": {"a": {"x": 1, "k": 2}, "b": {"x": {"k": 3}}, "c": 4}}`,
		TOML: "[p]\nc = 4\na = { x = 1, k = 2 }\nb.x.k = 3\n",
	} {
		doc, err := Parse(format, []byte(src))
		if err != nil {
			t.Fatal(err)
		}
		if got := doc.Pick([]string{"p"}, "k"); len(got) != 1 || got[0].Key != "a" || got[0].Value.Text != "2" || doc.Pick([]string{"q"}, "k") != nil {
			t.Errorf("%v: got %v", format.Syntax, got)
		}
	}
}
