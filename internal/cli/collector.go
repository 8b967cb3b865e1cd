package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// comfortableMemory is how much a run may take before garbage is worth collecting promptly.
const comfortableMemory = 400 << 20

var relaxOnce sync.Once

// relaxCollector trades memory for time, in a command that reads much and soon exits.
func relaxCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	relaxOnce.Do(func() {
		debug.SetGCPercent(400)
		if os.Getenv("GOMEMLIMIT") == "" {
			limitMemory(0)
		}
	})
}

// limitMemory keeps the heap near the data that is in use, once that is large. A
// fixed limit would make the collector spin on a larger input, so it is set anew after each collection.
func limitMemory(live uint64) {
	debug.SetMemoryLimit(max(comfortableMemory, int64(live+live/4)))
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		limitMemory(sample[0].Value.Uint64())
	}, struct{}{})
}

// pauseCollector suits a run that keeps nearly all that it allocates, where collecting would only mark the same memory again.
func pauseCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		debug.SetMemoryLimit(2 << 30)
	}
}
