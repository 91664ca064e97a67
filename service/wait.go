package service

import (
	"context"
	"iter"
	"time"
)

// Follow yields the job now, after each change, and at least once a period. It stops after the
// job's end, or an error, or when ctx or the service does.
func (s *Service) Follow(ctx context.Context, owner, id string, period time.Duration) iter.Seq2[Job, error] {
	return func(yield func(Job, error) bool) {
		changed, stop := s.store.Watch(id)
		defer stop()
		for {
			job, err := s.Get(ctx, owner, id)
			if !yield(job, err) || err != nil || !job.Status.Active() {
				return
			}
			select {
			case <-changed:
			case <-time.After(period):
			case <-ctx.Done():
				return
			case <-s.stopped:
				return
			}
		}
	}
}

// Wait returns the job when it has ended, or as it is after the timeout or at shutdown.
func (s *Service) Wait(ctx context.Context, job Job, owner string, timeout time.Duration) (Job, error) {
	if timeout <= 0 || !job.Status.Active() {
		return job, nil
	}
	changed, stop := s.store.Watch(job.ID)
	defer stop()
	expired := time.After(timeout)
	for last := false; ; {
		// Most signals are of progress, which the index tells from an end without a request.
		if entry, known := s.store.Peek(job.ID); last || !known || !entry.Status.Active() {
			if job, err := s.Get(ctx, owner, job.ID); last || err != nil || !job.Status.Active() {
				return job, err
			}
		}
		select {
		case <-changed:
		case <-expired:
			last = true
		case <-s.stopped:
			last = true
		case <-ctx.Done():
			return job, nil
		}
	}
}
