// Package parallel does the same work on several items at once.
package parallel

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for every item at once, and returns when all have ended.
func Each[T any](items []T, work func(T)) {
	_ = Try(items, func(item T) error {
		MakeRoom()
		work(item)
		return nil
	})
}

// Try is Each for work that can fail, and that mostly waits. It joins the errors in the items' order.
func Try[T any](items []T, work func(T) error) error {
	if len(items) == 0 {
		return nil
	}
	errs := make([]error, len(items))
	var running sync.WaitGroup
	for i := 1; i < len(items); i++ {
		running.Go(func() { errs[i] = work(items[i]) })
	}
	errs[0] = work(items[0])
	running.Wait()
	return errors.Join(errs...)
}

// All does the jobs at once, and joins their errors.
func All(jobs ...func() error) error {
	return Try(jobs, func(job func() error) error {
		MakeRoom()
		return job()
	})
}

// Compute is Each for work that never waits. It keeps as many goroutines as there are cores, the caller's among them,
// since growing a new goroutine's stack costs more than a small piece of work.
func Compute[T any](items []T, work func(T)) {
	computeEach(len(items), func(i int) { work(items[i]) })
}

// Map is Compute for work that has a result.
func Map[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	computeEach(len(items), func(i int) { results[i] = work(items[i]) })
	return results
}

func computeEach(count int, work func(index int)) {
	var taken atomic.Int64
	takeAll := func() {
		for next := int(taken.Add(1)); next <= count; next = int(taken.Add(1)) {
			work(next - 1)
		}
	}
	var running sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		running.Go(func() {
			MakeRoom()
			takeAll()
		})
	}
	takeAll()
	running.Wait()
}
