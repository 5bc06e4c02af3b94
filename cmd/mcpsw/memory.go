package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastGoal is the heap below which nothing is collected. An everyday run never reaches it.
const leastGoal = 18 << 20

// paceCollector lets the heap grow by what holds pointers, and not by a big file's bytes, which cost nothing to mark.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		setGoal(1, leastGoal)
	}
}

// runtimeFloor is the runtime's own least goal, which it scales by the percentage too.
const runtimeFloor = 4 << 20

// setGoal holds until the next collection, which sets another.
func setGoal(live, goal uint64) {
	debug.SetGCPercent(int(min(100*(goal-live)/live, 100*goal/runtimeFloor)))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(heap)
		live := max(heap[0].Value.Uint64(), 1)
		setGoal(live, max(leastGoal, live+max(heap[1].Value.Uint64(), live/5)))
	}, struct{}{})
}
