package main

import (
	"go/doc"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsw/mcpsw/adapters/clients"
)

const module = "github.com/mcpsw/mcpsw/"

// layers are the top-level folders. Each may import those before it.
var layers = []string{"manifest", "adapters", "plan", "apply", "cmd"}

// guard keeps some imports to the packages that have a reason for them. A name that ends in /... covers a tree.
type guard struct {
	what    string
	imports []string
	allowed []string
}

// reachGuards also hold for what a package gets through other packages of this module.
var reachGuards = []guard{
	{
		what:    "the terminal",
		imports: []string{"golang.org/x/term", "github.com/alecthomas/kong", "cmd/mcpsw/internal/view"},
		allowed: []string{"cmd/mcpsw", "cmd/mcpsw/internal/view"},
	},
	{
		what:    "the network",
		imports: []string{"net", "net/http/...", "golang.org/x/oauth2/...", "github.com/modelcontextprotocol/..."},
		allowed: []string{"cmd/...", "adapters/market/...", "adapters/web"},
	},
	{
		what:    "processes",
		imports: []string{"os/exec", "os/signal"},
		allowed: []string{"cmd/..."},
	},
}

// importGuards hold for a package's own imports.
var importGuards = []guard{
	{
		what:    "the disk",
		imports: []string{"os", "manifest/disk"},
		allowed: []string{
			"manifest", "manifest/disk", "manifest/draft", "manifest/lockfile", "adapters/observe",
			"adapters/snapshot", "adapters/web", "apply/...", "cmd/...",
		},
	},
	{
		what:    "the steps that touch clients' files",
		imports: []string{"adapters/observe", "apply", "apply/state", "apply/planfile"},
		allowed: []string{"apply/...", "cmd/mcpsw/internal/workspace"},
	},
}

func covers(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		tree, isTree := strings.CutSuffix(pattern, "/...")
		return name == tree || isTree && strings.HasPrefix(name, tree+"/")
	})
}

// sourcePackage is a package's files for all systems, without its tests.
type sourcePackage struct {
	imports []string
	comment string
	// sources are the files' texts, by path.
	sources map[string]string
}

// readPackages returns the module's packages by their directory, which is also how their imports name them.
func readPackages(t *testing.T) map[string]*sourcePackage {
	packages := map[string]*sourcePackage{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source := readDoc(t, name)
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		p := packages[path.Dir(name)]
		if p == nil {
			p = &sourcePackage{sources: map[string]string{}}
			packages[path.Dir(name)] = p
		}
		p.sources[name] = source
		p.comment += file.Doc.Text()
		for _, imported := range file.Imports {
			p.imports = append(p.imports, strings.TrimPrefix(strings.Trim(imported.Path.Value, `"`), module))
		}
		slices.Sort(p.imports)
		p.imports = slices.Compact(p.imports)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

// reach returns all that a package imports, itself or through the module's other packages, with a way to each.
func reach(packages map[string]*sourcePackage, name string) map[string]string {
	ways := map[string]string{name: name}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		if packages[queue[0]] == nil {
			continue
		}
		for _, imported := range packages[queue[0]].imports {
			if ways[imported] == "" {
				ways[imported] = ways[queue[0]] + " > " + imported
				queue = append(queue, imported)
			}
		}
	}
	return ways
}

func layerOf(name string) int {
	top, _, _ := strings.Cut(name, "/")
	return slices.Index(layers, top)
}

func TestLayersImportOneWay(t *testing.T) {
	for name, p := range readPackages(t) {
		for _, imported := range p.imports {
			if layerOf(imported) > layerOf(name) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

func TestLayersKeepToTheirJobs(t *testing.T) {
	packages := readPackages(t)
	for name, p := range packages {
		for imported, way := range reach(packages, name) {
			for _, g := range reachGuards {
				if covers(g.imports, imported) && !covers(g.allowed, name) {
					t.Errorf("%s reaches %s: %s", name, g.what, way)
				}
			}
		}
		for _, imported := range p.imports {
			for _, g := range importGuards {
				if covers(g.imports, imported) && !covers(g.allowed, name) {
					t.Errorf("%s imports %s: %s", name, g.what, imported)
				}
			}
		}
	}
}

func TestLayersAreDescribedInOneSentence(t *testing.T) {
	for name, p := range readPackages(t) {
		sentence := new(doc.Package).Synopsis(p.comment)
		if sentence == "" || slices.Contains(strings.Fields(sentence), "and") {
			t.Errorf("%s needs a package comment whose first sentence gives it one job: %q", name, sentence)
		}
	}
}

// homonyms are the packages in which a client's name is a word of some protocol.
var homonyms = map[string][]string{
	"cursor": {"adapters/market/...", "cmd/mcpsw/internal/bridge/...", "cmd/mcpsw/internal/doctor/..."},
}

func TestLayersLeaveClientsNamesToTheirFacts(t *testing.T) {
	for name, p := range readPackages(t) {
		// What people paste is told apart by the names of the programs that it was written for.
		if name == "adapters/clients" || name == "adapters/paste" {
			continue
		}
		for file, source := range p.sources {
			for _, client := range clients.All() {
				if strings.Contains(source, `"`+client.Name+`"`) && !covers(homonyms[client.Name], name) {
					t.Errorf("%s names %s", file, client.Name)
				}
			}
		}
	}
}
