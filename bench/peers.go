package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"segmentd/solver/constraint"
)

//go:embed environment.yml
var environment []byte

// task and answer mirror the classes in peers/tasks.py.
type task struct {
	Peer   string          `json:"peer"`
	Image  string          `json:"image"`
	K      int             `json:"k,omitempty"`
	Marks  string          `json:"marks,omitempty"`
	Box    *constraint.Box `json:"box,omitempty"`
	Output string          `json:"output,omitempty"`
}

type answer struct {
	Seconds      float64   `json:"seconds"`
	Mode         string    `json:"mode"`
	Eigenvalues  []float64 `json:"eigenvalues"`
	StartJ1      float64   `json:"start_j1"`
	NormalizedJ1 float64   `json:"normalized_j1"`
}

func (a answer) elapsed() float64 { return a.Seconds }

func (a answer) String() string {
	if a.Mode == "" {
		return span(a.Seconds)
	}
	return fmt.Sprintf("%s (%s)", span(a.Seconds), a.Mode)
}

// peers is one Python process, which has its packages loaded before anything is timed.
type peers struct {
	process  *exec.Cmd
	tasks    io.WriteCloser
	answers  *json.Decoder
	versions []string
}

// installPeers returns a Python that has them.
func installPeers(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "segmentd-bench", fmt.Sprintf("%.6x", sha256.Sum256(environment)))
	python, complete := filepath.Join(prefix, "bin", "python"), filepath.Join(prefix, "complete")
	if _, err := os.Stat(complete); err == nil {
		return python, nil
	}
	fmt.Fprintln(os.Stderr, "installing the peers into", prefix)
	if _, err := output(ctx, "micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--file", "bench/environment.yml"); err != nil {
		return "", fmt.Errorf("%w; install micromamba, or give --python", err)
	}
	return python, os.WriteFile(complete, nil, 0o600)
}

func startPeers(ctx context.Context, python string) (_ *peers, err error) {
	if python == "" {
		if python, err = installPeers(ctx); err != nil {
			return nil, err
		}
	}
	p := &peers{process: exec.CommandContext(ctx, python, "-W", "ignore", "-m", "peers")}
	// Where these are set to work round old builds of OpenBLAS, they slow a current one.
	p.process.Env = slices.DeleteFunc(append(os.Environ(), "PYTHONPATH=bench"), func(v string) bool {
		return strings.HasPrefix(v, "OPENBLAS_CORETYPE=") || strings.HasPrefix(v, "OPENBLAS_L2_SIZE=")
	})
	p.process.Stderr = os.Stderr
	if p.tasks, err = p.process.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := p.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.process.Start(); err != nil {
		return nil, err
	}
	p.answers = json.NewDecoder(stdout)
	if err := p.answers.Decode(&p.versions); err != nil {
		p.stop()
		return nil, fmt.Errorf("the peers did not start: %w", err)
	}
	return p, nil
}

func (p *peers) stop() {
	_ = p.tasks.Close()
	_ = p.process.Wait()
}

// ask runs a peer once.
func (s *session) ask(ctx context.Context, t task) (a answer, err error) {
	if s.peers == nil {
		if s.peers, err = startPeers(ctx, s.Python); err != nil {
			return a, err
		}
	}
	if err := json.NewEncoder(s.peers.tasks).Encode(t); err != nil {
		return a, err
	}
	if err := s.peers.answers.Decode(&a); err != nil {
		return a, fmt.Errorf("%s failed on %s: %w", t.Peer, t.Image, err)
	}
	return a, nil
}

// peer is a peer's median run.
func (s *session) peer(ctx context.Context, t task) (answer, error) {
	return median(s, func() (answer, error) { return s.ask(ctx, t) })
}
