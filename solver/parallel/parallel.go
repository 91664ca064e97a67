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
	threads := min(n, runtime.GOMAXPROCS(0))
	if threads <= 1 {
		for i := range n {
			body(i)
		}
		return
	}
	l := &loop{size: int64(n), body: body, done: make(chan struct{})}
	for range threads - 1 {
		go l.work()
	}
	l.work()
	l.wait()
	if failure := l.failure.Load(); failure != nil {
		panic(*failure)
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

// wait spins briefly first: the last piece usually ends sooner than a parked thread wakes.
func (l *loop) wait() {
	const spins = 200_000
	for range spins {
		if l.finished.Load() == l.size {
			return
		}
	}
	<-l.done
}
