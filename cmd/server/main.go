// Command server is the segmentation service.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/alecthomas/kong"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"segmentd/api"
	"segmentd/service"
	"segmentd/solver"
	"segmentd/store"
)

// drainTimeout is how long answers may still take once the jobs have stopped.
const drainTimeout = 3 * time.Second

func main() { mainWith((*solver.Prepared).Segment) }

// mainWith takes the solver, so that tests can hold a job inside it.
func mainWith(segment service.Solver) {
	var f flags
	parsed := kong.Parse(&f, parserOptions()...)
	if f.Healthcheck {
		parsed.FatalIfErrorf(checkHealth(f.Addr))
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once, which loses no job either.
	context.AfterFunc(ctx, stop)
	parsed.FatalIfErrorf(f.run(ctx, segment, slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: f.LogLevel}))))
}

func (f *flags) run(ctx context.Context, segment service.Solver, log *slog.Logger) error {
	memory, err := f.memoryLimit(memlimit.FromCgroup)
	if err != nil {
		return err
	}
	tuneCollector(memory)
	address, err := net.ResolveTCPAddr("tcp", f.Addr)
	if err != nil {
		return fmt.Errorf("--addr: %w", err)
	}
	keys, hosts, err := f.access(address)
	if err != nil {
		return err
	}
	jobs, err := store.Open(ctx, f.storeConfig(log))
	if err != nil {
		return err
	}
	defer jobs.Close()
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("--addr: %w", err)
	}

	gatherer, registry := newRegistry()
	work := service.New(jobs, f.serviceConfig(memory, segment, log), registry)
	server := &http.Server{
		Handler: api.New(work, api.Config{
			Keys: keys, Hosts: hosts, ProbesOnly: f.Role == "worker", Version: buildVersion(), Metrics: gatherer, Log: log,
			Limits: api.Limits{Upload: int64(f.MaxUpload), JSON: int64(f.MaxJSON), Parts: f.MaxParts, Stall: f.StallTimeout},
		}, registry),
		// Uploads extend the read deadline as they arrive.
		ReadTimeout: f.StallTimeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	log.Info("listening", "url", "http://"+listener.Addr().String(), "role", f.Role, "version", buildVersion(), "memory_limit", byteSize(memory).String())
	return serve(ctx, server, listener, work, log)
}

// serve keeps answering while the jobs wind down, so that those who wait get their results.
func serve(ctx context.Context, server *http.Server, listener net.Listener, work *service.Service, log *slog.Logger) error {
	ctx, fail := context.WithCancel(ctx)
	defer fail()
	served := make(chan error, 1)
	go func() {
		served <- server.Serve(listener)
		fail()
	}()
	context.AfterFunc(ctx, func() { log.Info("shutting down") })
	work.Work(ctx)

	drain, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if server.Shutdown(drain) != nil {
		_ = server.Close() // its error would be that of the listener, which is closed already
	}
	if err := <-served; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// access refuses to serve other machines unless something authenticates them.
func (f *flags) access(address *net.TCPAddr) (keys api.Keys, hosts []string, err error) {
	if f.APIKeysFile != "" {
		text, err := os.ReadFile(f.APIKeysFile)
		if err == nil {
			keys, err = api.ParseKeys(string(text))
		}
		if err != nil {
			return nil, nil, fmt.Errorf("--api-keys-file: %w", err)
		}
	}
	exposed := !address.IP.IsLoopback()
	// A worker serves only probes and metrics, which need no key anywhere.
	if exposed && keys == nil && !f.AuthByProxy && f.Role != "worker" {
		return nil, nil, fmt.Errorf("--addr %s is open to other machines: give --api-keys-file, or --auth-by-proxy if something in front authenticates", f.Addr)
	}
	if exposed && f.AllowedHosts == nil {
		return keys, []string{"*"}, nil
	}
	name, _, err := net.SplitHostPort(f.Addr)
	return keys, append(f.AllowedHosts, name), err
}

func (f *flags) storeConfig(log *slog.Logger) store.Config {
	return store.Config{
		Dir: f.Data, DiskReserve: int64(f.DiskReserve), ActiveOnly: f.Role == "worker", Log: log,
		Cluster: store.Cluster{URL: f.NATS, Credentials: f.NATSCreds, CA: f.NATSCA, Cert: f.NATSCert, Key: f.NATSKey, Replicas: f.NATSReplicas},
	}
}

func (f *flags) serviceConfig(memory int64, segment service.Solver, log *slog.Logger) service.Config {
	config := service.Config{
		Workers: f.Workers, QueueLimit: f.QueueLimit, MemoryLimit: memory, CacheSize: int64(f.CacheSize),
		Retention: f.Retention, JobTimeout: f.JobTimeout, ShutdownGrace: f.ShutdownGrace, Lease: f.Lease,
		Limits: service.Limits{Pixels: f.MaxPixels, Points: f.MaxPoints, Pairs: f.MaxPairs}, Log: log, Segment: segment,
	}
	if f.Role == "api" {
		config.Workers = 0
	}
	return config
}

// newRegistry returns all metrics, and the place to register ours, which adds their prefix.
func newRegistry() (prometheus.Gatherer, prometheus.Registerer) {
	all := prometheus.NewRegistry()
	all.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	ours := prometheus.WrapRegistererWithPrefix("segmentd_", all)
	ours.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": buildVersion()},
	}, func() float64 { return 1 }))
	return all, ours
}
