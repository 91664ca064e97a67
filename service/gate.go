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
func (g *gate) enter(job store.Entry, jobs *store.Store, limit int) (leave func(), err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	lanes := map[string]store.Lane{}
	for entry := range g.arriving {
		lanes[entry.ID] = entry.Lane()
	}
	// A retry under an idempotency key takes no further place.
	_, arriving := lanes[job.ID]
	_, stored := jobs.Peek(job.ID)
	waiting := jobs.Waiting(lanes)
	if queued := sum(waiting); !arriving && !stored && queued >= limit && !hasShare(job, waiting, limit/10) {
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

// hasShare keeps some places in a full queue for each owner, and for its clicks, or one batch could
// lock all out.
func hasShare(job store.Entry, waiting map[store.Lane]int, share int) bool {
	owned := 0
	for lane, count := range waiting {
		if lane.Owner == job.Owner {
			owned += count
		}
	}
	return owned < max(1, share) || job.Attended && !job.Heavy && waiting[job.Lane()] < share
}

func sum(counts map[store.Lane]int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
