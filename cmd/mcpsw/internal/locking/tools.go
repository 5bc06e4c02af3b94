package locking

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/lockfile"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// ToolChanges is how a server's tools differ from those on record.
type ToolChanges struct {
	Server string `json:"server"`
	Count  int    `json:"count"`
	// Compared is false if there was no record.
	Compared bool       `json:"compared"`
	Added    []string   `json:"added,omitempty"`
	Removed  []string   `json:"removed,omitempty"`
	Reworded []Reworded `json:"reworded,omitempty"`
}

// Reworded is a tool whose definition has changed.
type Reworded struct {
	Name string `json:"name"`
	// Parts are those of the definition that differ, such as description and inputSchema.
	Parts []string `json:"parts"`
	// From and To are the descriptions, if they differ.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Any reports whether there is a difference.
func (t ToolChanges) Any() bool { return len(t.Added)+len(t.Removed)+len(t.Reworded) > 0 }

func (t ToolChanges) String() string {
	var parts []string
	for _, name := range t.Added {
		parts = append(parts, name+" is new")
	}
	for _, name := range t.Removed {
		parts = append(parts, name+" is gone")
	}
	for _, tool := range t.Reworded {
		parts = append(parts, tool.Name+" has changed")
	}
	const most = 5
	if len(parts) > most {
		parts = append(parts[:most], fmt.Sprintf("and %d more", len(parts)-most))
	}
	return strings.Join(parts, ", ")
}

// definitionsOf returns tools as a lock holds them: by name.
func definitionsOf(tools []wire.Object) []lockfile.Tool {
	definitions := []lockfile.Tool{}
	// They were read from JSON, so they can be written as JSON and read again.
	text, _ := json.Marshal(append([]wire.Object{}, tools...))
	_ = json.Unmarshal(text, &definitions)
	slices.SortStableFunc(definitions, compareNames)
	return definitions
}

func compareNames(a, b lockfile.Tool) int { return strings.Compare(a.Name(), b.Name()) }

// compareTools says how a server's tools have changed.
func compareTools(server string, before, after []lockfile.Tool) ToolChanges {
	changes := ToolChanges{Server: server, Count: len(after), Compared: true}
	before = unfingerprinted(before, after)
	former := map[string]lockfile.Tool{}
	for _, tool := range before {
		former[tool.Name()] = tool
	}
	for _, tool := range after {
		was, known := former[tool.Name()]
		delete(former, tool.Name())
		if !known {
			changes.Added = append(changes.Added, tool.Name())
		} else if parts := differingParts(was, tool); len(parts) > 0 {
			changes.Reworded = append(changes.Reworded, reworded(was, tool, parts))
		}
	}
	for _, tool := range before {
		if former[tool.Name()] != nil {
			changes.Removed = append(changes.Removed, tool.Name())
		}
	}
	return changes
}

func differingParts(a, b lockfile.Tool) []string {
	var parts []string
	for _, tool := range []lockfile.Tool{a, b} {
		for part := range tool {
			if !reflect.DeepEqual(a[part], b[part]) {
				parts = lists.AppendNew(parts, part)
			}
		}
	}
	slices.Sort(parts)
	return parts
}

func reworded(before, after lockfile.Tool, parts []string) Reworded {
	r := Reworded{Name: after.Name(), Parts: parts}
	if before.Description() != after.Description() {
		r.From, r.To = before.Description(), after.Description()
	}
	return r
}

// CheckTools compares the tools that a server of the manifest has for a client with those in the lock.
func (l *Locks) CheckTools(m *manifest.Manifest, id, client string, tools []wire.Object) diag.List {
	server := declaredAs(m, id)
	if server == nil {
		return nil
	}
	for _, wanted := range server.Wanted {
		job, tree := l.treeOf(id, wanted)
		if wanted.Client != client || tree == nil {
			continue
		}
		snapshot := tree.Snapshot(id, invocationOf(*job, m))
		if snapshot == nil || snapshot.Tools == nil {
			return nil
		}
		if changes := compareTools(id, snapshot.Tools, definitionsOf(tools)); changes.Any() {
			warning := diag.Warningf(diag.ToolsChanged, "its tools are not those in the lock: %s", changes)
			return diag.List{warning.Next("if that is as it should be, `mcpsw lock %s` shows and records them", id)}
		}
	}
	return nil
}

// invocationOf is a fingerprint of what a server is started with. It is the same on every machine, and nothing that
// could be a credential enters it.
func invocationOf(job packages.Job, m *manifest.Manifest) string {
	own := spec.Server{Args: job.Line.Args}
	for _, variable := range job.Server.Env {
		if !job.Line.Kind.SteeredBy(variable.Name) {
			own.Env = append(own.Env, variable)
		}
	}
	slices.SortFunc(own.Env, func(a, b spec.Pair) int { return strings.Compare(a.Name, b.Name) })
	// The manifest's directory comes first, since the home may hold it.
	portable := strings.NewReplacer(m.Dir, "manifest_dir", job.Machine.Home, "home", `\`, "/")
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", job.Line.Program)
	for site, text := range own.Texts() {
		masked := credential.Redact(credential.Mask(site, text, credential.Possible), m.Private)
		fmt.Fprintf(sum, "%q%q", site.Name, portable.Replace(masked))
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:4])
}

// ToolNames lists the tools that the lock has on record for a server, however it was started.
func (l *Locks) ToolNames(id string) []string {
	var names []string
	for _, tree := range slices.Concat(l.Shared.Trees, l.Local.Trees) {
		for _, snapshot := range tree.Snapshots() {
			if snapshot.Server != id {
				continue
			}
			for _, tool := range snapshot.Tools {
				names = append(names, tool.Name())
			}
		}
	}
	return names
}
