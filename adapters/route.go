// Package adapters knows each client: where its config is, what it can do, and how it spells a server.
package adapters

// Route is how a server reaches a client.
type Route string

// The routes, in order of preference.
const (
	Native Route = "native"
	Exec   Route = "exec"
	Bridge Route = "bridge"
)
