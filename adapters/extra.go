package adapters

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// addExtra lays the native keys into the entry, and refuses those that a field of ours has.
func (d *delivery) addExtra(w *writer) diag.List {
	var problems diag.List
	ours := w.fields
	for _, leaf := range d.server.Extra.Leaves() {
		name := strings.Join(leaf.Path, ".")
		if err := d.to.Format.CanEncode(leaf.Value); err != nil {
			const format = "extra sets %s to a value that %s's file cannot hold: %v"
			problem := diag.Errorf(diag.InvalidSpec, format, name, d.to.Name, err)
			problems = append(problems, problem.Next("remove that key from extra"))
		}
		for _, field := range ours {
			if d.to.Dialect.overlaps(field, leaf.Path) {
				const format = "extra sets %s, which mcpsw writes for the server's %s"
				problem := diag.Errorf(diag.InvalidSpec, format, name, field)
				problem = problem.Next("remove it from extra, and set the attribute in the client block")
				problems = append(problems, problem)
			}
		}
		w.own(ExtraField(leaf.Path), leaf.Path, leaf.Value)
	}
	return problems
}

// overlaps reports whether a path is, holds or lies within one of the keys of a field.
func (d *Dialect) overlaps(field Field, path Key) bool {
	if field == Connection && path[0] == d.Keys.Nested {
		return true
	}
	return slices.ContainsFunc(d.keys(field), func(key Key) bool {
		shared := min(len(key), len(path))
		return slices.Equal(key[:shared], path[:shared])
	})
}

// essentialKeys are the native keys without which a server lacks its credentials, or shows tools that were hidden.
// People copy entries between clients, so each may turn up in any file.
var essentialKeys = []string{
	"envFile", "env_file", "headersHelper", "http_headers_helper",
	"auth", "oauth", "oauthClient", "oauthClientId", "oauthClientSecret", "oauth_client_id", "client_id",
	"authProviderType", "api_key_env", "client_cert", "clientCert", "tls",

	"includeTools", "excludeTools", "enabledTools", "disabledTools", "enabled_tools", "disabled_tools",
	"allowedTools", "blockedTools", "available_tools", "toolFilter", "toolExposure", "exposure",
}

// checkEssentials warns when another client's extra has a key that the server depends on. A block for this client
// shows that the person has thought of it.
func (d *delivery) checkEssentials() diag.List {
	wanted := &d.order.Wanted
	if len(wanted.Extras) == 0 || d.server.Disabled() {
		return nil
	}
	for _, other := range slices.Sorted(maps.Keys(wanted.Extras)) {
		keys := EssentialKeys(wanted.Extras[other])
		if len(keys) == 0 {
			continue
		}
		const format = "%s gets this server without %s, which only %s has"
		warning := diag.Warningf(diag.UnsupportedField, format, d.to.Name, strings.Join(keys, " and "), other)
		const next = "say the same in the server's own attributes, " +
			"or give %s an empty client block if it can do without"
		return diag.List{warning.Next(next, d.to.Name)}
	}
	return nil
}

// EssentialKeys lists the native keys in an extra that a server depends on.
func EssentialKeys(extra tree.Value) []string {
	var keys []string
	for _, member := range extra.Members {
		switchedOff := member.Value.Is(false) || member.Value.Kind == tree.Null
		if slices.Contains(essentialKeys, member.Key) && !switchedOff {
			keys = append(keys, member.Key)
		}
	}
	return keys
}
