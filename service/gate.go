package service

import (
	"sync"

	"segmentd/store"
)

// gate enforces the queue's limit. It also counts the jobs that this process is still storing.
type gate struct {
	mu       sync.Mutex
	arriving map[*store.Entry]bool
}

// enter admits a job, whose caller must leave once the job is stored or has failed to be.
// A full queue keeps a tenth of its length for each other owner, or one could lock all out.
func (g *gate) enter(job store.Entry, active func() []store.Entry, limit int) (leave func(), err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	// By id: a job may be both arriving and stored, or arrive twice under one idempotency key.
	others := map[string]store.Entry{}
	for entry := range g.arriving {
		others[entry.ID] = *entry
	}
	for _, entry := range active() {
		others[entry.ID] = entry
	}
	delete(others, job.ID)
	queued, own := 0, 0
	for _, entry := range others {
		if entry.Status == store.Queued {
			queued++
			if entry.Owner == job.Owner {
				own++
			}
		}
	}
	if queued >= limit && own >= max(1, limit/10) {
		return nil, Refuse(QueueFull, "the queue is full, with %d jobs waiting; send the request again after Retry-After", queued)
	}
	if g.arriving == nil {
		g.arriving = map[*store.Entry]bool{}
	}
	g.arriving[&job] = true
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.arriving, &job)
	}, nil
}
