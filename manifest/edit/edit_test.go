package edit

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/mcpsw/mcpsw/manifest/host"
	_ "github.com/mcpsw/mcpsw/manifest/seeded"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

func edited(t *testing.T, before string, change func(*File)) string {
	t.Helper()
	f, err := Parse("m.hcl", []byte(before))
	if err != nil {
		t.Fatal(err)
	}
	change(f)
	after, err := f.Bytes()
	if err != nil {
		t.Fatalf("%q: %v", before, err)
	}
	return string(after)
}

// Each case runs in every encoding and with both line ends. A | stands for a line's end.
func TestEdits(t *testing.T) {
	a := InServer("a")
	off := func(f *File) { f.Set(a, "enabled", False) }
	on := func(f *File) { f.Set(a, "enabled", "") }
	env := func(name string, value Expr) func(*File) {
		return func(f *File) { f.SetKey(a, []string{"env", name}, value) }
	}
	args := func(index, count int, items ...Expr) func(*File) {
		return func(f *File) { f.Splice(a, "args", index, count, items...) }
	}
	remove := func(f *File) { f.Remove(a) }
	block := Block{Header: Header{"server", "a"}, Comment: "one\ntwo\r\x1b", Attributes: []Attribute{{"url", `"u"`}}}
	for name, c := range map[string]struct {
		before string
		change func(*File)
		after  string
	}{
		"append": {
			`x = 1|# end`, func(f *File) { f.Append(block) },
			`x = 1|# end||server "a" {|  # one|  # two|  url = "u"|}|`,
		},
		"put below another": {`server "z" {} /* z's|# own */|x=1|# old|server "a" {} # a's|`, func(f *File) { f.Put(block) },
			`server "z" {} /* z's|# own */|x=1|# old|server "a" {|  # one|  # two|  url = "u"|} # a's|`},
		"put after a remark": {
			`server "z" {} # z's|server "a" {}|`, func(f *File) { f.Put(block) },
			`server "z" {} # z's|server "a" {|  # one|  # two|  url = "u"|}|`,
		},
		"remove several": {`x = 1||# a's|server "a" {}||server "b" {} # b's||server "c" {}||# d's|server "d" {}|`,
			func(f *File) { f.Remove(InServer("d"), a, InServer("none"), InServer("b")) }, `x = 1||# a's|# b's||server "c" {}||# d's|`},
		"remove neighbours": {
			`x = 1||server "a" {}||server "b" {}|server "c" {}|`, func(f *File) { f.Remove(a, InServer("b")) },
			`x = 1||server "c" {}|`,
		},
		"put": {
			`# old|server "a" {}|x=1|`, func(f *File) { f.Put(block) },
			`# old|server "a" {|  # one|  # two|  url = "u"|}|x=1|`,
		},
		"replace": {"server \"a\" {|\tenabled=true # why|}", off, "server \"a\" {|\tenabled=false # why|}"},
		"aligned": {
			`server "a" {|  deny_tools = [] # c|}|`, off,
			`server "a" {|  deny_tools = [] # c|  enabled    = false|}|`,
		},
		"trailing spaces": {
			`server "a" {|  command = "c"  |}|`, off,
			`server "a" {|  command = "c"  |  enabled = false|}|`,
		},
		"spaces in a list": {
			`server "a" {|  args = [|    1, |  ]|}`, args(1, 0, "2"),
			`server "a" {|  args = [|    1, |    2,|  ]|}`,
		},
		"longer name":   {`server "a" {|  url = "u"|}|`, off, `server "a" {|  url = "u"||  enabled = false|}|`},
		"and back":      {`server "a" {|  url = "u"||  enabled = false|}|`, on, `server "a" {|  url = "u"|}|`},
		"comment stays": {`server "a" {|  enabled = false # flaky|}|`, on, `server "a" {|  # flaky|}|`},
		"empty block":   {`server "a" {}|`, off, `server "a" {|  enabled = false|}|`},
		"one-line block": {
			`server "a" { command = "c" } # d|`, off,
			`server "a" {|  command = "c"|  enabled = false|} # d|`,
		},
		"one-line emptied": {`server "a" { enabled = false }|`, on, `server "a" {}|`},
		"ahead of blocks":  {`server "a" {|  oauth {}|}|`, off, `server "a" {|  enabled = false||  oauth {}|}|`},
		"after a heredoc": {
			`server "a" {|  url = <<E|u|E|}|`, off,
			`server "a" {|  url = <<E|u|E|  enabled = false|}|`,
		},
		"top level": {
			`# head||# own|server "a" {}|`, func(f *File) { f.Set(nil, "bridge", True) },
			`# head||bridge = true||# own|server "a" {}|`,
		},
		"new scope": {`x = 1|`, off, `x = 1||server "a" {|  enabled = false|}|`},
		"new client block": {
			`server "a" {|  url = "u" # c|}|`,
			func(f *File) { f.Set(a.Client("c"), "enabled", False) },
			`server "a" {|  url = "u" # c||  client "c" {|    enabled = false|  }|}|`,
		},
		"client block goes": {
			`server "a" {|  url = "u"||  client "c" {|    enabled = false|  }|}|`,
			func(f *File) { f.Set(a.Client("c"), "enabled", "") }, `server "a" {|  url = "u"|}|`,
		},
		"key added": {
			`server "a" {|  env = { A = 1 }|}`, env("b c", "2"),
			`server "a" {|  env = { A = 1, "b c" = 2 }|}`,
		},
		"key on a new line": {
			`server "a" {|  env = {|    AA = 1, # c|  }|}`, env("B", "2"),
			`server "a" {|  env = {|    AA = 1, # c|    B  = 2|  }|}`,
		},
		"key changed": {
			`server "a" {|  env = { "A" : 1, B = var.b }|}`, env("A", "2"),
			`server "a" {|  env = { "A" : 2, B = var.b }|}`,
		},
		"first key removed": {
			`server "a" {|  env = { A = 1, B = 2 }|}`, env("A", ""), `server "a" {|  env = { B = 2 }|}`,
		},
		"last key removed": {
			`server "a" {|  env = { A = 1, B = 2 }|}`, env("B", ""), `server "a" {|  env = { A = 1 }|}`,
		},
		"only key removed": {`server "a" {|  x = 1|  env = { A = 1 }|}`, env("A", ""), `server "a" {|  x = 1|}`},
		"items replaced": {
			`server "a" {|  args = [1, var.x, 3]|}`, args(2, 1, "4", "5"), `server "a" {|  args = [1, var.x, 4, 5]|}`,
		},
		"items removed": {`server "a" {|  args = [1, 2, 3]|}`, args(1, 2), `server "a" {|  args = [1]|}`},
		"item first": {
			`server "a" {|  args = [|    1,|  ]|}`, args(0, 0, "0"),
			`server "a" {|  args = [|    0,|    1,|  ]|}`,
		},
		"item after comment": {
			`server "a" {|  args = [|    1 # c|  ]|}`, args(1, 0, "2"),
			`server "a" {|  args = [|    1, # c|    2|  ]|}`,
		},
		"remove": {
			`x = 1 # x|# own|/* too|*/|server "a" {|} # beside||# b|server "b" {}|`, remove,
			`x = 1 # x|# own|/* too|*/|# beside||# b|server "b" {}|`,
		},
		"a comment is kept from the next block": {`# a's|server "a" {}|server "b" {}|`, remove, `# a's||server "b" {}|`},
		"and so is one beside":                  {`server "a" {} // a's|server "b" {}|`, remove, `// a's||server "b" {}|`},
		"and one in a block": {
			`server "a" {|  # c's|  client "c" {}|  client "d" {}|}|`, func(f *File) { f.Remove(a.Client("c")) },
			`server "a" {|  # c's||  client "d" {}|}|`,
		},
		"remove with comments": {
			`# head||/* a's|own */|server "a" {} # too||# b's|server "b" {}|`, func(f *File) { f.RemoveWithComments(a[0]) },
			`# head||# b's|server "b" {}|`,
		},
		"remove the middle": {`# head||server "a" {}||server "b" {}|`, remove, `# head||server "b" {}|`},
		"remove the last":   {`x = 1||# own|server "a" {}`, remove, `x = 1||# own|`},
		"the heading stays": {`# head|server "a" {}||x = 1|`, remove, `# head||x = 1|`},
		"remove the first":  {`server "a" {}||x = 1|`, remove, `x = 1|`},
		"format": {
			"server \"a\" {|\tx=1 # c|long=2|}", (*File).Format, `server "a" {|  x    = 1 # c|  long = 2|}|`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, newline := range []string{"\n", "\r\n"} {
				for _, encode := range []func(string) (string, error){
					unicode.UTF8.NewEncoder().String, unicode.UTF8BOM.NewEncoder().String,
					unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
				} {
					before, _ := encode(strings.ReplaceAll(c.before, "|", newline))
					want, _ := encode(strings.ReplaceAll(c.after, "|", newline))
					if got := edited(t, before, c.change); got != want {
						t.Fatalf("got  %q\nwant %q", got, want)
					}
				}
			}
		})
	}
}

