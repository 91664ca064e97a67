package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/prometheus/procfs"

	"segmentd/client"
)

// server is cmd/server with its default settings, on a loopback port and an empty store.
type server struct {
	*client.Client
	process *exec.Cmd
	data    string
}

// startServer gives the server so many cores, or all for 0.
func (s *session) startServer(ctx context.Context, cores int) (*server, error) {
	data, err := os.MkdirTemp(s.scratch, "store-")
	if err != nil {
		return nil, err
	}
	srv := &server{data: data, process: exec.CommandContext(ctx, filepath.Join(s.scratch, "server"), "--addr", "127.0.0.1:0", "--data", data)}
	if cores > 0 {
		srv.process.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", cores))
	}
	log, err := srv.process.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := srv.process.Start(); err != nil {
		return nil, err
	}
	if err := srv.connect(ctx, log); err != nil {
		srv.stop()
		return nil, fmt.Errorf("the server did not start: %w", err)
	}
	return srv, nil
}

// connect finds the server's address in the first line of its log.
func (srv *server) connect(ctx context.Context, log io.Reader) (err error) {
	var first struct {
		URL string `json:"url"`
	}
	if err := json.NewDecoder(log).Decode(&first); err != nil {
		return err
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	if srv.Client, err = client.New(first.URL, ""); err != nil {
		return err
	}
	return srv.Ping(ctx)
}

func (srv *server) stop() {
	_ = srv.process.Process.Kill()
	_ = srv.process.Wait()
	_ = os.RemoveAll(srv.data)
}

// resident returns a process's resident bytes, now and at their peak. The kernel's figure at a
// child's exit will not do: it starts from the parent's peak.
func resident(pid int) (now, peak float64) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return math.NaN(), math.NaN()
	}
	status, err := process.NewStatus()
	if err != nil {
		return math.NaN(), math.NaN()
	}
	return float64(status.VmRSS), float64(status.VmHWM)
}

func (s *session) server(ctx context.Context) (_ *server, err error) {
	if s.shared == nil {
		s.shared, err = s.startServer(ctx, 0)
	}
	return s.shared, err
}

// ours is the median run of a request on a server that stays up.
func (s *session) ours(ctx context.Context, r request) (sample, error) {
	srv, err := s.server(ctx)
	if err != nil {
		return sample{}, err
	}
	return median(s, func() (sample, error) { return srv.segment(ctx, r, s.Limit) })
}

// alone runs a request on a server of its own, to learn its peak memory, which is that of the first run.
// A request that fails has no figures, and says why.
func (s *session) alone(ctx context.Context, r request) sample {
	if known, ok := s.alones[r.key()]; ok {
		return known
	}
	result, err := s.measureAlone(ctx, r)
	if err != nil {
		result = sample{seconds: math.NaN(), peak: math.NaN(), growth: math.NaN(), failure: err}
	}
	s.alones[r.key()] = result
	return result
}

func (s *session) measureAlone(ctx context.Context, r request) (sample, error) {
	srv, err := s.startServer(ctx, r.cores)
	if err != nil {
		return sample{}, err
	}
	defer srv.stop()
	idle, _ := resident(srv.process.Process.Pid)
	var peak float64
	result, err := median(s, func() (sample, error) {
		run, err := srv.segment(ctx, r, s.Limit)
		if peak == 0 {
			_, peak = resident(srv.process.Process.Pid)
		}
		return run, err
	})
	result.peak, result.growth = peak, peak-idle
	return result, err
}
