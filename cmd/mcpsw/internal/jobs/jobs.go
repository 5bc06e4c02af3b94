// Package jobs runs slow work side by side, a few items at a time.
package jobs

import (
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// How many jobs of each kind run at once.
const (
	// Installs is few enough that memory holds so many copies of npm.
	Installs = 6
	// Probes mostly wait for a server.
	Probes = 16
)

// Progress is told how many jobs are done, and which are under way. It is called by one goroutine at a time.
type Progress func(done, total int, running []string)

// Pool says how to run the jobs for some items.
type Pool[Item any] struct {
	AtOnce int
	// Progress, unless nil, gets the Label of each item that is under way.
	Progress Progress
	Label    func(Item) string
}

// Run starts the work for each item in their order, and returns when all of it has ended.
func (p Pool[Item]) Run(items []Item, work func(Item)) {
	tracker := &tracker{total: len(items), progress: p.Progress}
	var group errgroup.Group
	group.SetLimit(p.AtOnce)
	for _, item := range items {
		group.Go(func() error {
			if p.Progress != nil {
				label := p.Label(item)
				tracker.start(label)
				defer tracker.end(label)
			}
			work(item)
			return nil
		})
	}
	_ = group.Wait() // None fails.
}

// tracker follows which jobs are under way.
type tracker struct {
	mu          sync.Mutex
	done, total int
	running     []string
	progress    Progress
}

func (t *tracker) start(label string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running = append(t.running, label)
	t.progress(t.done, t.total, t.running)
}

func (t *tracker) end(label string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := slices.Index(t.running, label)
	t.running = slices.Delete(t.running, at, at+1)
	t.done++
	t.progress(t.done, t.total, t.running)
}