func TestServerBlock(t *testing.T) {
	style := Style{host.Machine{Home: "/home/me"}}
	token := spec.Part{Ref: &spec.Ref{Kind: spec.FromFile, Name: "token", Path: "/home/me/t"}}
	got := style.Server(Server{ID: "a", Clients: []string{"c"}, Server: spec.Server{
		Command: spec.Literal("/home/me/bin/a"),
		Args: append(
			spec.Literals("--in=/home/me/x", "/home/meg", "/home/me"), spec.Text{{Text: "${dir}", Raw: true}},
		),
		Env: spec.Pairs{
			{Name: "A", Value: spec.Text{spec.EnvRef("a.b")}},
			{Name: "for", Value: spec.Literal("Bearer ").Append(token)},
		},
		StartupTimeout: 90 * time.Second, AllowTools: []string{},
	}}).String()
	want := `server "a" {
  command = "~/bin/a"
  args    = ["--in=${home}/x", "/home/meg", home, raw("$${dir}")]
  env = {
    A     = env["a.b"]
    "for" = "Bearer ${secret.token}"
  }
  startup_timeout = "90s"
  allow_tools     = []
  clients         = ["c"]
}`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTextStaysText(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("$%{}~\"\\\n\r\x00\x1b\u2028\ufeff\U000e0001é a#")), 0, 8, -1)
	variables := &hcl.EvalContext{
		Variables: map[string]cty.Value{"env": cty.ObjectVal(map[string]cty.Value{"X": cty.StringVal("x")})},
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			before, after := text.Draw(t, "before"), text.Draw(t, "after")
			value := Style{}.Text(spec.Literal(before).Append(spec.EnvRef("X"), spec.Part{Text: after}))
			source := Block{
				Header: Header{Type: "b"}, Comment: before,
				Attributes: []Attribute{{"v", Object([]Attribute{{after, value}})}},
			}.String()
			file, problems := hclsyntax.ParseConfig([]byte(source), "", hcl.InitialPos)
			if problems.HasErrors() {
				t.Fatalf("%s: %v", source, problems)
			}
			got, _ := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["v"].Expr.Value(variables)
			if want := cty.ObjectVal(map[string]cty.Value{after: cty.StringVal(before + "x" + after)}); !got.RawEquals(want) {
				t.Fatalf("%s gives %#v", source, got)
			}
		}
	})
}

