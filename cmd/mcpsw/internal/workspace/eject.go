package workspace

import (
	"slices"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/locking"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/plan"
)

// Eject proposes to rewrite the entries that need mcpsw so that they run without it.
// It reads the secrets that have to be written in, and so may run their commands.
func (w *Workspace) Eject(typed plan.Selection) (*Proposal, error) {
	selection, err := w.Select(typed)
	if err != nil {
		return nil, err
	}
	// Like destroy, it also reaches the files that the clients read only in another environment.
	in, err := w.readInput(run{manifest: w.Manifest, goal: plan.Destroy, selection: selection, allClients: true})
	if err != nil {
		return nil, err
	}
	locks, err := w.readLocks()
	if err != nil {
		return nil, err
	}
	applied, err := w.Applied()
	if err != nil {
		return nil, err
	}
	e := ejection{
		workspace: w,
		locks:     locks,
		// A project's entries came with the repository, where the person's own are what their clients run anyway.
		trusted: applied || w.Manifest.Scope == manifest.User,
		values:  map[spec.Source]plan.Revealed{},
	}
	dependents := plan.Dependents(in)
	for _, d := range dependents {
		e.prepare(d)
	}
	return check(plan.Eject(in, dependents, e.values), in.Snapshot, w.store), nil
}

// ejection finds out what a plan cannot: locked versions, sign-ins and the values of secrets.
type ejection struct {
	workspace *Workspace
	locks     *locking.Locks
	trusted   bool
	values    map[spec.Source]plan.Revealed
}

func (e *ejection) prepare(d *plan.Dependent) {
	machine := e.workspace.Machine
	d.Obstacle = e.obstacle(d)
	if d.Server.Locked() {
		d.Server = e.locks.Pinned(d.Server)
	}
	// mcpsw exec expands a tilde at the start of these two, and a client does not.
	d.Server = d.Server.Rewrite(func(site spec.Site, text spec.Text) spec.Text {
		path, plain := text.Plain()
		if plain && d.Route != adapters.Native && (site.Attribute == spec.Command || site.Attribute == spec.Cwd) {
			return spec.Literal(machine.Expand(path))
		}
		return text
	})
	for _, ref := range d.Needs(machine) {
		_, _ = e.reveal(ref) // The plan names a secret that is missing.
	}
}

func (e *ejection) obstacle(d *plan.Dependent) plan.Obstacle {
	runsCommand := func(ref *spec.Ref) bool { return ref.Kind == spec.FromCommand }
	tree := e.locks.WithDigest(d.Server.Tree.Digest)
	switch {
	case !e.trusted && slices.ContainsFunc(d.Server.Refs(), runsCommand):
		return plan.Obstacle{
			Cause:  "a secret comes from a command, and this project was never applied here",
			Remedy: "read the entry and the manifest, run `mcpsw apply`, and eject again",
		}
	case d.Server.Locked() && tree == nil:
		return plan.Obstacle{
			Cause:  "the lock no longer says which version it runs",
			Remedy: "run `mcpsw apply`, and eject again",
		}
	case d.Route == adapters.Bridge && e.usesSignIn(d.Server):
		return plan.Obstacle{
			Cause:  "it would lose its sign-in",
			Remedy: "to let the client sign in by itself, take shared and bridge out of the manifest, and apply",
		}
	default:
		return plan.Obstacle{}
	}
}

// usesSignIn reports whether a bridge to the server sends mcpsw's tokens. When in doubt, it does.
func (e *ejection) usesSignIn(server spec.Server) bool {
	if server.Transport == spec.Stdio || !oauth.Applies(server) {
		return false
	}
	if server.OAuth != nil {
		return true
	}
	machine := e.workspace.Machine
	conn, err := launch.Prepare(spec.Server{Transport: server.Transport, URL: server.URL}, machine, e.reveal)
	if err != nil {
		return false // The entry stays for want of that secret.
	}
	signIn := oauth.For(server, conn, machine)
	if signIn == nil {
		return false
	}
	status, err := signIn.Status()
	return err != nil || status.State != oauth.SignedOut
}

// reveal reads each secret once.
func (e *ejection) reveal(ref *spec.Ref) (string, error) {
	revealed, known := e.values[ref.Source()]
	if !known {
		revealed.Value, revealed.Err = e.workspace.Reveal(ref)
		e.values[ref.Source()] = revealed
	}
	return revealed.Value, revealed.Err
}
