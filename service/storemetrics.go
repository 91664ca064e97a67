package service

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"segmentd/store"
)

// storeCollector reports on the whole store, so every process of a cluster gives the same values.
type storeCollector struct{ store *store.Store }

var (
	storeUp      = prometheus.NewDesc("store_up", "Whether the store answers.", nil, nil)
	queueDepth   = prometheus.NewDesc("queue_depth", "Queued jobs.", nil, nil)
	queueOldest  = prometheus.NewDesc("queue_oldest_seconds", "Age of the oldest queued job.", nil, nil)
	storedJobs   = prometheus.NewDesc("stored_jobs", "Jobs in the store.", nil, nil)
	storageBytes = prometheus.NewDesc("storage_bytes", "Size of each stream, for one replica.", []string{"stream"}, nil)
	storageFree  = prometheus.NewDesc("storage_free_bytes", "Free space on the embedded store's disk.", nil, nil)
)

func (storeCollector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{storeUp, queueDepth, queueOldest, storedJobs, storageBytes, storageFree} {
		out <- desc
	}
}

func (c storeCollector) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	oldest := 0.0
	for _, job := range c.store.Heads(func(store.Entry) bool { return true }) {
		oldest = max(oldest, time.Since(job.Created).Seconds())
	}
	gauge(queueDepth, float64(sum(c.store.Waiting(nil))))
	gauge(queueOldest, oldest)

	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	usage, err := c.store.Usage(ctx)
	if err != nil {
		gauge(storeUp, 0)
		return
	}
	gauge(storeUp, 1)
	gauge(storageBytes, float64(usage.JobBytes), "jobs")
	gauge(storageBytes, float64(usage.FileBytes), "files")
	if c.store.IndexesAll() {
		gauge(storedJobs, float64(usage.Jobs))
	}
	if c.store.Embedded() {
		gauge(storageFree, float64(usage.FreeBytes))
	}
}
