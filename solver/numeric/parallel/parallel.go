// Package parallel spreads loops over the cores.
//
// Work is cut into pieces whose bounds depend on the problem alone, never on the number of
// threads, so a sum gathered piece by piece is the same on every run.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// patience is how long a thread stays awake for more work. A solver starts a loop every few
// microseconds, and a parked thread takes some fifty to wake.
const patience = 150 * time.Microsecond

var (
	// offered is the newest loop that has not ended.
	offered atomic.Pointer[loop]
	// idle counts the helpers that are watching offered, or are about to.
	idle atomic.Int64
)

// Pieces is the number of ranges that Ranges cuts n items into.
func Pieces(n, grain int) int {
	return (n + grain - 1) / grain
}

// Ranges calls body on consecutive ranges of at most grain items that cover [0, n).
// The range that starts at lo is piece number lo/grain.
func Ranges(n, grain int, body func(lo, hi int)) {
	Each(Pieces(n, grain), func(piece int) {
		body(piece*grain, min(n, (piece+1)*grain))
	})
}

// Each calls body for every index in [0, n) and returns when all calls have.
// A panic in any call is raised again on the caller's goroutine, where it can fail one job.
func Each(n int, body func(i int)) {
	if n <= 1 || runtime.GOMAXPROCS(0) == 1 {
		for i := range n {
			body(i)
		}
		return
	}
	l := &loop{size: int64(n), body: body, done: make(chan struct{})}
	offered.Store(l)
	for range int64(min(n, runtime.GOMAXPROCS(0))) - 1 - idle.Load() {
		idle.Add(1)
		go help(l)
	}
	l.work()
	offered.CompareAndSwap(l, nil)
	l.wait()
	if failure := l.failure.Load(); failure != nil {
		panic(*failure)
	}
}

// help works on l and on the loops that follow it. It yields while it waits, so it only uses spare cores.
func help(l *loop) {
	defer idle.Add(-1)
	for since := time.Now(); time.Since(since) < patience; l = offered.Load() {
		if l == nil || l.next.Load() >= l.size {
			runtime.Gosched()
			continue
		}
		idle.Add(-1)
		l.work()
		idle.Add(1)
		since = time.Now()
	}
}

// loop is complete when its pieces are, so a helper that finds no free core delays nobody.
type loop struct {
	size     int64
	body     func(int)
	next     atomic.Int64
	finished atomic.Int64
	failure  atomic.Pointer[string]
	done     chan struct{}
}

func (l *loop) work() {
	for i := l.next.Add(1) - 1; i < l.size; i = l.next.Add(1) - 1 {
		l.run(int(i))
	}
}

func (l *loop) run(i int) {
	defer func() {
		if cause := recover(); cause != nil {
			l.failure.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
		}
		if l.finished.Add(1) == l.size {
			close(l.done)
		}
	}()
	l.body(i)
}

func (l *loop) wait() {
	for since := time.Now(); l.finished.Load() < l.size; {
		if time.Since(since) > patience {
			<-l.done
		}
	}
}