func TestLiteral(t *testing.T) {
	for source, want := range map[string]bool{
		`"a"`: true, `["${home}/a", -1, { a = raw("b") }]`: true,
		`env.A`: true, `"a${secret.b}"`: true, `[var.a]`: false, `true ? 1 : 2`: false, `upper("a")`: false,
	} {
		edited(t, "a = "+source, func(f *File) {
			if f.Get(nil, "a").Literal() != want {
				t.Errorf("%s: want %v", source, want)
			}
		})
	}
}

func TestFailedEditIsReported(t *testing.T) {
	for _, change := range []func(*File){
		func(f *File) { f.Set(nil, "b", String("\xff")) },
		func(f *File) { f.SetKey(nil, []string{"a", "K"}, True) },
	} {
		f, _ := Parse("m.hcl", []byte("a = var.a\n"))
		change(f)
		if after, err := f.Bytes(); err == nil {
			t.Errorf("got %q and no error", after)
		}
	}
}

func TestRemovedCommentsAreShown(t *testing.T) {
	before := "# above\nserver \"a\" {\n  # above\n  url = \"https://a/#no\" /* two\n  lines */\n  // token = \"hunter2hunter2\"\n}\n"
	after := edited(t, before, func(f *File) { f.Remove(InServer("a")) })
	var got []string
	for _, note := range RemovedComments("m.hcl", []byte(before), []byte(after)) {
		_, comment, _ := strings.Cut(note.Message, ": ")
		got = append(got, comment)
	}
	if want := []string{"# above", "/* two lines */", `// token = "********"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
