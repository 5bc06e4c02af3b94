package adapters

import (
	"slices"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// personalKeys hold what a person approved on one machine, or a client's own notes. People copy entries
// between clients, so each may turn up in any file.
var personalKeys = []string{
	"autoApprove", "alwaysAllow", "autoAllow", "trust", "metadata", "remoteConfigured", "gallery", "version", "print", "bundled",
	// Where a client does not read these, another tool left them.
	"type", "transport", "transportType", "enabled", "disabled", "source", "remote",
}

// Settings returns the client's own keys that the same server needs on another machine: no logins and no approvals.
func (e *Entry) Settings() tree.Value {
	settings := tree.MapOf()
	for _, leaf := range e.Rest(append([]Field{Connection}, optionalFields...)).Leaves() {
		v, last := leaf.Value, leaf.Path[len(leaf.Path)-1]
		empty := v.Kind != tree.Bool && v.Kind != tree.Number && v.Text == "" && len(v.Items) == 0
		approval := last == "approval_mode" || v.Text == "approve"
		if !empty && !approval && !slices.Contains(personalKeys, leaf.Path[0]) && !slices.Contains(e.dialect.Login, leaf.Path[0]) {
			settings = settings.With(leaf.Path, v)
		}
	}
	return settings
}
