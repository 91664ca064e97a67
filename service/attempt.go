package service

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"segmentd/store"
)

// claimed is the record by which this process holds a job.
func claimed(job store.Job) store.Job {
	// The name is unique, so that the store can tell this claim from any other.
	job.Status, job.Started, job.Worker = store.Running, time.Now().UTC(), rand.Text()[:8]
	return job
}

// attemptQueued claims a queued job and runs it. It returns false if the job may still be queued.
func (s *Service) attemptQueued(ctx context.Context, entry store.Entry) bool {
	job, err := s.store.Load(ctx, entry)
	if err == nil {
		// A claim that shutdown cut short might land, and count as an interruption.
		job, err = s.store.Update(context.WithoutCancel(ctx), claimed(job))
	}
	if errors.Is(err, store.ErrConflict) {
		return true
	}
	if err != nil {
		s.log.Warn("cannot claim a job", "job_id", entry.ID, "error", err)
		s.pause(ctx)
		return false
	}
	s.attempt(ctx, job, nil, func() (store.Job, error) { return job, nil })
	return true
}

// attempt runs a claimed job, on its upload if that is at hand. The claim may still be on its way to
// the disk: stored waits for it, and gives every caller the same record or error.
func (s *Service) attempt(ctx context.Context, job store.Job, upload *Upload, stored func() (store.Job, error)) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	held := &lease{store: s.store}
	go func() {
		if record, err := stored(); err == nil {
			s.metrics.queueWait.Observe(record.Started.Sub(record.Created).Seconds())
			held.keep(ctx, record.Entry, s.pulsePeriod())
		}
		stop(errSuperseded)
	}()
	s.log.Debug("job started", "job_id", job.ID, "interruptions", job.Interruptions)
	timed, cancel := context.WithTimeoutCause(ctx, s.config.JobTimeout, Refuse(Deadline,
		"the job was stopped at its deadline of %s; use graph=regions, downsample or a lower k", s.config.JobTimeout))
	defer cancel()
	result, failure := s.execute(timed, job, upload, held.report)
	if failure != nil && timed.Err() != nil {
		failure = context.Cause(timed)
	}
	if record, err := stored(); err == nil && record.Status == store.Running && !errors.Is(failure, errSuperseded) {
		s.pool.yield(job.ID)
		s.conclude(ctx, record, result, failure)
	}
}

// conclude keeps a result through an outage or a full disk, for as long as we hold the job.
func (s *Service) conclude(ctx context.Context, job store.Job, result outcome, failure error) {
	for {
		err := s.settle(context.WithoutCancel(ctx), job, result, failure)
		if err == nil || errors.Is(err, store.ErrConflict) {
			return
		}
		s.log.Error("cannot store a job's outcome", "job_id", job.ID, "error", err)
		if errors.Is(failure, errShutdown) || errors.Is(context.Cause(ctx), errSuperseded) {
			return
		}
		if s.pause(ctx); ctx.Err() != nil {
			failure = errShutdown
		}
	}
}

// settle records how an attempt ended.
func (s *Service) settle(ctx context.Context, job store.Job, result outcome, failure error) (err error) {
	switch {
	case failure == nil:
		job.Status, job.Params, job.Summary = store.Succeeded, result.params, result.files[summaryFile]
		if job, err = s.finish(ctx, job, result.files); err == nil {
			s.metrics.observe(job, result.summary)
		}
	case errors.Is(failure, errShutdown), errors.Is(failure, store.ErrUnavailable):
		s.log.Info("handing a job back", "job_id", job.ID, "cause", failure)
		err = s.requeue(ctx, job)
	default:
		cause := Explain(failure)
		if cause.Reason == Internal || cause.Reason == DataLost {
			s.log.Error("job failed", "job_id", job.ID, "error", failure)
		}
		_, err = s.fail(ctx, job, cause)
	}
	return err
}

func (s *Service) requeue(ctx context.Context, job store.Job) error {
	job.Status, job.Started, job.Worker = store.Queued, time.Time{}, ""
	_, err := s.store.Update(ctx, job)
	return err
}

func (s *Service) pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(s.pulsePeriod()):
	}
}
