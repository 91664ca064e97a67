// Package service gives jobs their life cycle: it checks and stores requests, runs them on a
// pool of workers within a memory limit, and serves and expires their results.
package service

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"segmentd/solver"
	"segmentd/store"
)

// Config holds the settings of one process.
type Config struct {
	Workers       int // jobs that run at once; with 0 this process runs none
	QueueLimit    int
	MemoryLimit   int64 // bytes, for the whole process
	CacheSize     int64 // bytes of prepared pictures kept for refinements
	Retention     time.Duration
	JobTimeout    time.Duration
	ShutdownGrace time.Duration
	Lease         time.Duration // silence after which a worker is taken for dead
	Limits        Limits
	Log           *slog.Logger
	Segment       Solver // nil for solver.Prepared.Segment
}

// Solver segments a picture. Tests give one that blocks or panics.
type Solver func(*solver.Prepared, context.Context, solver.Options) (*solver.Result, error)

// Limits bound what one job may bring.
type Limits struct {
	Pixels        int64
	Points, Pairs int
}

// Service is safe for concurrent use. Jobs run only while Work does.
type Service struct {
	config   Config
	store    *store.Store
	memory   *ledger
	cache    *cache
	queue    gate
	pool     *pool
	metrics  *metrics
	log      *slog.Logger
	stopping atomic.Bool
	stopped  chan struct{}
}

// New makes a service on an open store, and registers its metrics.
func New(jobs *store.Store, config Config, registry prometheus.Registerer) *Service {
	if config.Segment == nil {
		config.Segment = (*solver.Prepared).Segment
	}
	s := &Service{
		config: config, store: jobs, log: config.Log, cache: newCache(config.CacheSize),
		stopped: make(chan struct{}),
	}
	s.memory = newLedger(config.MemoryLimit, s.cache)
	s.metrics = newMetrics(s, registry)
	s.pool = newPool(s)
	return s
}

// Work runs jobs until ctx ends. It then gives the running ones the shutdown grace to finish,
// hands the rest back to the queue, and ends all waits.
func (s *Service) Work(ctx context.Context) {
	defer close(s.stopped)
	context.AfterFunc(ctx, func() { s.stopping.Store(true) })
	if s.store.Embedded() {
		// Nobody else can hold a job, so there is no lease to wait for.
		s.recoverJobs(ctx, s.store.Running())
	}
	upkeep := s.startUpkeep(ctx)
	defer upkeep.Wait()
	s.pool.run(ctx)
}

// Stopped is closed when Work has returned.
func (s *Service) Stopped() <-chan struct{} { return s.stopped }

// Ready tells why this process should get no traffic, if it should not.
func (s *Service) Ready(ctx context.Context) error {
	if s.stopping.Load() {
		return Refuse(Unavailable, "the server is shutting down")
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err := s.store.Usage(ctx)
	return err
}

const probeTimeout = 2 * time.Second
