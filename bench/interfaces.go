package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"time"

	"segmentd/cmd/server/servertest"
	"segmentd/service/codec"
	"segmentd/solver"
)

// interfaces sends the same work through HTTP, the command line and the Go library.
func (s *session) interfaces(ctx context.Context, r *report) error {
	p, err := s.subject(medium)
	if err != nil {
		return err
	}
	path, err := s.save("photo.jpg", p.file)
	if err != nil {
		return err
	}
	rows := r.table("A JPEG of 1.5 megapixels", "Request", "Through", "Time", "Over image/jpeg", "Peak memory (library: its growth)")
	for _, query := range []string{"k=auto", onPixels("ncut", "intensity", 5)} {
		options, args, err := translate(query)
		if err != nil {
			return err
		}
		command, err := median(s, func() (process, error) { return s.command(ctx, append(args, path)...) })
		if err != nil {
			return err
		}
		library, err := s.library(ctx, p.file, options)
		if err != nil {
			return err
		}
		for i, run := range []sample{s.alone(ctx, request{query: query, image: p.file}), command.sample, library} {
			rows.Add(query, []string{"HTTP", "command line", "library"}[i], span(run.seconds), times(run.seconds/p.floor), megabytes(run.peak))
		}
	}
	folder, err := s.command(ctx, filepath.Join(s.Data, validation, "images"))
	if err == nil {
		r.atLeast(fmt.Sprintf("Cores busy, the command line on BSDS500 val (%s)", span(folder.seconds)),
			folder.cpu/folder.seconds/float64(runtime.NumCPU()), 0.9, percent)
	}
	return err
}

// translate turns a query into the library's options and the command line's flags.
func translate(query string) (options solver.Options, args []string, err error) {
	values, err := url.ParseQuery(query)
	for name := range values {
		err = errors.Join(err, options.Set(name, values.Get(name)))
		args = append(args, "--"+name+"="+values.Get(name))
	}
	return options, args, err
}

// process is a run of the command line.
type process struct {
	sample
	cpu float64
}

func (s *session) command(ctx context.Context, args ...string) (process, error) {
	out, err := os.MkdirTemp(s.scratch, "out-")
	if err != nil {
		return process{}, err
	}
	cmd := exec.CommandContext(ctx, filepath.Join(s.scratch, "segment"), append(args, "-o", out)...)
	start, ended := time.Now(), make(chan error)
	if err := cmd.Start(); err != nil {
		return process{}, err
	}
	go func() { ended <- cmd.Wait() }()
	var run process
	for tick := time.Tick(5 * time.Millisecond); ; {
		select {
		case <-tick:
			if _, peak := servertest.Resident(cmd.Process.Pid); peak > run.peak {
				run.peak = peak
			}
		case err := <-ended:
			run.seconds, run.cpu = time.Since(start).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			return run, err
		}
	}
}

func (s *session) library(ctx context.Context, file []byte, options solver.Options) (run sample, err error) {
	debug.FreeOSMemory()
	// Linux resets the peak on this write.
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o600); err != nil {
		return run, err
	}
	before, _ := servertest.Resident(os.Getpid())
	run.seconds, err = s.clock(func() error {
		decoded, err := codec.Decode(file, codec.DefaultLimits)
		if err == nil {
			_, err = solver.Segment(ctx, decoded.Image, options)
		}
		return err
	})
	_, peak := servertest.Resident(os.Getpid())
	run.peak = peak - before
	return run, err
}
