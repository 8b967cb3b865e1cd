// Package parallel spreads independent work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns work(item) for each item, in order.
func Map[In, Out any](items []In, work func(In) Out) []Out {
	results := make([]Out, len(items))
	var next atomic.Int64
	worker := func() {
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			results[i] = work(items[i])
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
	return results
}
