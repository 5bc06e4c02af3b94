package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The collector's usual pace suits neither end of a short run: it starts at 4 MiB, and then lets a big
// file's bytes, which cost nothing to mark, double the heap.
const (
	// firstGoal is the heap at which the first collection runs, which an everyday run never reaches.
	firstGoal = 18 << 20
	// leastHeadroom is how far the heap may grow after each collection. Past twice firstGoal, the pace is the usual one.
	leastHeadroom = 3 << 20
)

func paceCollector() {
	if os.Getenv("GOGC") == "" {
		setPace(100 * firstGoal / (4 << 20))
	}
}

// setPace holds until the next collection.
func setPace(percent int) {
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		if size := live[0].Value.Uint64(); size < 2*firstGoal {
			setPace(int(100 * leastHeadroom / max(size, leastHeadroom)))
		} else {
			debug.SetGCPercent(100)
		}
	}, struct{}{})
}
