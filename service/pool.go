package service

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"segmentd/store"
)

// The reasons for which an attempt is stopped.
var (
	errShutdown   = errors.New("the server is shutting down")
	errSuperseded = errors.New("the job was cancelled, deleted or given to another worker")
)

// pool starts jobs as the schedule allows. Its state belongs to the goroutine of run.
type pool struct {
	*Service
	schedule schedule
	running  map[string]store.Entry
	// Queued revisions that are known to be gone, until the index shows it too.
	taken map[string]uint64
	ended chan attemptEnd
}

type attemptEnd struct {
	job   store.Entry
	taken bool
}

func newPool(s *Service) *pool {
	return &pool{
		Service: s, running: map[string]store.Entry{}, taken: map[string]uint64{}, ended: make(chan attemptEnd),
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
	ticks := time.Tick(p.pulsePeriod())
	for ctx.Err() == nil {
		freed := p.memory.nextRelease()
		p.dispatch(attempts)
		select {
		case end := <-p.ended:
			p.retire(end)
		case <-ticks:
			p.store.Send(store.Pulse{Capacity: p.memory.capacity})
		case <-changed:
		case <-freed:
		case <-ctx.Done():
		}
	}
	defer time.AfterFunc(p.config.ShutdownGrace, func() { handBack(errShutdown) }).Stop()
	for len(p.running) > 0 {
		p.retire(<-p.ended)
	}
}

func (p *pool) dispatch(ctx context.Context) {
	for len(p.running) <= p.config.Workers {
		job, ok := p.schedule.next(p.candidates(ctx), slices.Collect(maps.Values(p.running)))
		if !ok {
			return
		}
		p.running[job.ID] = job
		p.metrics.busy.Set(float64(len(p.running)))
		go func() { p.ended <- attemptEnd{job: job, taken: p.attempt(ctx, job)} }()
	}
}

func (p *pool) candidates(ctx context.Context) []store.Entry {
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
	if p.store.Embedded() {
		for _, job := range oversized {
			p.failOversized(ctx, job)
		}
	}
	return heads
}

// failOversized ends a job that was accepted under a higher memory limit. In a cluster such a job
// waits for a larger worker.
func (p *pool) failOversized(ctx context.Context, entry store.Entry) {
	if job, err := p.store.Load(ctx, entry); err == nil {
		_, _ = p.fail(ctx, job, Refuse(OverMemory, // or else the next dispatch does
			"the job needs about %s of memory, and the server was restarted with less; refine it to learn what would fit",
			humanize.IBytes(uint64(job.Memory))))
	}
}

func (p *pool) retire(end attemptEnd) {
	delete(p.running, end.job.ID)
	if end.taken {
		p.taken[end.job.ID] = end.job.Revision
	}
	p.memory.release(end.job.Memory, 0)
	p.metrics.busy.Set(float64(len(p.running)))
}
