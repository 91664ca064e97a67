package main

import "runtime/debug"

// tuneCollector keeps garbage within the memory limit, less what the runtime does not count.
func tuneCollector(limit int64) {
	program := min(32<<20, limit/4)
	// A lower GOMEMLIMIT stays.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), limit-limit/16-program))
}
