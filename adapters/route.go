package adapters

import (
	"cmp"
	"slices"

	"github.com/mcpsw/mcpsw/adapters/argv"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Route is how a server reaches a client.
type Route string

// The routes.
const (
	Native Route = "native"
	Exec   Route = Route(argv.Exec)
	Bridge Route = Route(argv.Bridge)

	// noRoute closes no gap: the client does not get the server.
	noRoute Route = ""
)

// routes are in order of preference. Each closes the gaps that those before it close.
var routes = []Route{Native, Exec, Bridge, noRoute}

// gap is a thing that a client cannot do by itself.
type gap struct {
	code diag.Code
	// what completes "CLIENT ...".
	what string
	// route is the first that closes the gap.
	route Route
	// remedy says what helps where no route does. override is a line for the client's block that does without it.
	remedy, override string
	// holds is set when an entry that the client already has should stay as it is.
	holds bool
}

// widest returns the first of the gaps that are hardest to close, which decides the route.
func widest(gaps []gap) gap {
	return slices.MaxFunc(gaps, func(a, b gap) int {
		return cmp.Compare(slices.Index(routes, a.route), slices.Index(routes, b.route))
	})
}

// routeFor returns the first route that can stand in for a client's handling of a server.
func routeFor(transport spec.Transport) Route {
	if transport == spec.Stdio {
		return Exec
	}
	return Bridge
}

// requirements returns the gaps that come from what the server is, and not from how its entry is spelled.
func (d *delivery) requirements() []gap {
	return slices.Concat(d.treeGaps(), d.signInGaps(), d.workspaceGaps())
}

// bridgeAllowed reports whether the manifest lets this server go through mcpsw bridge.
func (d *delivery) bridgeAllowed() bool {
	return d.order.Wanted.Bridge || sharesSignIn(d.server) || d.server.Tree.Lazy
}
