// Package collector tunes the garbage collector for commands that read much and soon exit.
// It leaves the collector alone where the user has set GOGC or GOMEMLIMIT.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

const (
	// smallHeap is how much a run may take before any garbage is worth collecting.
	smallHeap = 100 << 20
	// comfortableMemory is how much it may take before garbage is worth collecting promptly.
	comfortableMemory = 400 << 20
	// growth is how many times the data in use the heap may hold, between those two.
	growth = 5
)

var (
	relaxed   atomic.Bool
	largeOnce sync.Once
)

func isSetByUser() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// Relax trades memory for time.
func Relax() {
	if !isSetByUser() && !relaxed.Swap(true) {
		pace(0)
	}
}

// pace sets when the next collection happens, given the bytes in use, and has itself called again after that one.
// A fixed limit would make the collector spin on a larger input.
func pace(live uint64) {
	const leastBase = 4 << 20 // the runtime takes the percentage of this, while less is in use
	garbage := max(smallHeap, growth*live) - live
	debug.SetGCPercent(int(100 * garbage / max(live, leastBase)))
	debug.SetMemoryLimit(max(comfortableMemory, int64(live+live/4)))
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}

// ExpectLargeRun prepares a relaxed run for tens of megabytes or more. That takes a millisecond or two, once.
func ExpectLargeRun() {
	if relaxed.Load() {
		largeOnce.Do(useHugePages)
	}
}

// Pause suits a run that keeps nearly all that it allocates, where collecting would only mark the same memory again.
func Pause() {
	if !isSetByUser() {
		debug.SetGCPercent(-1)
		debug.SetMemoryLimit(2 << 30)
	}
}
