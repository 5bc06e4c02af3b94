package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/edit"
	"github.com/mcpsw/mcpsw/manifest/tree"
	"github.com/mcpsw/mcpsw/plan"
)

// revision is what a client's entry makes of a declared server.
type revision struct {
	found
	keeper *keeper
	record *plan.Record
	// wanted is the server as the manifest has it, and next as it is to become.
	wanted, next manifest.Server
	// written is the entry that the manifest stands for.
	written *adapters.Entry
	changes []change
	// rotated holds the new values of secrets, and refused what cannot be taken.
	rotated map[*manifest.Secret]string
	refused []string
}

// unknown stands in for an inline secret that has no value on this machine.
const unknown = "\x00"

// reconcile takes the hand edits to a declared server's entries.
func (im *importer) reconcile(s *manifest.Declared, entries []found) {
	k := im.keeperOf(s.ID, serversOf(s)...)
	var revisions []*revision
	for _, f := range entries {
		i := slices.IndexFunc(s.Targets, func(t manifest.Target) bool { return t.Client == f.client.Name })
		if r := im.revise(k, s.Targets[i], f); r != nil {
			revisions = append(revisions, r)
		}
	}
	taken, rotated := Taken{Server: s.ID}, map[*manifest.Secret]string{}
	for _, r := range revisions {
		var changed []string
		for secret, value := range r.rotated {
			if other, ok := rotated[secret]; ok && other != value {
				r.refuse("%s has another new value in another client", secret)
				continue
			}
			im.SetValue(secret, value)
			rotated[secret], changed = value, append(changed, secret.String())
		}
		slices.Sort(changed)
		for _, c := range r.changes {
			if im.write(s, r, c, revisions) {
				changed = append(changed, strings.Join(c.path, "."))
			}
		}
		if len(changed) > 0 {
			taken.Clients = append(taken.Clients, r.client.Name)
			taken.Changed = append(taken.Changed, slices.DeleteFunc(changed, func(name string) bool { return slices.Contains(taken.Changed, name) })...)
		}
		for _, reason := range r.refused {
			im.report(r.about(diag.Warningf(diag.NotImported, "an edit was not taken: %s", reason).
				Next("change the manifest by hand, or undo the edit with `mcpsw apply --force`")).For(r.client.Name, s.ID))
		}
		if r.refused == nil && (len(changed) > 0 || r.record == nil || r.edited(adapters.Connection)) {
			im.claimed = append(im.claimed, claim{r.found, s.ID})
		}
	}
	if taken.Clients != nil {
		im.fileOf(edit.InServer(s.ID), "").Append(k.blocks()...)
		im.Taken = append(im.Taken, taken)
	}
}

// revise compares an entry with what the manifest wants, and returns nil if there is nothing to compare.
func (im *importer) revise(k *keeper, wanted manifest.Target, f found) *revision {
	r := &revision{found: f, keeper: k, wanted: wanted.Server, next: wanted.Server, rotated: map[*manifest.Secret]string{}}
	if record := im.records[slotKey(f.slot())]; record != nil && (record.Manifest == im.Manifest.Identity || im.Ledger.Gone[record.Manifest]) {
		r.record = record
	}
	wanted.Server = wanted.Server.Rewrite(func(_ manifest.Site, text manifest.Text) manifest.Text { return r.filled(text) })
	if r.written = f.client.Deliver(f.client.DialectAt(f.at), wanted).Entry; r.written == nil || f.client.IsStranded(f.at) {
		return nil
	}
	if fault := f.entry.Fault(); fault != "" {
		r.refuse("the entry is invalid: %s", fault)
		return r
	}
	got, _, _ := meaning(f.entry, im.options.Machine)
	if r.edited(adapters.Connection) {
		if r.bothChanged() && !im.asked(k.id, f.name()) {
			r.refuse("the manifest has changed too; `mcpsw import %s` takes the client's side", k.id)
		} else {
			seen, _, _ := meaning(r.written, im.options.Machine)
			r.takeConnection(seen, got)
		}
	}
	r.takeOptions(got)
	r.changes = differences(im.style, r.wanted, r.next)
	return r
}

func (r *revision) refuse(format string, args ...any) {
	r.refused = append(r.refused, fmt.Sprintf(format, args...))
}

