package main

import (
	"os"
	"runtime/debug"
)

// The heap is mostly the solver's large arrays, which cost nothing to scan, so collecting often is
// cheap, and Go's default would double a large job's peak. Go has no setting for the least growth
// between collections, which small jobs want; the ballast makes that 32 MiB. It is never
// touched, so it takes addresses and no memory.
const (
	growthPercent = 25
	ballastBytes  = 128 << 20
)

var ballast []byte

// tuneCollector keeps garbage small, and within the memory limit. It yields to GOGC and GOMEMLIMIT.
func tuneCollector(limit int64) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, ballastBytes)
		debug.SetGCPercent(growthPercent)
	}
	// The runtime does not count the program's own pages, and its limit is a soft one.
	heap := limit - limit/16 - min(32<<20, limit/4)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), heap+int64(len(ballast))))
}
