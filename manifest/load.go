package manifest

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Options are what a manifest is evaluated with.
type Options struct {
	Machine host.Machine
	Catalog Catalog
	// Vars come from --var.
	Vars map[string]string
	// Profiles, unless nil, replace the manifest's active ones.
	Profiles []string
}

// Catalog is all that a manifest needs to know about the built-in clients.
type Catalog struct {
	Names, Defaults []string
	// PluginState lists the clients that take plugin_state.
	PluginState []string
	// Canonical returns the name for any accepted spelling, or "".
	Canonical func(spelling string) string
	Installed func() []string
}

type loader struct {
	Options
	out   *Manifest
	diags diag.List
	files map[string][]byte

	// What prepare found in the text: the first names in expressions, each env.NAME, and any call at all.
	usedRoots      map[string]bool
	env            map[string]cty.Value
	callsFunctions bool

	ctx      *hcl.EvalContext
	bindings map[string]map[string]*binding
	// chain counts the bindings that are being evaluated.
	chain  int
	marked []marked
	budget budget
	// spellings holds the numbers that are not written as they would be printed.
	spellings map[cty.Value]string
	// spelledOperands are those of them that the operations under way were given.
	spelledOperands []cty.Value
	// private holds Manifest.Private. A value maps to true if it is clearly a credential.
	private map[string]bool

	// server is the ID of the block that is being read.
	server string
	// switchedOff is set while that block is one that a condition or a profile leaves out.
	switchedOff bool
}

var topSchema = schema{
	what: "the manifest",
	attributes: []string{
		"clients", "only_installed", "bridge", "profiles", "scope", "mcpsw_path",
		"exclusive", "lazy", "min_release_age",
	},
	blocks: map[string]int{"server": 1, "secret": 1, "variable": 1, "locals": 0, "client": 1},
}

// Load evaluates a manifest and reports every problem in it. The manifest is nil if it does not parse,
// and incomplete if there is any other error.
func Load(src Source, opts Options) (*Manifest, diag.List) {
	identity := Identity(src.Path)
	l := &loader{
		Options: opts,
		out: &Manifest{
			Path: src.Path, LocalPath: LocalPath(src.Path), Identity: identity, Dir: filepath.Dir(identity),
			Scope: User, Clients: map[string]Client{}, Secrets: map[string]*spec.Ref{},
		},
		files:     map[string][]byte{},
		usedRoots: map[string]bool{},
		env:       map[string]cty.Value{},
		spellings: map[cty.Value]string{},
		private:   map[string]bool{},
	}
	body := l.parse(src.Path, src.Text)
	local := l.parse(l.out.LocalPath, src.Local)
	if body == nil || local == nil {
		return nil, l.findings()
	}
	l.out.Blank = len(body.Attributes) == 0 && len(body.Blocks) == 0
	override(body, local)
	if !l.withinServerLimit(body.Blocks) {
		return nil, l.findings()
	}
	l.load(body)
	l.out.Private = l.privateValues()
	return l.out, l.findings()
}

func (l *loader) withinServerLimit(blocks hclsyntax.Blocks) bool {
	servers := 0
	for _, b := range blocks {
		if b.Type == "server" {
			servers++
		}
		if servers > MaxServers {
			l.report(b.DefRange(), TooManyServers())
			return false
		}
	}
	return true
}

func (l *loader) load(body *hclsyntax.Body) {
	l.check(body, topSchema)
	l.readScope(body)
	l.declareBuiltins()
	secrets := l.declareSecrets(body.Blocks)
	l.declareBindings(body.Blocks)
	l.readClients(body.Blocks)
	for _, b := range secrets {
		l.readSecret(b)
	}

	l.readSettings(body)
	inherited := Wanted{
		Bridge: l.boolean(l.attribute(body, "bridge"), false),
		Package: Package{
			Lazy:          l.boolean(l.attribute(body, "lazy"), false),
			MinReleaseAge: l.age(l.attribute(body, "min_release_age")),
		},
	}
	ids := map[string]hcl.Range{}
	for _, b := range body.Blocks {
		if b.Type == "server" && l.unique(ids, b.Labels[0], b) {
			l.server = b.Labels[0]
			l.out.Servers = append(l.out.Servers, l.readServer(b, inherited))
		}
	}
	l.server = ""
	l.checkRenames(ids)
	l.checkNames(ids)
	l.checkProfiles(body)
	// An unknown value has always been reported, so the budget cannot end unseen.
	l.afford(body.SrcRange, 0)
}

