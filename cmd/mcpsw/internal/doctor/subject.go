package doctor

import (
	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Origin says whose words a subject is in.
type Origin string

// The origins. Only a declared server is one that the person has vouched for by applying the manifest.
const (
	Declared Origin = "declared"
	// Drifted is an entry that differs from the manifest through an edit outside mcpsw.
	Drifted   Origin = "drifted"
	Unmanaged Origin = "unmanaged"
)

// Subject is a server as some clients would run it.
type Subject struct {
	ID      string
	Origin  Origin
	Server  spec.Server
	Clients []Client
	// Directory is where its process starts, if it is only for some directories. Each of them has a subject.
	Directory string
	// Secrets are the inline values that are known to be in an entry.
	Secrets []string
	Place   diag.Place
	// Skip says why it is not tried.
	Skip string
}

// Client is one that runs a subject, or is meant to.
type Client struct {
	Target *adapters.Target
	// Name is the entry's, and Directory the only one that has it, if any.
	Name, Directory string
	// Entry is nil if the client does not get the server.
	Entry *adapters.Entry
	// Pending is set while the client's file does not have the entry yet.
	Pending bool
	// Blocked is set if a setting hides the entry, or another wins over it.
	Blocked bool
}

// ClientNames returns the names of the subject's clients.
func (s *Subject) ClientNames() []string { return s.clientsWhere(func(Client) bool { return true }) }

func (s *Subject) clientsWhere(holds func(Client) bool) []string {
	names := []string{}
	for _, c := range s.Clients {
		if holds(c) {
			names = lists.AppendNew(names, c.Target.Name)
		}
	}
	return names
}
