package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"segmentd/client"
	"segmentd/cmd/server/servertest"
)

// server is cmd/server with its default settings, on a loopback port and an empty store.
type server struct {
	*client.Client
	process *servertest.Process
	data    string
}

// startServer gives the server so many cores, or all for 0.
func (s *session) startServer(ctx context.Context, cores int) (srv *server, err error) {
	srv = &server{}
	if srv.data, err = os.MkdirTemp(s.scratch, "store-"); err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, filepath.Join(s.scratch, "server"), "--addr", "127.0.0.1:0", "--data", srv.data)
	if cores > 0 {
		command.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", cores))
	}
	if srv.process, err = servertest.Start(command); err != nil {
		return nil, err
	}
	if srv.Client, err = client.New(srv.process.URL, ""); err == nil {
		err = srv.Ping(ctx)
	}
	if err != nil {
		srv.stop()
		return nil, err
	}
	return srv, nil
}

func (srv *server) stop() {
	srv.process.Kill()
	_ = os.RemoveAll(srv.data)
}

func (srv *server) resident() (now, peak float64) {
	return servertest.Resident(srv.process.Command.Process.Pid)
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
		result = sample{seconds: math.NaN(), peak: math.NaN(), growth: math.NaN(), estimate: math.NaN(), failure: err}
	}
	s.alones[r.key()] = result
	return result
}

func (s *session) measureAlone(ctx context.Context, r request) (sample, error) {
	srv, err := s.startServer(ctx, 0)
	if err != nil {
		return sample{}, err
	}
	defer srv.stop()
	idle, _ := srv.resident()
	var first, peak float64
	result, err := median(s, func() (sample, error) {
		run, err := srv.segment(ctx, r, s.Limit)
		if peak == 0 {
			first = run.seconds
			_, peak = srv.resident()
		}
		return run, err
	})
	result.first, result.peak, result.growth = first, peak, peak-idle
	return result, err
}
