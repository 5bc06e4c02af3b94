package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// deferCollection lets the heap reach 24 MiB before the first collection, which most runs then never need.
// After that the collector has its usual pace, so that huge inputs stay bounded.
func deferCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(600) // the first goal is 4 MiB times this percentage
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