// readSettings reads the top-level attributes that are about the manifest as a whole.
func (l *loader) readSettings(body *hclsyntax.Body) {
	m := l.out
	program := l.attribute(body, "mcpsw_path")
	m.Program = l.path(program, false)
	if m.Scope == Project && strings.HasPrefix(m.Program, "~") {
		l.report(program.at, diag.Errorf(diag.InvalidSpec, "a project's entries cannot name mcpsw by way of the home").
			Next("remove mcpsw_path, and have mcpsw on PATH"))
	}
	exclusive := l.attribute(body, "exclusive")
	m.Exclusive = l.boolean(exclusive, false)
	if m.Exclusive && m.Scope != Project {
		l.report(exclusive.at, diag.Errorf(diag.InvalidSpec, "exclusive is for a project's manifest").
			Next("remove it: clients and their plugins keep servers of their own in your personal files"))
	}
	m.OnlyInstalled = l.boolean(l.attribute(body, "only_installed"), false)
	m.Defaults = l.clientsAttribute(body)
	if m.Defaults == nil {
		m.Defaults = l.Catalog.Defaults
	}
	m.Profiles = l.plains(body, "profiles")
	if l.Profiles != nil {
		m.Profiles = l.Profiles
	}
}

// readScope comes first, since the scope decides what home and manifest_dir are.
func (l *loader) readScope(body *hclsyntax.Body) {
	l.ctx = &hcl.EvalContext{}
	v := l.attribute(body, "scope")
	if !v.usable() {
		return
	}
	l.out.Scope = Scope(strings.ToLower(l.plain(v)))
	if l.out.Scope != User && l.out.Scope != Project {
		l.mistyped(v, `"user" or "project"`, `scope = "project"`)
	}
}

// checkRenames refuses a former ID that two servers would claim.
func (l *loader) checkRenames(ids map[string]hcl.Range) {
	renamedTo := map[string]string{}
	for _, s := range l.out.Servers {
		for _, former := range s.RenamedFrom {
			rival := renamedTo[former]
			if _, stillDeclared := ids[former]; stillDeclared {
				rival = "a server of that ID"
			}
			if rival == "" || rival == s.ID {
				renamedTo[former] = s.ID
				continue
			}
			problem := diag.Errorf(diag.InvalidSpec, "%s is renamed from %q, which %s also claims", s.ID, former, rival)
			l.report(ids[s.ID], problem.Next("remove renamed_from"))
		}
	}
}

// checkNames refuses two servers that would claim one entry.
func (l *loader) checkNames(ids map[string]hcl.Range) {
	// An ID is unique, so only a name attribute can cause a clash.
	givenNames := map[string]bool{}
	for _, s := range l.out.Servers {
		for _, w := range s.Variants {
			if w.Name != s.ID {
				givenNames[w.Name] = true
			}
		}
	}
	type entry struct{ client, directory, name string }
	owners := map[entry]string{}
	for _, s := range l.out.Servers {
		for _, w := range s.Wanted {
			if !givenNames[w.Name] {
				continue
			}
			directories := w.Directories
			if directories == nil {
				directories = []string{""}
			}
			for _, directory := range directories {
				key := entry{client: w.Client, directory: directory, name: w.Name}
				if other := owners[key]; other != "" {
					problem := diag.Errorf(diag.InvalidServerID, "%s and %s would both be named %q in %s",
						other, s.ID, w.Name, w.Client)
					l.report(ids[s.ID], problem.Next("give one of them another name"))
				}
				owners[key] = s.ID
			}
		}
	}
}

func (l *loader) checkProfiles(body *hclsyntax.Body) {
	m := l.out
	for _, s := range m.Servers {
		m.KnownProfiles = append(m.KnownProfiles, s.Profiles...)
	}
	slices.Sort(m.KnownProfiles)
	m.KnownProfiles = slices.Compact(m.KnownProfiles)
	for _, name := range m.Profiles {
		if slices.Contains(m.KnownProfiles, name) {
			continue
		}
		hint := "list it in the profiles of a server"
		if len(m.KnownProfiles) > 0 {
			hint = "the profiles are " + strings.Join(m.KnownProfiles, ", ")
		}
		d := diag.Errorf(diag.ManifestInvalid, "no server belongs to the profile %q", name).
			Next("%s", diag.Suggest(name, m.KnownProfiles, hint))
		if l.Profiles != nil {
			l.diags = append(l.diags, d.In(m.Path))
		} else {
			l.report(body.Attributes["profiles"].Expr.Range(), d)
		}
	}
}
