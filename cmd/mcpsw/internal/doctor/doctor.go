// Package doctor says what would keep servers from working in their clients.
package doctor

import (
	"context"
	"time"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/jobs"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/host"
)

const defaultTimeout = 30 * time.Second

// Options are the terms on which servers are tried.
type Options struct {
	Machine host.Machine
	// Targets are the selected clients. Their own .env files are searched for a variable that is not set.
	Targets []*adapters.Target
	// Private are the credentials that stand in the manifest's servers as plain text.
	Private []string
	// Timeout, unless zero, replaces each server's startup_timeout.
	Timeout time.Duration
	Version string
	// CheckTools compares the tools that a server has for a client with those in the lock.
	CheckTools func(server, client string, tools []wire.Object) diag.List
	Progress   jobs.Progress
}

// Examine tries the servers side by side, and returns a report for each subject, in their order.
func Examine(ctx context.Context, subjects []*Subject, options Options) []Report {
	var ids []string
	indexes := map[string][]int{}
	for i, subject := range subjects {
		if indexes[subject.ID] == nil {
			ids = append(ids, subject.ID)
		}
		indexes[subject.ID] = append(indexes[subject.ID], i)
	}
	reports := make([]Report, len(subjects))
	secrets := &secrets{machine: options.Machine}
	label := func(id string) string { return id }
	pool := jobs.Pool[string]{AtOnce: jobs.Probes, Progress: options.Progress, Label: label}
	pool.Run(ids, func(id string) {
		if ctx.Err() != nil {
			return
		}
		// The forms of one server go one at a time: two copies may fight over a port or a lock.
		results := probeResults{}
		for _, i := range indexes[id] {
			e := examination{options: options, secrets: secrets, results: results, subject: subjects[i]}
			reports[i] = e.run(ctx)
		}
	})
	return reports
}
