package service

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"segmentd/store"
)

// The reasons for which an attempt is stopped.
var (
	errShutdown   = errors.New("the server is shutting down")
	errSuperseded = errors.New("the job was cancelled, deleted or given to another worker")
)

// heavyAfter is the running time at which a job counts as heavy, whatever was expected of it.
const heavyAfter = time.Second

// pool starts jobs as the schedule allows.
type pool struct {
	*Service
	attempts sync.WaitGroup

	mu       sync.Mutex
	ctx      context.Context // of the attempts; nil while none may start
	schedule schedule
	running  map[string]runningJob
	// Queued revisions that are known to be gone, until the index shows it too.
	taken map[string]uint64
	// Queued jobs that no worker has had the memory for, and since when.
	stranded map[string]time.Time
}

type runningJob struct {
	store.Entry
	since  time.Time
	solved bool // it only waits for its result to be stored
}

func newPool(s *Service) *pool {
	return &pool{
		Service: s, running: map[string]runningJob{}, taken: map[string]uint64{},
		schedule: schedule{workers: s.config.Workers, memory: s.memory, served: map[store.Lane]int{}},
	}
}

func (p *pool) run(ctx context.Context) {
	if p.config.Workers == 0 {
		<-ctx.Done()
		return
	}
	changed, stop := p.store.Watch(store.AnyJob)
	defer stop()
	attempts, handBack := context.WithCancelCause(context.WithoutCancel(ctx))
	defer handBack(nil)
	p.mu.Lock()
	p.ctx = attempts
	p.mu.Unlock()
	for ticks := time.Tick(p.pulsePeriod()); ctx.Err() == nil; {
		freed := p.memory.nextRelease()
		p.dispatch()
		select {
		case <-ticks:
			p.store.Send(store.Pulse{Capacity: p.memory.capacity})
		case <-changed:
		case <-freed:
		case <-ctx.Done():
		}
	}
	p.mu.Lock()
	p.ctx = nil
	p.mu.Unlock()
	defer time.AfterFunc(p.config.ShutdownGrace, func() { handBack(errShutdown) }).Stop()
	p.attempts.Wait()
}

func (p *pool) dispatch() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.ctx != nil && p.startNext(p.candidates(), p.attemptQueued) {
	}
}

// yield gives a solved job's worker to the next one, so that no core waits for the disk.
// The job keeps its memory, which holds the result.
func (p *pool) yield(id string) {
	p.mu.Lock()
	job := p.running[id]
	job.solved = true
	p.running[id] = job
	p.countBusy()
	p.mu.Unlock()
	p.dispatch()
}

// offer runs the attempt at once, if the job would be the next to start were it queued. On a
// cluster it declines, and leaves the job to whichever worker claims it.
func (p *pool) offer(job store.Entry, attempt func(context.Context)) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, running := p.running[job.ID]; running || p.ctx == nil || !p.store.Embedded() || len(p.candidates()) > 0 {
		return false
	}
	return p.startNext([]store.Entry{job}, func(ctx context.Context, _ store.Entry) bool {
		attempt(ctx)
		return false
	})
}

// startNext starts at most one of the jobs. Its attempt tells whether that revision has left the queue.
func (p *pool) startNext(jobs []store.Entry, attempt func(context.Context, store.Entry) (taken bool)) bool {
	var running []store.Entry
	// A job that must run alone may end the process, and with it any result that is not stored yet.
	suspectWaits := slices.ContainsFunc(jobs, mustRunAlone)
	for _, job := range p.running {
		job.Heavy = job.Heavy || time.Since(job.since) > heavyAfter
		if !job.solved || suspectWaits || mustRunAlone(job.Entry) {
			running = append(running, job.Entry)
		}
	}
	// Results pile up only while the store refuses them, and then no more should be made.
	if len(running) > p.config.Workers || len(p.running) > 2*p.config.Workers {
		return false
	}
	job, ok := p.schedule.next(jobs, running)
	if ok {
		p.running[job.ID] = runningJob{Entry: job, since: time.Now()}
		p.countBusy()
		ctx := p.ctx
		p.attempts.Go(func() { p.retire(job, attempt(ctx, job)) })
	}
	return ok
}

func (p *pool) candidates() []store.Entry {
	maps.DeleteFunc(p.taken, func(id string, revision uint64) bool {
		shown, _ := p.store.Peek(id)
		return shown.Revision != revision
	})
	var oversized []store.Entry
	heads := p.store.Heads(func(job store.Entry) bool {
		if job.Memory > p.memory.capacity {
			oversized = append(oversized, job)
			return false
		}
		_, running := p.running[job.ID]
		return !running && p.taken[job.ID] != job.Revision
	})
	p.failStranded(oversized)
	return heads
}

// retire wakes run, by the release of the job's memory.
func (p *pool) retire(job store.Entry, taken bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.running, job.ID)
	if taken {
		p.taken[job.ID] = job.Revision
	}
	p.memory.release(job.Memory, 0)
	p.countBusy()
}

func (p *pool) countBusy() {
	busy := 0
	for _, job := range p.running {
		if !job.solved {
			busy++
		}
	}
	p.metrics.busy.Set(float64(busy))
}
