package view

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/jobs"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/locking"
)

// LockResult is an update of the lock as --json shows it.
type LockResult struct {
	Locked []LockedPackage `json:"locked,omitzero"`
	// Dropped are the requests that leave the lock.
	Dropped []string `json:"dropped,omitzero"`
}

// LockedPackage is a request whose tree is new, or whose tools were recorded.
type LockedPackage struct {
	Servers []string `json:"servers"`
	Request string   `json:"request"`
	// From is empty for a new request, and To for one that was not resolved.
	From         string                `json:"from,omitempty"`
	To           string                `json:"to,omitempty"`
	Packages     int                   `json:"packages,omitempty"`
	Dependencies []locking.Dependency  `json:"dependencies,omitempty"`
	Scripts      []locking.Script      `json:"scripts,omitempty"`
	Tools        []locking.ToolChanges `json:"tools,omitempty"`
}

// LockResultOf describes an update.
func LockResultOf(update *locking.Update) LockResult {
	result := LockResult{Locked: []LockedPackage{}, Dropped: []string{}}
	for _, c := range update.Changes {
		if !c.Moves() && len(c.Tools) == 0 {
			continue
		}
		locked := LockedPackage{
			Servers:      c.Servers,
			Request:      c.Request.String(),
			Dependencies: c.Dependencies(),
			Scripts:      c.Scripts(),
			Tools:        c.Tools,
		}
		if c.Before != nil {
			locked.From = c.Before.Roots[0].Release()
		}
		if c.After != nil {
			locked.To, locked.Packages = c.After.Roots[0].Release(), len(c.After.Packages)
		}
		result.Locked = append(result.Locked, locked)
	}
	for _, dropped := range update.Dropped {
		result.Dropped = append(result.Dropped, dropped.Tree.Request.String())
	}
	return result
}

// LockUpdate prints the versions, dependencies and install scripts that an update brings.
func (p *Printer) LockUpdate(update *locking.Update) {
	for _, c := range update.Changes {
		if c.Moves() && c.After != nil {
			p.lockChange(c)
		}
	}
	for _, dropped := range update.Dropped {
		if !dropped.Replaced {
			p.Line(Plain, "%s is no longer needed", dropped.Tree.Roots[0])
		}
	}
}

// NotInLock prints the requests that an update has yet to resolve.
func (p *Printer) NotInLock(update *locking.Update) {
	for _, c := range update.Changes {
		if c.After == nil {
			p.Write(Bold, strings.Join(c.Servers, ", "))
			p.Line(Plain, ": %s is not in the lock", c.Request)
		}
	}
}

func (p *Printer) lockChange(c *locking.Change) {
	p.Write(Bold, strings.Join(c.Servers, ", "))
	root := c.After.Roots[0]
	switch {
	case c.Before != nil && c.Before.Roots[0].Release() != root.Release():
		p.Line(Plain, ": %s -> %s", c.Before.Roots[0], root.Release())
	case c.Before != nil:
		p.Line(Plain, ": %s, with other dependencies", root)
	case len(c.After.Packages) > 1:
		p.Line(Plain, ": %s, with %s", root, Count(len(c.After.Packages)-1, "more package"))
	default:
		p.Line(Plain, ": %s", root)
	}
	for _, d := range c.Dependencies() {
		p.dependency(d)
	}
	for _, script := range c.Scripts() {
		p.script(script, c.Before != nil)
	}
}

func (p *Printer) dependency(d locking.Dependency) {
	switch {
	case d.From == "":
		p.Line(Green, "  + %s %s", d.Name, d.To)
	case d.To == "":
		p.Line(Red, "  - %s %s", d.Name, d.From)
	case d.From == d.To:
		p.Line(Yellow+Bold, "  ! %s %s has other files under the same version", d.Name, d.To)
	default:
		p.Line(Plain, "  ~ %s %s -> %s", d.Name, d.From, d.To)
	}
}

func (p *Printer) script(script locking.Script, compared bool) {
	if !script.New {
		return
	}
	scripts, fate := "install scripts", "do not run"
	if compared {
		scripts = "new install scripts"
	}
	if script.Runs {
		fate = "run"
	}
	p.Line(Yellow, "  ! %s %s has %s, which %s", script.Name, script.Version, scripts, fate)
}

// ToolChanges prints the tools that an update has recorded, and how they differ from those before.
func (p *Printer) ToolChanges(update *locking.Update) {
	for _, c := range update.Changes {
		// A server is started once for each way in which its clients run it, mostly with the same outcome.
		isSame := func(a, b locking.ToolChanges) bool { return reflect.DeepEqual(a, b) }
		for _, tools := range slices.CompactFunc(slices.Clone(c.Tools), isSame) {
			p.toolChanges(tools)
		}
	}
}

func (p *Printer) toolChanges(tools locking.ToolChanges) {
	p.Write(Bold, tools.Server)
	p.Write(Plain, ": ", Count(tools.Count, "tool"))
	if tools.Compared && !tools.Any() {
		p.Write(Plain, ", as before")
	}
	p.End()
	for _, name := range tools.Removed {
		p.Line(Red, "  - %s", name)
	}
	for _, name := range tools.Added {
		p.Line(Green, "  + %s", name)
	}
	for _, tool := range tools.Reworded {
		p.Line(Yellow, "  ~ %s: %s", tool.Name, strings.Join(tool.Parts, ", "))
		// In full, since a description is an instruction to the model.
		if tool.From != tool.To {
			p.indented(Faint, 6, "was: "+Unwrapped(tool.From))
			p.indented(Plain, 6, "now: "+Unwrapped(tool.To))
		}
	}
}

// Progress shows on a terminal how far some jobs have come. It clears the line when all are done.
func (c *Console) Progress(doing string) jobs.Progress {
	return func(done, total int, running []string) {
		switch {
		case c.JSON():
		case done == total:
			c.Status("")
		default:
			c.Status(Clean(fmt.Sprintf("%s (%d of %d done): %s", doing, done, total, strings.Join(running, ", "))))
		}
	}
}
