package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"
)

// session holds what the suites share.
type session struct {
	flags
	scratch string
	// The server and the peers start when a suite first needs them.
	shared *server
	peers  *peers
	// alones remembers the requests that had a server to themselves.
	alones map[string]sample
	// leastRuns is how often a measurement is made, however long it takes.
	leastRuns int
}

func newSession(ctx context.Context, f flags) (*session, error) {
	if err := os.MkdirAll(f.Out, 0o750); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "segmentd-bench-")
	if err != nil {
		return nil, err
	}
	s := &session{flags: f, scratch: scratch, alones: map[string]sample{}, leastRuns: 1}
	if _, err := output(ctx, "go", "build", "-o", scratch+"/", "./cmd/server", "./cmd/segment"); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) close() {
	s.release()
	_ = os.RemoveAll(s.scratch)
}

// release stops the server and the peers, so that no suite inherits another's heap.
func (s *session) release() {
	if s.shared != nil {
		s.shared.stop()
	}
	if s.peers != nil {
		s.peers.stop()
	}
	s.shared, s.peers = nil, nil
}

// runSuite writes what the suite measured, even if it failed part of the way.
func (s *session) runSuite(ctx context.Context, each suite) error {
	defer s.release()
	fmt.Fprintln(os.Stderr, "running", each.name)
	start, r := time.Now(), &report{}
	failure := each.run(s, ctx, r)
	setting := []string{cpuid.CPU.BrandName, fmt.Sprintf("%d cores", runtime.NumCPU()), runtime.Version()}
	if s.peers != nil {
		setting = append(setting, s.peers.versions...)
	}
	text := fmt.Sprintf("## %s\n\n%s. The suite took %s.\n\n%s", each.name, strings.Join(setting, ", "), time.Since(start).Round(time.Second), r)
	if failure != nil {
		text += fmt.Sprintf("**The suite did not finish:** %v\n\n", failure)
	}
	fmt.Print(text)
	return errors.Join(failure, os.WriteFile(filepath.Join(s.Out, each.name+".md"), []byte(text), 0o600))
}

// repeating is the session with other bounds on the runs of a measurement.
func (s *session) repeating(least, most int) *session {
	other := *s
	other.leastRuns, other.Repeats = least, most
	return &other
}

// median repeats a measurement, ours or a peer's alike, and returns the run of median time.
func median[T interface{ elapsed() float64 }](s *session, once func() (T, error)) (T, error) {
	var runs []T
	for total := 0.0; len(runs) < s.leastRuns || len(runs) < s.Repeats && total < s.Enough.Seconds(); {
		run, err := once()
		if err != nil {
			return run, err
		}
		runs, total = append(runs, run), total+run.elapsed()
	}
	slices.SortFunc(runs, func(a, b T) int { return cmp.Compare(a.elapsed(), b.elapsed()) })
	return runs[(len(runs)-1)/2], nil
}

type duration float64

func (d duration) elapsed() float64 { return float64(d) }

// clock is the median time of work in this process, in seconds.
func (s *session) clock(work func() error) (float64, error) {
	d, err := median(s, func() (duration, error) {
		runtime.GC()
		start := time.Now()
		err := work()
		return duration(time.Since(start).Seconds()), err
	})
	return float64(d), err
}

// output runs a program, whose complaints go to the terminal.
func output(ctx context.Context, program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return text, nil
}
