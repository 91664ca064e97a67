package main

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"segmentd/eval/table"
)

// report is a suite's targets, then the tables that they come from.
type report struct {
	targets *table.Table
	details []fmt.Stringer
}

func (r *report) table(title string, columns ...string) *table.Table {
	t := table.New(title, columns...)
	r.details = append(r.details, t)
	return t
}

// unit formats a figure.
type unit func(float64) string

func (r *report) atLeast(measure string, figure, target float64, format unit) {
	r.target(measure, format(figure), "at least "+format(target), figure >= target)
}

func (r *report) atMost(measure string, figure, target float64, format unit) {
	r.target(measure, format(figure), "at most "+format(target), figure <= target)
}

func (r *report) target(measure, figure, target string, met bool) {
	if r.targets == nil {
		r.targets = table.New("Targets", "Measure", "Figure", "Target", "Met")
	}
	r.targets.Add(measure, figure, target, map[bool]string{true: "yes", false: "**no**"}[met])
}

func (r *report) String() string {
	var text strings.Builder
	if r.targets != nil {
		fmt.Fprintln(&text, r.targets)
	}
	for _, detail := range r.details {
		fmt.Fprintln(&text, detail)
	}
	return text.String()
}

// A figure that is not a number comes from a request that failed. It meets no target.
func number(format string, value float64) string {
	if math.IsNaN(value) {
		return "none"
	}
	return fmt.Sprintf(format, value)
}

func times(ratio float64) string     { return number("%.2f×", ratio) }
func percent(share float64) string   { return number("%.2f%%", 100*share) }
func megabytes(bytes float64) string { return number("%.0f MB", bytes/1e6) }
func decimals(value float64) string  { return number("%.3f", value) }

func span(seconds float64) string {
	if seconds >= 1 {
		return number("%.2f s", seconds)
	}
	return number("%.1f ms", 1000*seconds)
}

func geometricMean(ratios []float64) float64 { return stat.GeometricMean(ratios, nil) }

// eigenvalueError is the largest relative error. A missing eigenvalue is an infinite one.
func eigenvalueError(ours, exact []float64) float64 {
	if len(ours) != len(exact) {
		return math.Inf(1)
	}
	var worst float64
	for i, value := range exact {
		worst = max(worst, math.Abs(ours[i]/value-1))
	}
	return worst
}
