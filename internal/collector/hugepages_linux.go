package collector

import (
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// useHugePages makes the heap grow into huge pages. Many systems give those only on request,
// and a tenth of a large run then goes into faults on small ones.
//
// The runtime has no setting for this. But advice sticks to addresses, so a block is advised and then freed untouched.
func useHugePages() {
	const size = 224 << 20
	// Else making the block would start a collection that finds it still in use.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) // a kernel without them refuses, and nothing changes
	runtime.GC()
}
