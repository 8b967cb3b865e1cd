//go:build !linux

package main

import "os"

// The sandbox, and so the benchmark, runs only on Linux.
func peakMemory(*os.ProcessState) int64 { return 0 }
