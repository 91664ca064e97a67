package service

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"segmentd/store"
)

// progressPeriod limits the pulses within one stage to about what a progress bar can show.
const progressPeriod = 100 * time.Millisecond

// pulsePeriod lets several pulses be lost before a lease ends.
func (s *Service) pulsePeriod() time.Duration { return s.config.Lease / pulsesPerLease }

const pulsesPerLease = 5

// attempt claims a queued job and runs it. It returns false if the job may still be queued.
func (s *Service) attempt(ctx context.Context, entry store.Entry) bool {
	job, err := s.store.Load(ctx, entry)
	if err == nil {
		// Unique, so that the store can tell this claim from any other.
		job.Status, job.Started, job.Worker = store.Running, time.Now().UTC(), rand.Text()[:8]
		// A claim that shutdown cut short might land, and count as an interruption.
		job, err = s.store.Update(context.WithoutCancel(ctx), job)
	}
	if errors.Is(err, store.ErrConflict) {
		return true
	}
	if err != nil {
		s.log.Warn("cannot claim a job", "job_id", entry.ID, "error", err)
		s.pause(ctx)
		return false
	}
	s.metrics.queueWait.Observe(job.Started.Sub(job.Created).Seconds())
	s.log.Debug("job started", "job_id", job.ID, "interruptions", job.Interruptions)

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	held := &lease{store: s.store, pulse: store.Pulse{Job: job.ID, Revision: job.Revision}}
	go held.keep(ctx, s.pulsePeriod(), stop)
	s.runClaimed(ctx, job, held.report)
	return true
}

func (s *Service) runClaimed(ctx context.Context, job store.Job, progress func(string, float64)) {
	timed, cancel := context.WithTimeoutCause(ctx, s.config.JobTimeout, Refuse(Deadline,
		"the job was stopped at its deadline of %s; use graph=regions, downsample or a lower k", s.config.JobTimeout))
	defer cancel()
	result, failure := s.execute(timed, job, progress)
	if failure != nil && timed.Err() != nil {
		failure = context.Cause(timed)
	}
	if errors.Is(failure, errSuperseded) {
		return
	}
	// A result is worth keeping through an outage or a full disk, for as long as we hold the job.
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
		job.Status, job.Params = store.Succeeded, result.params
		if job, err = s.finish(ctx, job, result.files); err == nil {
			s.metrics.observe(job, result.summary)
		}
	case errors.Is(failure, errShutdown), errors.Is(failure, store.ErrUnavailable):
		s.log.Info("handing a job back", "job_id", job.ID, "cause", failure)
		err = s.requeue(ctx, job)
	default:
		cause := Explain(failure)
		if cause.Reason == Internal {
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

// lease is a worker's hold on a job.
type lease struct {
	store *store.Store
	mu    sync.Mutex
	pulse store.Pulse
	sent  time.Time
}

// keep sends pulses until ctx ends, and calls stop if anyone else changes the job's record.
func (l *lease) keep(ctx context.Context, period time.Duration, stop context.CancelCauseFunc) {
	changed, unwatch := l.store.Watch(l.pulse.Job)
	defer unwatch()
	ticks := time.Tick(period)
	for {
		if l.store.Superseded(l.pulse.Job, l.pulse.Revision) {
			stop(errSuperseded)
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-ticks:
			l.mu.Lock()
			l.send()
			l.mu.Unlock()
		}
	}
}

func (l *lease) report(stage string, fraction float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	newStage := stage != l.pulse.Progress.Stage
	l.pulse.Progress = store.Progress{Stage: stage, Fraction: fraction}
	if newStage || time.Since(l.sent) > progressPeriod {
		l.send()
	}
}

func (l *lease) send() {
	l.sent = time.Now()
	l.store.Send(l.pulse)
}
