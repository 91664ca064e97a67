package service

import (
	"cmp"
	"context"
	"time"

	"github.com/dustin/go-humanize"

	"segmentd/store"
)

// failStranded ends those of the jobs too large for this process that no other will run. A cluster
// gets a job's timeout to bring up a larger worker.
func (p *pool) failStranded(oversized []store.Entry) {
	stranded := map[string]time.Time{}
	for _, job := range oversized {
		if job.Memory <= p.store.Capacity() {
			continue
		}
		stranded[job.ID] = cmp.Or(p.stranded[job.ID], time.Now())
		if p.store.Embedded() || time.Since(stranded[job.ID]) > p.config.JobTimeout {
			p.failOversized(p.ctx, job)
		}
	}
	p.stranded = stranded
}

func (s *Service) failOversized(ctx context.Context, entry store.Entry) {
	if job, err := s.store.Load(ctx, entry); err == nil {
		_, _ = s.fail(ctx, job, Refuse(OverMemory, // or else the next dispatch does
			"the job needs about %s of memory, and no worker has that much now; refine it to learn what would fit",
			humanize.IBytes(uint64(job.Memory))))
	}
}
