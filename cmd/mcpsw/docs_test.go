package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/adapters/observe"
	"github.com/mcpsw/mcpsw/manifest/host"
)

const root = "../.."

func readDoc(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// userFileCell shows a client's file on Linux, or else on the one system that has the client.
func userFileCell(c *adapters.Client, machine host.Machine) string {
	remarks := map[string]string{"darwin": ", on macOS only", "windows": ", on Windows only"}
	for _, machine.OS = range []string{"linux", "darwin", "windows"} {
		if path := c.Locate(observe.Glance(machine)); path != "" {
			return "`" + machine.Abbreviate(path) + "`" + remarks[machine.OS]
		}
	}
	return ""
}

func TestDocsClientTable(t *testing.T) {
	machine := newHome(t).machine()
	code := func(text string) string { return strings.TrimPrefix("`"+text+"`", "``") }
	table := "| Client | User file | Project file | Transports | Also takes | Evidence |\n|---|---|---|---|---|---|\n"
	for _, c := range clients.All() {
		project := append(c.ForProject().Project, "")[0]
		abilities := c.Dialect.Abilities()
		transports := strings.Trim(fmt.Sprint(abilities.Transports), "[]")
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s | %s |\n", c.Name, userFileCell(c, machine), code(project),
			transports, strings.Join(abilities.Attributes, " "), c.Evidence)
	}
	doc := readDoc(t, "docs/clients.md")
	marked := regexp.MustCompile(`(?s)<!-- table -->\n.*<!-- end -->`)
	want := marked.ReplaceAllLiteralString(doc, "<!-- table -->\n"+table+"<!-- end -->")
	if os.Getenv("MCPSW_UPDATE") != "" {
		if err := os.WriteFile(filepath.Join(root, "docs/clients.md"), []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if doc != want || !strings.Contains(doc, table) {
		t.Error("the table in docs/clients.md is out of date: run this test with MCPSW_UPDATE=1")
	}
}

func TestDocsCoverCommandsAndCodes(t *testing.T) {
	h := newHome(t)
	names := []string{"secret set", "secret list", "secret restore", "secret remove"}
	for _, c := range commands() {
		names = append(names, c.name)
	}
	for _, name := range names {
		if !strings.Contains(readDoc(t, "docs/commands.md"), "`"+name) {
			t.Errorf("docs/commands.md lacks %s", name)
		}
		_, example, _ := strings.Cut(h.must(strings.Fields(name+" --help")...).stdout, "Example")
		if !strings.Contains(example, "mcpsw "+name) {
			t.Errorf("the help of %s has no example", name)
		}
	}
	for _, code := range regexp.MustCompile(`mcp\.\w+`).FindAllString(readDoc(t, "manifest/diag/diag.go"), -1) {
		if !strings.Contains(readDoc(t, "docs/diagnostics.md"), "`"+code+"`") {
			t.Errorf("docs/diagnostics.md lacks %s", code)
		}
	}
}

// manualPages returns the path of each page of the manual, from the repository's root.
func manualPages() []string {
	pages, _ := fs.Glob(os.DirFS(root), "docs/*.md")
	return append(pages, "README.md", "CHANGELOG.md")
}

// anchorsOf returns the names by which a link can point to a page's headings.
func anchorsOf(text string) []string {
	var anchors []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(text, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestDocsLinksResolve(t *testing.T) {
	localLink := regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`)
	for _, page := range manualPages() {
		for _, link := range localLink.FindAllStringSubmatch(readDoc(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(readDoc(t, target)), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
		if page != "README.md" && !strings.Contains(readDoc(t, "README.md"), "]("+page+")") {
			t.Errorf("README.md does not lead to %s", page)
		}
	}
}
