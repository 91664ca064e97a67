// Package store keeps jobs and their files on NATS JetStream, embedded or in a cluster.
//
// Two streams hold everything: one message per revision of a job's record, and chunks of files.
// The records are also the queue. Every process mirrors them in an index, a worker claims a queued
// job by compare-and-set on its record, and holds it by sending pulses. A job therefore cannot be
// recorded without being queued, and workers can choose jobs by owner and size.
package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The ways in which an operation fails.
var (
	ErrNotFound    = errors.New("no such job")
	ErrConflict    = errors.New("the job has changed")
	ErrLost        = errors.New("a file of the job is lost")
	ErrFull        = errors.New("the storage is full")
	ErrUnavailable = errors.New("the storage is unavailable")
)

// Config says where the store is. With a Cluster URL, Dir and DiskReserve are not used.
type Config struct {
	Dir         string
	DiskReserve int64 // bytes of disk that uploads leave free; 0 is a tenth of the disk, up to 256 MiB
	Cluster     Cluster
	ActiveOnly  bool // index only unfinished jobs, which is all that a worker needs
	Log         *slog.Logger
}

// Cluster is an outside NATS system.
type Cluster struct {
	URL                        string
	Credentials, CA, Cert, Key string // file names
	Replicas                   int    // 0 is three on a cluster, and one on a lone server
}

// Store is safe for concurrent use.
type Store struct {
	conn        *nats.Conn
	js          jetstream.JetStream
	jobs, files jetstream.Stream
	embedded    *embedded // nil on a cluster
	stopMirror  context.CancelFunc
	index       *index
	pulses      pulses
	watchers    watchers
	writing     sync.Map // names of bundles; see isWriting
	firstSweep  sync.Once
	renewal     renewal
	log         *slog.Logger
}

// Open returns once the index holds every stored job. It waits for a cluster until ctx ends.
func Open(ctx context.Context, config Config) (*Store, error) {
	s := &Store{index: newIndex(config.ActiveOnly), pulses: pulses{leases: map[uint64]lease{}}, log: config.Log}
	if err := s.open(ctx, config); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) open(ctx context.Context, config Config) (err error) {
	if err := s.connect(config); err != nil {
		return err
	}
	if s.js, err = jetstream.New(s.conn); err != nil {
		return err
	}
	for {
		err := s.openStreams(ctx, config.Cluster.Replicas)
		if err == nil {
			break
		}
		if s.Embedded() || ctx.Err() != nil {
			return err
		}
		s.log.Warn("waiting for NATS", "error", err, "connection", s.conn.LastError())
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
	if _, err := s.conn.Subscribe(pulseSubject, s.hearPulse); err != nil {
		return err
	}
	return s.startMirror(ctx)
}

func (s *Store) connect(config Config) (err error) {
	cluster := config.Cluster
	options := []nats.Option{
		nats.Name("segmentd"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		// A machine that vanishes closes no socket; the default would notice after four minutes.
		nats.PingInterval(2 * time.Second), nats.MaxPingsOutstanding(5),
		// A write must not wait in a buffer, and land after its caller was told that it failed.
		nats.ReconnectBufSize(-1),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { s.log.Warn("NATS", "error", err) }),
	}
	if cluster.URL == "" {
		if s.embedded, err = startEmbedded(config); err != nil {
			return err
		}
		options = append(options, nats.InProcessServer(s.embedded))
	} else {
		options = append(options, cluster.options()...)
	}
	if s.conn, err = nats.Connect(cluster.URL, options...); err != nil {
		return fmt.Errorf("connecting to NATS: %w", err)
	}
	return nil
}

func (c Cluster) options() []nats.Option {
	options := []nats.Option{nats.RetryOnFailedConnect(true), nats.IgnoreAuthErrorAbort()}
	if c.Credentials != "" {
		options = append(options, nats.UserCredentials(c.Credentials))
	}
	if c.CA != "" {
		options = append(options, nats.RootCAs(c.CA))
	}
	if c.Cert != "" {
		options = append(options, nats.ClientCert(c.Cert, c.Key))
	}
	return options
}

// Embedded tells whether this process is the store's only user.
func (s *Store) Embedded() bool { return s.embedded != nil }

// Close leaves the store, and stops it if it is embedded.
func (s *Store) Close() {
	if s.stopMirror != nil {
		s.stopMirror()
	}
	if s.conn != nil {
		s.conn.Close()
	}
	if s.Embedded() {
		s.embedded.close()
	}
}

// IndexBytes estimates the memory that the stored jobs take in this process. The figures are from
// a heap profile with 100,000 jobs.
func (s *Store) IndexBytes() int64 {
	perJob := int64(300)
	if s.Embedded() {
		perJob += 600 // NATS's own indexes of subjects and blocks
	}
	return perJob * int64(s.index.size())
}

// Usage is what the store holds.
type Usage struct {
	Jobs                int
	JobBytes, FileBytes uint64
	FreeBytes           int64 // of the embedded store's disk
}

// Usage asks both streams, so it also tells whether the store answers.
func (s *Store) Usage(ctx context.Context) (Usage, error) {
	jobs, err := s.state(ctx, s.jobs)
	if err != nil {
		return Usage{}, err
	}
	files, err := s.state(ctx, s.files)
	usage := Usage{Jobs: s.index.size(), JobBytes: jobs.Bytes, FileBytes: files.Bytes}
	if err == nil && s.Embedded() {
		usage.FreeBytes, err = s.embedded.disk.measure()
	}
	return usage, err
}
