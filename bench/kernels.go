package main

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"golang.org/x/tools/benchmark/parse"
)

// kernels sets the hot kernels' bytes per second beside the memory's.
func (s *session) kernels(ctx context.Context, r *report) error {
	text, err := output(ctx, "go", "test", "-run", "^$", "-bench", ".", "-benchtime", "300ms", "./solver/numeric/kernel")
	if err != nil {
		return err
	}
	var measured []*parse.Benchmark
	var bandwidth float64
	for line := range bytes.Lines(text) {
		if b, err := parse.ParseLine(string(line)); err == nil && b.MBPerS > 0 {
			measured = append(measured, b)
			if strings.HasPrefix(b.Name, "BenchmarkBandwidth") {
				bandwidth = max(bandwidth, b.MBPerS)
			}
		}
	}
	if bandwidth == 0 {
		return errors.New("solver/numeric/kernel has no BenchmarkBandwidth")
	}
	rows := r.table("Kernels", "Kernel", "GB/s", "Share of the memory's bandwidth")
	for _, b := range measured {
		rows.Add(strings.TrimPrefix(b.Name, "Benchmark"), number("%.1f", b.MBPerS/1000), number("%.0f%%", 100*b.MBPerS/bandwidth))
	}
	return nil
}
