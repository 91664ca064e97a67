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

	"golang.org/x/sys/cpu"
)

// patience is how long a thread stays awake for more work. A solver starts a loop every few
// microseconds, and a parked thread takes some fifty to wake.
const patience = 150 * time.Microsecond

var (
	// offered is the newest loop that has not ended.
	offered atomic.Pointer[loop]
	// idle counts the helpers that are watching offered, or are about to.
	idle atomic.Int64
	// hired counts the helpers ever started, which deals them their seats. Two in one seat cost only cache misses.
	hired atomic.Uint32
)

// Pieces is the number of ranges that Ranges cuts n items into.
func Pieces(n, grain int) int {
	return (n + grain - 1) / grain
}

// Ranges calls body on consecutive ranges of at most grain items that cover [0, n).
// The range that starts at lo is piece number lo/grain. They run in any order.
//
// In one long loop after another, a thread begins on the same share of the items, and so finds them in its own cache.
func Ranges(n, grain int, body func(lo, hi int)) {
	// A lane costs a cache miss or two, which a short loop does not earn back.
	const leastInLane = 4
	pieces := Pieces(n, grain)
	spread(pieces, max(1, pieces/leastInLane), func(piece int) {
		body(piece*grain, min(n, (piece+1)*grain))
	})
}

// Each calls body for every index in [0, n), beginning the calls in that order, and returns when all have.
// A panic in any call is raised again on the caller's goroutine, where it can fail one job.
func Each(n int, body func(i int)) { spread(n, 1, body) }

// spread deals the indices into at most so many lanes, each of which is taken in order.
func spread(n, lanes int, body func(i int)) {
	threads := runtime.GOMAXPROCS(0)
	if n <= 1 || threads == 1 {
		for i := range n {
			body(i)
		}
		return
	}
	l := newLoop(n, min(threads, lanes), body)
	offered.Store(l)
	for range int64(min(n, threads)) - 1 - idle.Load() {
		idle.Add(1)
		go help(l, 1+int(hired.Add(1)%uint32(threads-1)))
	}
	l.work(0)
	offered.CompareAndSwap(l, nil)
	l.wait()
	if failure := l.failure.Load(); failure != nil {
		panic(*failure)
	}
}

// help works on l and on the loops that follow it. It yields while it waits, so it only uses spare cores.
func help(l *loop, seat int) {
	defer idle.Add(-1)
	for since := time.Now(); time.Since(since) < patience; l = offered.Load() {
		if l == nil || l.taken.Load() {
			runtime.Gosched()
			continue
		}
		idle.Add(-1)
		l.work(seat)
		idle.Add(1)
		since = time.Now()
	}
}

// loop is complete when its pieces are, so a helper that finds no free core delays nobody.
type loop struct {
	size     int64
	body     func(int)
	lanes    []lane
	taken    atomic.Bool
	finished atomic.Int64
	failure  atomic.Pointer[string]
	done     chan struct{}
}

// lane is a share of a loop's pieces, of which those from next to end are still to be taken.
type lane struct {
	next atomic.Int64
	end  int64
	_    cpu.CacheLinePad
}

func newLoop(n, lanes int, body func(int)) *loop {
	l := &loop{size: int64(n), body: body, lanes: make([]lane, lanes), done: make(chan struct{})}
	for i := range l.lanes {
		l.lanes[i].next.Store(int64(i * n / lanes))
		l.lanes[i].end = int64((i + 1) * n / lanes)
	}
	return l
}

// work empties the lane of a seat, and then helps with the others.
func (l *loop) work(seat int) {
	var ran int64
	for step := range l.lanes {
		lane := &l.lanes[(seat+step)%len(l.lanes)]
		for i := lane.next.Add(1) - 1; i < lane.end; i = lane.next.Add(1) - 1 {
			l.run(int(i))
			ran++
		}
	}
	l.taken.Store(true)
	if ran > 0 && l.finished.Add(ran) == l.size {
		close(l.done)
	}
}

func (l *loop) run(i int) {
	defer func() {
		if cause := recover(); cause != nil {
			l.failure.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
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
