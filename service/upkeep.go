package service

import (
	"context"
	"errors"
	"sync"
	"time"

	"segmentd/store"
)

// startUpkeep runs the periodic tasks, from now until ctx ends.
func (s *Service) startUpkeep(ctx context.Context) *sync.WaitGroup {
	var tasks sync.WaitGroup
	every := func(period time.Duration, task func()) {
		tasks.Go(func() {
			for ticks := time.Tick(period); ctx.Err() == nil; {
				task()
				select {
				case <-ctx.Done():
				case <-ticks:
				}
			}
		})
	}
	every(s.pulsePeriod(), func() { s.recoverJobs(ctx, s.store.Abandoned(pulsesPerLease)) })
	every(time.Second, func() { s.memory.setIndex(s.store.IndexBytes()) })
	period := min(time.Minute, max(time.Second, s.config.Retention/10))
	every(period, func() { s.expire(ctx, period) })
	return &tasks
}

// recoverJobs takes running jobs from workers that have died.
func (s *Service) recoverJobs(ctx context.Context, entries []store.Entry) {
	for _, entry := range entries {
		if err := s.recoverJob(ctx, entry); err == nil {
			s.metrics.interruptions.Inc()
			s.log.Warn("job interrupted", "job_id", entry.ID, "interruptions", entry.Interruptions+1)
		} else if !errors.Is(err, store.ErrConflict) {
			s.log.Error("cannot recover a job", "job_id", entry.ID, "error", err)
		}
	}
}

func (s *Service) recoverJob(ctx context.Context, entry store.Entry) error {
	job, err := s.store.Load(ctx, entry)
	if err != nil {
		return err
	}
	if job.Interruptions++; job.Interruptions < failAfter {
		return s.requeue(ctx, job)
	}
	_, err = s.fail(ctx, job, Refuse(Interrupted,
		"the job was interrupted %d times, and its worker then died %d more times while running it alone; it may need more memory than it is given, so try downsample or a smaller picture",
		aloneAfter, failAfter-aloneAfter))
	return err
}

func (s *Service) expire(ctx context.Context, period time.Duration) {
	if s.store.IndexesAll() {
		if err := s.store.Sweep(ctx, time.Now().Add(-s.config.Retention), period); err != nil && ctx.Err() == nil {
			s.log.Error("cannot remove expired jobs", "error", err)
		}
	}
	for _, id := range s.cache.expire() {
		if _, err := s.store.Get(ctx, id); errors.Is(err, store.ErrNotFound) {
			s.cache.forget(id)
		}
	}
}
