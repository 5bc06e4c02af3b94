package workspace

import (
	"context"

	"github.com/mcpsw/mcpsw/adapters/market"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/locking"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/edit"
)

// Move is the search for the version that a server's block should name.
type Move struct {
	Server *manifest.Declared
	// Pin is nil unless there is a lock, and the server names an exact version.
	Pin *locking.Pin
	// MovesOwnPin lets a version move that no listing chose.
	MovesOwnPin bool

	upgrade  market.Upgrade
	problems diag.List
}

// VersionChange is a server's move from one version to another.
type VersionChange struct {
	Server string `json:"server"`
	From   string `json:"from"`
	To     string `json:"to"`
}

// Find asks the server's marketplace or, if it has none, its registry. Moves may be found side by side.
func (m *Move) Find(ctx context.Context, listings *market.Client) {
	if m.Server.Source != "" {
		m.upgrade, m.problems = listings.Upgrade(ctx, m.Server.Source, m.Server.Base)
	}
	switch {
	case m.Pin == nil:
	case m.Server.Source == "":
		m.findNewest(ctx)
	case m.Pin.VersionIn(m.upgrade.New) != "":
		m.holdBack(ctx)
	}
}

func (m *Move) findNewest(ctx context.Context) {
	newest := m.Pin.Newest(ctx, "")
	switch {
	case newest == m.Pin.Version:
	case m.MovesOwnPin:
		m.upgrade = market.Upgrade{Old: m.Pin.Written, New: m.Pin.At(newest)}
	default:
		note := diag.Notef(diag.HeldBack, "%s is out, but the manifest names %s", m.Pin.At(newest), m.Pin.Version)
		m.problems = append(m.problems, note.Next("`mcpsw upgrade %s --latest` moves to it", m.Server.ID))
	}
}

// holdBack keeps a listing's version out until it is old enough. The source stays too, so a later upgrade goes on.
func (m *Move) holdBack(ctx context.Context) {
	listed := m.Pin.VersionIn(m.upgrade.New)
	newest := m.Pin.Newest(ctx, listed)
	if newest == listed {
		return
	}
	note := diag.Notef(diag.HeldBack, "%s is listed, but is too young or not in its registry", m.upgrade.New)
	m.problems = append(m.problems, note.Next("upgrade again later, or lower min_release_age"))
	m.upgrade = market.Upgrade{}
	if newest != m.Pin.Version {
		m.upgrade = market.Upgrade{Old: m.Pin.Written, New: m.Pin.At(newest)}
	}
}

// ApplyMove makes a move in the draft. It returns the change, if there is one, and what was found on the way.
func (e *Edit) ApplyMove(m *Move) (*VersionChange, diag.List) {
	change, problems := e.applyUpgrade(m.Server, m.upgrade)
	var placed diag.List
	for _, problem := range append(m.problems, problems...) {
		placed = append(placed, problem.For("", m.Server.ID).At(m.Server.Place))
	}
	return change, placed
}

func (e *Edit) applyUpgrade(server *manifest.Declared, u market.Upgrade) (*VersionChange, diag.List) {
	if u.New != "" && !e.Draft.ReplaceArgument(server.ID, u.Old, u.New) {
		warning := diag.Warningf(diag.ListingChanged, "%s is out, but the argument %s is computed", u.New, u.Old)
		return nil, diag.List{warning.Next("change it by hand")}
	}
	var change *VersionChange
	if u.Source != "" {
		// A source that is computed stays as it is.
		if err := e.Draft.Set(edit.InServer(server.ID), "source", edit.String(u.Source)); err == nil {
			change = &VersionChange{Server: server.ID, From: server.Source, To: u.Source}
		}
	}
	if u.New != "" {
		change = &VersionChange{Server: server.ID, From: u.Old, To: u.New}
	}
	return change, nil
}
