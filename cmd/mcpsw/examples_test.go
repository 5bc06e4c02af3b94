package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestDocsExamples runs the fenced blocks of each page of the manual, as the script of its name in testdata/docs
// directs. It fails if a block is left out. What happens to a block depends on the words after its opening fence:
//
//	console      Each "$ " line runs in bash, and its output is compared. Three dots stand for any text, and
//	             "[y/N] y" answers a prompt. A command may fail only if an error or "echo $?" follows it.
//	sh           It runs, and must succeed.
//	hcl          It must be a valid manifest.
//	file=PATH    It is written to that file, or added to it with append=PATH.
//	shows=PATH   The file must have those lines.
//	text, norun  Nothing happens. This is for diagrams, and for the commands that build or test mcpsw itself.
//
// In a script, "doc HEADING..." runs the blocks under those headings, and "doc" all that are left. "swap SHOWN REAL"
// lets the page show a public address where the test uses a local one. The home is shown as /home/me, and
// $WORK/bin is on PATH for stand-ins.
func TestDocsExamples(t *testing.T) {
	params := scriptParams("../../testdata/docs")
	setUpScript := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setUpScript(env)
		env.Cd = env.Getenv("HOME")
		env.Setenv("PATH", filepath.Join(env.WorkDir, "bin")+":"+env.Getenv("PATH"))
		page := readPage(t, strings.TrimPrefix(filepath.Base(env.WorkDir), "script-"))
		page.swap("/home/me", env.Getenv("HOME"))
		env.Values[pageKey{}] = page
		env.Defer(func() { page.close(t) })
		return err
	}
	params.Cmds["doc"] = runSections
	params.Cmds["swap"] = func(ts *testscript.TestScript, _ bool, args []string) { pageOf(ts).swap(args[0], args[1]) }
	testscript.Run(t, params)
}

func TestDocsPagesHaveScripts(t *testing.T) {
	for _, path := range manualPages() {
		name := strings.TrimSuffix(filepath.Base(path), ".md")
		script, _ := os.ReadFile(filepath.Join(root, "testdata", "docs", name+".txtar"))
		if len(readPage(t, name).blocks) > 0 && !regexp.MustCompile(`(?m)^doc\b`).Match(script) {
			t.Errorf("testdata/docs/%s.txtar must run the examples of %s.md", name, name)
		}
	}
}

// page is a page of the manual while its examples run.
type page struct {
	path   string
	text   string
	blocks []*block
	// toReal and toShown are pairs of texts for a strings.Replacer.
	toReal, toShown []string
}

// block is a fenced block.
type block struct {
	heading, language string
	// options are the words after the language, such as file=PATH.
	options map[string]string
	// text is what stands between the fences, from the page's byte offset on.
	text   string
	offset int
	// updated replaces the text, if it is set.
	updated string
	ran     bool
}

type pageKey struct{}

func pageOf(ts *testscript.TestScript) *page { return ts.Value(pageKey{}).(*page) }

var headingOrBlock = regexp.MustCompile("(?ms)^#+ ([^\n]*)$|^```([^\n]*)\n(.*?)^```$")

func readPage(t *testing.T, name string) *page {
	p := &page{path: "docs/" + name + ".md"}
	if name == "README" || name == "CHANGELOG" {
		p.path = name + ".md"
	}
	p.text = readDoc(t, p.path)
	heading := ""
	for _, at := range headingOrBlock.FindAllStringSubmatchIndex(p.text, -1) {
		if at[2] >= 0 {
			heading = p.text[at[2]:at[3]]
			continue
		}
		b := &block{heading: heading, options: map[string]string{}, text: p.text[at[6]:at[7]], offset: at[6]}
		language, options, _ := strings.Cut(p.text[at[4]:at[5]], " ")
		b.language = language
		for option := range strings.FieldsSeq(options) {
			key, value, _ := strings.Cut(option, "=")
			b.options[key] = cmp.Or(value, "yes")
		}
		if b.language != "text" && b.options["norun"] == "" {
			p.blocks = append(p.blocks, b)
		}
	}
	return p
}

// swap lets the page show one text, such as a public URL, where the test uses another.
func (p *page) swap(shown, actual string) {
	p.toReal = append([]string{shown, actual}, p.toReal...)
	p.toShown = append([]string{actual, shown}, p.toShown...)
}

func (p *page) asReal(text string) string  { return strings.NewReplacer(p.toReal...).Replace(text) }
func (p *page) asShown(text string) string { return strings.NewReplacer(p.toShown...).Replace(text) }

// close fails if the script left a block out, and saves the transcripts that were updated.
func (p *page) close(t *testing.T) {
	text := p.text
	for _, b := range slices.Backward(p.blocks) {
		if b.updated != "" {
			text = text[:b.offset] + b.updated + text[b.offset+len(b.text):]
		}
	}
	// A script that ran no block was skipped, or has failed already.
	begun := slices.ContainsFunc(p.blocks, func(b *block) bool { return b.ran })
	if i := slices.IndexFunc(p.blocks, func(b *block) bool { return !b.ran }); i >= 0 && begun {
		t.Errorf("%s: the example under %q was not run", p.path, p.blocks[i].heading)
	}
	if text == p.text {
		return
	}
	if err := os.WriteFile(filepath.Join(root, p.path), []byte(text), 0o644); err != nil {
		t.Error(err)
	}
}

