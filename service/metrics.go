package service

import (
	"encoding/json"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"segmentd/solver"
	"segmentd/store"
)

// SecondsBuckets span a poll and the longest job.
var SecondsBuckets = []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600}

type metrics struct {
	submitted, interruptions, violations   prometheus.Counter
	finished, pixels, unconverged, lookups *prometheus.CounterVec
	duration, stages, iterations           *prometheus.HistogramVec
	queueWait                              prometheus.Histogram
	busy                                   prometheus.Gauge
}

func newMetrics(s *Service, registry prometheus.Registerer) *metrics {
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
		return with.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	gauge := func(name, help string, value func() int64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("queue_limit", "Queued jobs at which submissions are refused.", func() int64 { return int64(s.config.QueueLimit) })
	gauge("workers", "Jobs that this process runs at once.", func() int64 { return int64(s.config.Workers) })
	gauge("memory_limit_bytes", "Memory limit of this process.", func() int64 { return s.config.MemoryLimit })
	gauge("memory_reserved_bytes", "Estimated memory of running jobs and requests.", s.memory.reserved)
	gauge("cache_bytes", "Memory of the pictures kept for refinements.", s.cache.size)
	registry.MustRegister(storeCollector{s.store})
	m := &metrics{
		submitted:     counter("jobs_submitted_total", "Jobs accepted.").WithLabelValues(),
		interruptions: counter("job_interruptions_total", "Jobs taken back from a dead worker.").WithLabelValues(),
		violations:    counter("violations_total", "Cannot-links left unsatisfied.").WithLabelValues(),
		finished:      counter("jobs_finished_total", "Jobs that have ended.", "status", "method"),
		pixels:        counter("pixels_total", "Pixels segmented.", "method"),
		unconverged:   counter("unconverged_total", "Solves that stopped short of their tolerance.", "method"),
		lookups:       counter("cache_requests_total", "Refinements that did or did not find their picture cached.", "outcome"),
		duration:      histogram("job_duration_seconds", "Time from a successful job's start to its end.", SecondsBuckets, "method"),
		stages:        histogram("stage_duration_seconds", "Time in each stage of a job.", SecondsBuckets, "stage", "method"),
		iterations:    histogram("solver_iterations", "Iterations of a solve.", prometheus.ExponentialBuckets(1, 2, 11), "method"),
		queueWait:     with.NewHistogram(prometheus.HistogramOpts{Name: "queue_wait_seconds", Help: "Time from a job's submission to its start.", Buckets: SecondsBuckets}),
		busy:          with.NewGauge(prometheus.GaugeOpts{Name: "workers_busy", Help: "Jobs that this process is solving."}),
	}
	m.startAtZero()
	return m
}

// startAtZero makes the series exist, so that rate() sees their first increment.
func (m *metrics) startAtZero() {
	m.lookups.WithLabelValues("hit")
	m.lookups.WithLabelValues("miss")
	parameters := solver.Parameters()
	method := parameters[slices.IndexFunc(parameters, func(p solver.Parameter) bool { return p.Name == "method" })]
	for _, name := range method.Enum {
		if name == solver.Auto {
			continue
		}
		for _, status := range []store.Status{store.Succeeded, store.Failed, store.Cancelled} {
			m.finished.WithLabelValues(string(status), name)
		}
		for stage := range stageSeconds(solver.Seconds{}) {
			m.stages.WithLabelValues(stage, name)
		}
		m.pixels.WithLabelValues(name)
		m.unconverged.WithLabelValues(name)
		m.duration.WithLabelValues(name)
		m.iterations.WithLabelValues(name)
	}
}

func stageSeconds(seconds solver.Seconds) map[string]float64 {
	return map[string]float64{firstStage: seconds.Decode, "graph": seconds.Graph, "embedding": seconds.Embedding, "rounding": seconds.Rounding}
}

func (m *metrics) observe(job store.Job, summary solver.Summary) {
	method := methodOf(job)
	m.duration.WithLabelValues(method).Observe(job.Finished.Sub(job.Started).Seconds())
	for stage, seconds := range stageSeconds(summary.Seconds) {
		m.stages.WithLabelValues(stage, method).Observe(seconds)
	}
	m.pixels.WithLabelValues(method).Add(float64(job.Pixels))
	m.iterations.WithLabelValues(method).Observe(float64(summary.Iterations))
	m.violations.Add(float64(len(summary.Violations)))
	if !summary.Converged {
		m.unconverged.WithLabelValues(method).Inc()
	}
}

func (m *metrics) countLookup(hit bool) {
	outcome := "miss"
	if hit {
		outcome = "hit"
	}
	m.lookups.WithLabelValues(outcome).Inc()
}

// methodOf is a bounded label, because the solver has resolved it.
func methodOf(job store.Job) string {
	var params struct{ Method string }
	_ = json.Unmarshal(job.Params, &params) // we wrote it
	return params.Method
}
