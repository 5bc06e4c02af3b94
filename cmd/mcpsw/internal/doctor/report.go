package doctor

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Status is the outcome for a server.
type Status string

// A server is Skipped when it is off, or when only its clients can tell whether it works.
const (
	OK      Status = "ok"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Report is about one subject. A server whose clients run it differently has several.
type Report struct {
	Server    string         `json:"server"`
	Origin    Origin         `json:"origin"`
	Clients   []string       `json:"clients"`
	Transport spec.Transport `json:"transport"`
	// Directory is where it was tried, if it is only for some directories.
	Directory string `json:"directory,omitempty"`
	// Pending are the clients that get this form with the next apply, and Blocked those that hide or replace it.
	Pending []string `json:"pending,omitempty"`
	Blocked []string `json:"blocked,omitempty"`
	// NeedsLogin are the clients that wait for mcpsw login, and OwnSignIn those that sign in themselves.
	NeedsLogin []string `json:"needs_login,omitempty"`
	OwnSignIn  []string `json:"own_sign_in,omitempty"`
	Status     Status   `json:"status"`
	// Cause and Message say why the status is not OK.
	Cause   launch.Cause `json:"cause,omitempty"`
	Message string       `json:"message,omitempty"`
	Stderr  []string     `json:"stderr,omitempty"`
	// Measures are there once the handshake and the listing went through. They are embedded to share the JSON object.
	*Measures
	// ToolList has the costliest tool first.
	ToolList []Tool `json:"-"`
	// LoadedBy are the clients whose context gets the tools.
	LoadedBy    []Client  `json:"-"`
	Diagnostics diag.List `json:"-"`
}

// Measures count only the tools that pass the server's filters.
type Measures struct {
	Protocol  string `json:"protocol"`
	StartupMS int64  `json:"startup_ms"`
	Tools     int    `json:"tools"`
	Hidden    int    `json:"hidden_tools"`
	Tokens    int    `json:"tokens"`
}

// Total is what one client loads of the servers that answered.
type Total struct {
	Client string `json:"client"`
	Tools  int    `json:"tools"`
	Tokens int    `json:"tokens"`
}

// Totals returns the sum for each client, the costliest first. Where a client has servers for single directories,
// it is the sum in the costliest of them.
func Totals(reports []Report) []Total {
	var clients []string
	loads := map[string]load{}
	for _, report := range reports {
		for _, c := range report.LoadedBy {
			name := c.Target.Name
			if loads[name] == nil {
				clients = append(clients, name)
				loads[name] = load{}
			}
			if loads[name][c.Directory] == nil {
				loads[name][c.Directory] = map[string]*Measures{}
			}
			loads[name][c.Directory][c.Name] = report.Measures
		}
	}
	totals := make([]Total, len(clients))
	for i, client := range clients {
		totals[i] = loads[client].costliest()
		totals[i].Client = client
	}
	slices.SortStableFunc(totals, func(a, b Total) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return totals
}

// load is what a client's entries cost, by their directory and name. Those for all directories are under "".
type load map[string]map[string]*Measures

func (l load) costliest() Total {
	var costliest Total
	for _, directory := range slices.Sorted(maps.Keys(l)) {
		entries := map[string]*Measures{}
		maps.Copy(entries, l[""])
		maps.Copy(entries, l[directory])
		var sum Total
		for _, measures := range entries {
			sum.Tools += measures.Tools
			sum.Tokens += measures.Tokens
		}
		if sum.Tokens > costliest.Tokens {
			costliest = sum
		}
	}
	return costliest
}