// doc [HEADING...] runs the page's blocks under those headings, or all that are left, in one shell session.
func runSections(ts *testscript.TestScript, _ bool, headings []string) {
	p := pageOf(ts)
	for _, heading := range headings {
		if !slices.ContainsFunc(p.blocks, func(b *block) bool { return b.heading == heading }) {
			ts.Fatalf("%s has no example under %q", p.path, heading)
		}
	}
	sh := newShell(ts)
	for _, b := range p.blocks {
		if slices.Contains(headings, b.heading) || len(headings) == 0 && !b.ran {
			b.ran = true
			if err := p.run(b, sh); err != nil {
				ts.Fatalf("%s, under %q: %v", p.path, b.heading, err)
			}
		}
	}
}

func (p *page) run(b *block, sh *shell) error {
	text := p.asReal(b.text)
	switch {
	case b.options["file"] != "":
		return sh.must(fmt.Sprintf(`mkdir -p "$(dirname %[1]s)" && cat > %[1]s`, b.options["file"]), text)
	case b.options["append"] != "":
		return sh.must("cat >> "+b.options["append"], "\n"+text)
	case b.options["shows"] != "":
		content, _ := sh.run("cat "+b.options["shows"], "")
		return compare("...\n"+b.text+"...\n", p.asShown(content))
	case b.language == "hcl":
		return sh.must(`dir=$(mktemp -d) && cat > "$dir/m.hcl" && mcpsw validate -f "$dir/m.hcl" --home "$dir"`, text)
	case b.language == "sh":
		return sh.must("set -e\n"+text, "")
	case b.language == "console":
		return p.runTranscript(b, sh)
	default:
		return fmt.Errorf("a %q block needs file=, append= or shows=", b.language)
	}
}

// exchange is a command, which may go on over lines that end in a backslash, and its output.
var exchange = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*\n)((?:(?:[^$\n].*|\$\S.*)?\n)*)`)

// consent is a prompt that the transcript answers with yes. What is typed is no part of the output.
var consent = regexp.MustCompile(`(\[[yY]/[nN]\] )y\n`)

func (p *page) runTranscript(b *block, sh *shell) error {
	if !strings.HasPrefix(b.text, "$ ") {
		return errors.New("a transcript starts with a $ and a command")
	}
	updated := ""
	exchanges := exchange.FindAllStringSubmatch(b.text, -1)
	for i, match := range exchanges {
		command, want := match[1], match[2]
		output, code := sh.runConsenting(p.asReal(command), len(consent.FindAllString(want, -1)))
		output = p.asShown(output)
		codeIsShown := i+1 < len(exchanges) && strings.HasPrefix(exchanges[i+1][1], "echo $?")
		if code != 0 && !codeIsShown && !strings.Contains(want, "error mcp.") {
			return fmt.Errorf("$ %s%sexit code %d", command, output, code)
		}
		err := compare(consent.ReplaceAllString(want, "$1"), output)
		if err != nil && os.Getenv("MCPSW_UPDATE") == "" {
			return fmt.Errorf("$ %s%w", command, err)
		}
		if err != nil {
			want = strings.NewReplacer("[y/N] ", "[y/N] y\n", "[Y/n] ", "[Y/n] y\n").Replace(output)
		}
		updated += "$ " + command + want
	}
	b.updated = updated
	return nil
}

// compare lets three dots stand for any text within a line or, on a line of their own, for any lines.
func compare(want, got string) error {
	pattern := ""
	for line := range strings.Lines(strings.TrimRight(want, "\n") + "\n") {
		if strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")
		}
	}
	if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(strings.TrimRight(got, "\n") + "\n") {
		return fmt.Errorf("the page shows\n%s\nbut it is\n%s", want, got)
	}
	return nil
}

// shell runs commands as if they were typed into one shell: directory, exports and $? carry over.
type shell struct {
	ts *testscript.TestScript
	// state is a file of commands that restore them.
	state string
}

const saveState = `code=$?; { export -p; printf 'cd %q\n(exit %d)\n' "$PWD" $code; } > "$0"`

func newShell(ts *testscript.TestScript) *shell {
	sh := &shell{ts: ts, state: filepath.Join(ts.Getenv("WORK"), "shell-state")}
	ts.Check(ts.Exec("bash", "-c", saveState, sh.state))
	return sh
}

func (sh *shell) command(script string) *exec.Cmd {
	prelude := "trap '" + strings.ReplaceAll(saveState, "'", `'\''`) + "' EXIT\n. \"$0\" 2>/dev/null\n"
	cmd := exec.Command("bash", "-c", prelude+script, sh.state)
	cmd.Env, cmd.Dir = []string{"HOME=" + sh.ts.Getenv("HOME")}, sh.ts.Getenv("WORK")
	return cmd
}

func (sh *shell) finish(cmd *exec.Cmd) (output string, code int) {
	combined, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		sh.ts.Check(err)
	}
	return string(combined), cmd.ProcessState.ExitCode()
}

func (sh *shell) run(script, input string) (output string, code int) {
	cmd := sh.command(script)
	cmd.Stdin = strings.NewReader(input)
	return sh.finish(cmd)
}

// runConsenting runs a command whose input is a terminal, on which a person answers yes so many times.
func (sh *shell) runConsenting(script string, times int) (output string, code int) {
	if times == 0 {
		return sh.run(script, "")
	}
	keyboard, terminal, err := pty.Open()
	sh.ts.Check(err)
	defer keyboard.Close()
	defer terminal.Close()
	const endOfInput = "\x04"
	_, err = keyboard.WriteString(strings.Repeat("y\n", times) + strings.Repeat(endOfInput, 8))
	sh.ts.Check(err)
	cmd := sh.command(script)
	cmd.Stdin = terminal
	return sh.finish(cmd)
}

func (sh *shell) must(script, input string) error {
	if output, code := sh.run(script, input); code != 0 {
		return fmt.Errorf("%s\n%s%sexit code %d", script, input, output, code)
	}
	return nil
}
