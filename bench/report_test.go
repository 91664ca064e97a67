package main

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"
)

func TestAFailedRequestMeetsNoTarget(t *testing.T) {
	var r report
	failed := geometricMean([]float64{20, math.NaN()})
	r.atLeast("speed", failed, 10, times)
	r.atMost("memory", failed, 10, times)
	h := newSheet(&r, "")
	h.add(sample{growth: 1, estimate: 1.5}, 1)
	h.add(sample{growth: math.NaN(), failure: errors.New("refused")}, 1)
	h.judge(&r)
	if text := r.String(); strings.Count(text, "**no**") != 3 {
		t.Error(text)
	}
}

func TestEigenvalueError(t *testing.T) {
	if got := eigenvalueError([]float64{1e-7, 3e-7}, []float64{1e-7, 2e-7}); math.Abs(got-0.5) > 1e-12 {
		t.Errorf("error = %v, want 0.5", got)
	}
	if got := eigenvalueError([]float64{1}, []float64{1, 2}); !math.IsInf(got, 1) {
		t.Errorf("error with one missing = %v", got)
	}
}

func TestMedianStopsWhenItHasHadEnough(t *testing.T) {
	for enough, want := range map[time.Duration]duration{time.Second: 9, 13 * time.Second: 3, time.Hour: 4} {
		runs := []duration{9, 1, 3, 8, 4, 0, 0}
		got, err := median(&session{flags: flags{Repeats: 5, Enough: enough}}, func() (run duration, _ error) {
			run, runs = runs[0], runs[1:]
			return run, nil
		})
		if err != nil || got != want {
			t.Errorf("with %s: %v, %v; want %v", enough, got, err, want)
		}
	}
}
