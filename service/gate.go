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
func (g *gate) enter(job store.Entry, jobs *store.Store, limit int) (leave func(), err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	owners := map[string]string{}
	for entry := range g.arriving {
		owners[entry.ID] = entry.Owner
	}
	// A retry under an idempotency key takes no further place.
	_, arriving := owners[job.ID]
	_, stored := jobs.Peek(job.ID)
	waiting := jobs.Waiting(owners)
	if queued := sum(waiting); !arriving && !stored && queued >= limit && waiting[job.Owner] >= max(1, limit/10) {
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

func sum(counts map[string]int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
