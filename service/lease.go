package service

import (
	"context"
	"sync"
	"time"

	"segmentd/store"
)

const (
	// progressPeriod limits the pulses within one stage to about what a progress bar can show.
	progressPeriod = 100 * time.Millisecond
	// pulsesPerLease lets several be lost before a lease ends.
	pulsesPerLease = 5
)

func (s *Service) pulsePeriod() time.Duration { return s.config.Lease / pulsesPerLease }

// lease is a worker's hold on a job.
type lease struct {
	store *store.Store
	mu    sync.Mutex
	pulse store.Pulse // names no job until the claim is stored
	sent  time.Time
}

// keep sends pulses until ctx ends, or anyone changes the job's record.
func (l *lease) keep(ctx context.Context, claim store.Entry, period time.Duration) {
	changed, unwatch := l.store.Watch(claim.ID)
	defer unwatch()
	beat := func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.pulse.Job, l.pulse.Revision = claim.ID, claim.Revision
		l.send()
	}
	beat()
	for ticks := time.Tick(period); ctx.Err() == nil && !l.store.Superseded(claim.ID, claim.Revision); {
		select {
		case <-ctx.Done():
		case <-changed:
		case <-ticks:
			beat()
		}
	}
}

func (l *lease) report(stage string, fraction float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	newStage := stage != l.pulse.Progress.Stage
	l.pulse.Progress = store.Progress{Stage: stage, Fraction: fraction}
	if l.pulse.Job != "" && (newStage || time.Since(l.sent) > progressPeriod) {
		l.send()
	}
}

func (l *lease) send() {
	l.sent = time.Now()
	l.store.Send(l.pulse)
}
