package service

import (
	"context"
	"sync"
	"time"
)

// claimPatience is how long a request waits for memory before it is told to come back.
const claimPatience = 10 * time.Second

// ledger shares the process's memory among running jobs, requests and the cache, in that order.
type ledger struct {
	total    int64
	capacity int64 // the part of total that jobs may take, so that requests are still served
	cache    *cache

	mu             sync.Mutex
	jobs, requests int64
	index          int64         // the store's, which grows with the stored jobs
	waiting        int           // requests; no further job starts ahead of them
	stuck          int64         // what those requests hold already
	freed          chan struct{} // closed, and replaced, when there may be room
}

func newLedger(limit int64, cache *cache) *ledger {
	// The program, the store, and garbage that awaits collection.
	overhead := min(64<<20, limit/2) + limit/16
	total := limit - overhead
	return &ledger{total: total, capacity: total - total/16, cache: cache, freed: make(chan struct{})}
}

// admit reserves memory for a job, if that leaves spare bytes of the capacity.
func (l *ledger) admit(bytes, spare int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.jobs+bytes+spare > l.capacity || l.jobs+l.requests+bytes > l.total {
		return false
	}
	// A job that was accepted may always run alone.
	if l.jobs > 0 && (l.waiting > 0 || l.jobs+l.requests+l.index+bytes > l.total) {
		return false
	}
	l.book(bytes, 0)
	return true
}

func (l *ledger) release(jobs, requests int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.book(-jobs, -requests)
	close(l.freed)
	l.freed = make(chan struct{})
}

func (l *ledger) book(jobs, requests int64) {
	l.jobs += jobs
	l.requests += requests
	l.cache.setRoom(l.total - l.jobs - l.requests - l.index)
}

func (l *ledger) setIndex(bytes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.index = bytes
	l.book(0, 0)
}

// indexIsFull tells that no further job may be stored. Nothing else keeps the index within the limit.
func (l *ledger) indexIsFull() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.index > l.total/2
}

// largestJob is the most memory that a new job may need.
func (l *ledger) largestJob() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return min(l.capacity, l.total-l.index)
}

func (l *ledger) nextRelease() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.freed
}

func (l *ledger) reserved() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.jobs + l.requests
}

var errBusy = Refuse(Busy, "the server has no memory to spare now; send the request again after Retry-After")

// reserve waits for more memory for a request that holds some already, or none.
func (l *ledger) reserve(ctx context.Context, held, bytes int64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var timeout <-chan time.Time
	for l.jobs+l.requests+bytes > l.total {
		// Half-read uploads would wait for each other. The last gives way, so that the others end.
		if held > 0 && l.stuck+held+bytes > l.total {
			return errBusy
		}
		if timeout == nil {
			timeout = time.After(claimPatience)
		}
		freed, expired := l.freed, true
		l.waiting, l.stuck = l.waiting+1, l.stuck+held
		l.mu.Unlock()
		select {
		case <-freed:
			expired = false
		case <-timeout:
		case <-ctx.Done():
		}
		l.mu.Lock()
		l.waiting, l.stuck = l.waiting-1, l.stuck-held
		if expired {
			return errBusy
		}
	}
	l.book(0, bytes)
	return nil
}

// Claim is the memory that one request holds. It is for one goroutine.
type Claim struct {
	ledger *ledger
	bytes  int64
}

// Claim starts an empty claim, which must be released.
func (s *Service) Claim() *Claim { return &Claim{ledger: s.memory} }

// Grow waits until the request may use that many more bytes.
func (c *Claim) Grow(ctx context.Context, bytes int64) error {
	if c.bytes+bytes > c.ledger.total {
		return Refuse(TooLarge, "the request needs more memory than this server has; send less, or raise its --memory-limit")
	}
	if err := c.ledger.reserve(ctx, c.bytes, bytes); err != nil {
		return err
	}
	c.bytes += bytes
	return nil
}

// Release gives all of it back.
func (c *Claim) Release() {
	if c.bytes > 0 {
		c.ledger.release(0, c.bytes)
		c.bytes = 0
	}
}
