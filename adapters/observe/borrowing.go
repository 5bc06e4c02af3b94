package observe

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/adapters/snapshot"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// findBorrowings finds the clients in use here that also load a file of this run. It adds them to the snapshot.
func (o *Observer) findBorrowings(s *snapshot.Snapshot, r Request) []snapshot.Borrowing {
	inRun := map[string]bool{}
	for d := range s.Files {
		inRun[d.File.Path] = true
	}
	var found []snapshot.Borrowing
	for _, c := range clients.All() {
		if c.Borrows == nil || !r.Selects(c.Name) {
			continue
		}
		borrower := sync.OnceValue(func() *adapters.Target { return o.borrower(s, r.Manifest, c) })
		for _, habit := range c.Borrows {
			lent, b := o.scopeOf(r.Manifest).borrowing(habit)
			if !inRun[lent] || borrower() == nil {
				continue
			}
			t := borrower()
			if remedy, borrows := o.remedy(t, b); borrows {
				found = append(found, snapshot.Borrowing{Borrower: t, File: lent, Remedy: remedy})
			}
		}
	}
	return found
}

// borrower returns a client with its own file read, or nil if it neither takes part nor has ever run here.
func (o *Observer) borrower(s *snapshot.Snapshot, m *manifest.Manifest, c *adapters.Client) *adapters.Target {
	if t := s.Target(c.Name); t != nil && !t.Absent {
		return t
	}
	if !o.hasMarks(c) {
		return nil
	}
	t := o.newTarget(m, c.Name, "")
	o.locate(t, m, o.Environment())
	if t.Usual != nil {
		s.Files[t.Usual] = snapshot.Opened{File: o.File(t.Usual.File, false)}
	}
	return t
}

// remedy says how to end a borrowing. borrows is false if the person has done so.
func (o *Observer) remedy(t *adapters.Target, b adapters.Borrowing) (remedy string, borrows bool) {
	if t.Usual == nil || b.Switch == nil && b.List == nil {
		if t.Client.Dialect.Switch.Key == "" {
			return fmt.Sprintf("add %s to the server's clients, to give it an entry of its own", t.Name), true
		}
		const format = "to prevent that, add it to the server's clients with client %q { enabled = false }"
		return fmt.Sprintf(format, t.Name), true
	}
	path := t.Usual.File.Path
	if b.SettingsFile != "" {
		path = filepath.Join(filepath.Dir(path), b.SettingsFile)
	}
	setting := func(key adapters.Key) tree.Value { return o.Environment().Files.Value(path, t.Client.Format, key...) }
	shown := o.machine.Abbreviate(path)
	if b.List != nil {
		list := setting(b.List)
		const format = "to prevent that, set %s to a list without %q in %s"
		remedy = fmt.Sprintf(format, strings.Join(b.List, "."), b.Label, shown)
		return remedy, list.Kind != tree.List || slices.Contains(list.Texts(), b.Label)
	}
	variable := o.machine.Getenv(b.Variable)
	switchedOff := variable == "0" || variable == "false" || setting(b.Switch).Is(false)
	return fmt.Sprintf("to prevent that, set %s = false in %s", strings.Join(b.Switch, "."), shown), !switchedOff
}