// filled returns a text as the client's file should have it, with the inline secrets in place.
func (r *revision) filled(text manifest.Text) (out manifest.Text) {
	for _, p := range text {
		if p.Ref != nil && p.Ref.Inlined(r.client.Name) {
			value, err := r.keeper.Reveal(p.Ref)
			if p = (manifest.Part{Text: value}); err != nil {
				p.Text = unknown
			}
		}
		out = out.Append(p)
	}
	return out
}

// recorded returns the fingerprint that a field had when it was last written.
func (r *revision) recorded(field adapters.Field) (string, bool) {
	if r.record != nil {
		for _, f := range r.record.Fields {
			if f.Name == field {
				return f.Fingerprint, true
			}
		}
	}
	return "", false
}

// edited reports whether a field differs because of the client's side, and not because an apply is pending.
func (r *revision) edited(field adapters.Field) bool {
	if r.entry.Same(r.written, field) {
		return false
	}
	if fingerprint, owned := r.recorded(field); owned {
		return fingerprint != r.entry.Fingerprint(field)
	}
	blank := r.client.Read(tree.MapOf())
	return field == adapters.Connection || !r.entry.Same(blank, field) && (r.record == nil || r.written.Same(blank, field))
}

// bothChanged reports whether the manifest's connection is no longer the one that was last written either.
func (r *revision) bothChanged() bool {
	fingerprint, owned := r.recorded(adapters.Connection)
	return owned && fingerprint != r.written.Fingerprint(adapters.Connection)
}

func (r *revision) takeOptions(got manifest.Server) {
	next := &r.next
	if r.edited("enabled") {
		next.Disabled = got.Disabled
	}
	if r.edited("startup_timeout") {
		next.StartupTimeout = got.StartupTimeout
	}
	if r.edited("tool_timeout") {
		next.ToolTimeout = got.ToolTimeout
	}
	if r.edited("allow_tools") || r.edited("deny_tools") {
		next.AllowTools, next.DenyTools = got.AllowTools, got.DenyTools
	}
	if slices.ContainsFunc([]adapters.Field{"oauth", "oauth.client_id", "oauth.scopes", "oauth.callback_port"}, r.edited) {
		next.OAuth = got.OAuth
	}
	for _, leaf := range slices.Concat(r.wanted.Extra.Leaves(), got.Extra.Leaves()) {
		value := r.entry.Value.Get(leaf.Path...)
		if !r.edited(adapters.ExtraField(leaf.Path)) {
			continue
		}
		if holdsCredential(leaf.Path[len(leaf.Path)-1], value) {
			r.refuse("%s looks like a credential, which extra cannot hold", strings.Join(leaf.Path, "."))
		} else {
			next.Extra = next.Extra.With(leaf.Path, value)
		}
	}
}

// takeConnection keeps the manifest's own text wherever the entry still has what that text comes to, which is seen.
func (r *revision) takeConnection(seen, got manifest.Server) {
	old, next := r.wanted, &r.next
	if got.Transport != seen.Transport {
		next.Transport, next.OAuth = got.Transport, got.OAuth
	}
	next.Command = r.text(manifest.Site{Attribute: "command"}, old.Command, seen.Command, got.Command)
	next.Cwd = r.text(manifest.Site{Attribute: "cwd"}, old.Cwd, seen.Cwd, got.Cwd)
	next.URL = r.text(manifest.Site{Attribute: "url"}, old.URL, seen.URL, got.URL)
	next.Env = r.pairs("env", old.Env, seen.Env, got.Env)
	next.Headers = r.pairs("headers", old.Headers, seen.Headers, got.Headers)

	// Where the manifest itself says cmd /c, the entry is read without those words.
	wrapper := max(0, len(old.Args)-len(seen.Args))
	next.Args = slices.Clone(old.Args[:wrapper])
	if wrapper > 0 && !got.Command.Equal(seen.Command) {
		next.Args = nil
	}
	sources, start := align(seen.Args, got.Args), len(next.Args)
	for site, arg := range (manifest.Server{Args: got.Args}).Texts() {
		var before, was manifest.Text
		if i := sources[len(next.Args)-start]; i >= 0 {
			before, was = old.Args[wrapper+i], seen.Args[i]
		}
		next.Args = append(next.Args, r.text(site, before, was, arg))
	}
}

// align returns for each new item the index of the old one that it is or that it replaces, or -1.
func align(old, now []manifest.Text) []int {
	sources, used := make([]int, len(now)), make([]bool, len(old))
	for i, item := range now {
		sources[i] = -1
		for j := range old {
			if k := (j + i) % len(old); !used[k] && old[k].Equal(item) {
				sources[i], used[k] = k, true
				break
			}
		}
	}
	next := 0
	for i := range now {
		if sources[i] < 0 && next < len(old) && !used[next] {
			sources[i], used[next] = next, true
		}
		if sources[i] >= 0 {
			next = sources[i] + 1
		}
	}
	return sources
}

func (r *revision) pairs(attribute string, wanted, seen, got manifest.Pairs) (next manifest.Pairs) {
	for _, p := range got {
		if i := slices.IndexFunc(wanted, func(w manifest.Pair) bool { return strings.EqualFold(w.Name, p.Name) }); i >= 0 && attribute == "headers" {
			p.Name = wanted[i].Name
		}
		before, _ := wanted.Get(p.Name)
		was, _ := seen.Get(p.Name)
		next = append(next, manifest.Pair{Name: p.Name, Value: r.text(manifest.Site{Attribute: attribute, Name: p.Name}, before, was, p.Value)})
	}
	return next
}

// text returns what the manifest's text becomes now that the entry has got in place of seen.
func (r *revision) text(site manifest.Site, wanted, seen, got manifest.Text) manifest.Text {
	if got.Equal(seen) || got.Equal(r.filled(wanted)) {
		return wanted
	}
	if len(got) == 0 {
		return nil
	}
	for _, p := range wanted {
		if p.Ref == nil || slices.ContainsFunc(got, func(q manifest.Part) bool { return q.Ref != nil || q.Raw }) && !p.Ref.Inlined(r.client.Name) {
			continue
		}
		var kept bool
		if got, kept = r.restore(site, p.Ref, wanted, got); !kept {
			r.refuse("%s would lose the reference %s", strings.TrimSuffix(site.Attribute+" "+credential.MaskLine(site.Name), " "), p.Ref)
			return wanted
		}
	}
	return r.keeper.hide(r.client.Name, site, got)
}

// restore puts a secret's reference back where its value stands. A new value in that place is a rotation.
func (r *revision) restore(site manifest.Site, secret *manifest.Secret, wanted, got manifest.Text) (manifest.Text, bool) {
	if secret.File == "" && !secret.Inlined(r.client.Name) {
		return nil, false
	}
	value, err := r.keeper.Reveal(secret)
	fresh, fits := between(wanted, secret, got)
	if !fits && (err != nil || !strings.Contains(got.String(), value)) {
		replaceCredentials(site, got, func(_, found string) manifest.Part {
			if !fits {
				fresh, fits = found, true
			}
			return manifest.Part{}
		})
	}
	if fits && fresh != value {
		if secret.File == "" || !secret.Inlined(r.client.Name) {
			return nil, false
		}
		value, r.rotated[secret] = fresh, fresh
	}
	for i, p := range got {
		if before, after, there := strings.Cut(p.Text, value); there && value != "" {
			r.keeper.inline(secret, r.client.Name)
			return slices.Clone(got[:i]).Append(manifest.Part{Text: before, Raw: p.Raw}, manifest.Part{Ref: secret}, manifest.Part{Text: after, Raw: p.Raw}).Append(got[i+1:]...), true
		}
	}
	return nil, false
}

// between returns what stands in got where wanted has its only reference, if the text around it is the same.
func between(wanted manifest.Text, secret *manifest.Secret, got manifest.Text) (string, bool) {
	i := slices.IndexFunc(wanted, func(p manifest.Part) bool { return p.Ref == secret })
	before, plainBefore := wanted[:i].Plain()
	after, plainAfter := wanted[i+1:].Plain()
	text, plain := got.Plain()
	text, starts := strings.CutPrefix(text, before)
	text, ends := strings.CutSuffix(text, after)
	// In a URL, more than the value may have changed.
	spills := strings.Contains(before, "://") && strings.ContainsAny(text, "&?/")
	return text, plainBefore && plainAfter && plain && starts && ends && !spills && strings.TrimSpace(text) != ""
}
