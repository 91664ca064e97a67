package eval

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"segmentd/eval/table"
	"segmentd/solver"
)

// Figure is one column of a report.
type Figure struct {
	Name string
	Of   func(Outcome) float64
}

// Measures are the three figures of the BSDS500 benchmark.
var Measures = []Figure{
	{"Covering", func(o Outcome) float64 { return o.Scores.Covering }},
	{"PRI", func(o Outcome) float64 { return o.Scores.PRI }},
	{"VI", func(o Outcome) float64 { return o.Scores.VI }},
}

var segments = Figure{"Segments", func(o Outcome) float64 { return float64(o.K) }}

func seconds(o Outcome) float64 { return o.Seconds }

// The figures of tasks with marks.
var (
	Dice    = Figure{"Dice", func(o Outcome) float64 { return o.Dice }}
	IoU     = Figure{"IoU of label 1", func(o Outcome) float64 { return o.IoU }}
	Clicks  = Figure{"Clicks", func(o Outcome) float64 { return float64(o.Clicks) }}
	reached = Figure{fmt.Sprintf("Reached IoU %g in %d", TargetIoU, MaxClicks), func(o Outcome) float64 {
		if o.IoU >= TargetIoU {
			return 1
		}
		return 0
	}}
)

// Protocol is one way to put a request to a task and judge the answer.
type Protocol struct {
	Name    string
	Measure func(*Trial, context.Context, solver.Options) (Outcome, error)
	Figures []Figure
}

var protocols = []Protocol{
	{"request", (*Trial).Score, append(slices.Clone(Measures), segments)},
	{"dynamic", (*Trial).Dynamic, Measures},
	{"fixed", (*Trial).Fixed, Measures},
	{"scribbles", (*Trial).Scribbles, []Figure{Dice, IoU}},
	{"box", (*Trial).Box, []Figure{IoU}},
	{"clicks", (*Trial).Clicks, []Figure{Clicks, reached, IoU}},
}

// Protocols finds protocols by name. Without names, it gives those that suit the task and the request.
func Protocols(names []string, task Task, o solver.Options) ([]Protocol, error) {
	switch {
	case len(names) > 0:
	case task.Scribbles != "":
		names = []string{"scribbles"}
	case o.K != 0:
		names = []string{"request"}
	default:
		names = []string{"request", "dynamic", "fixed"}
	}
	var known []string
	for _, p := range protocols {
		known = append(known, p.Name)
	}
	chosen := make([]Protocol, len(names))
	for i, name := range names {
		at := slices.Index(known, name)
		if at < 0 {
			return nil, fmt.Errorf("unknown protocol %q: choose among %s", name, strings.Join(known, ", "))
		}
		chosen[i] = protocols[at]
	}
	return chosen, nil
}

// Report returns a table for each protocol: the means over the tasks, after a row for each task if perTask is set.
func Report(ctx context.Context, r Runner, chosen []Protocol, o solver.Options, perTask bool) ([]*table.Table, error) {
	results, err := Each(ctx, r, func(ctx context.Context, t *Trial) (outcomes []Outcome, err error) {
		outcomes = make([]Outcome, len(chosen))
		for p := 0; p < len(chosen) && err == nil; p++ {
			outcomes[p], err = chosen[p].Measure(t, ctx, o)
		}
		return outcomes, err
	})
	if err != nil {
		return nil, err
	}
	tables := make([]*table.Table, len(chosen))
	for p, protocol := range chosen {
		figures, outcomes := append(slices.Clone(protocol.Figures), Figure{"Seconds", seconds}), Column(results, p)
		tables[p] = table.New(protocol.Name, "Task")
		for _, f := range figures {
			tables[p].Columns = append(tables[p].Columns, f.Name)
		}
		for i := 0; perTask && i < len(outcomes); i++ {
			tables[p].Add(means(r.Tasks[i].Name, outcomes[i:i+1], figures)...)
		}
		tables[p].Add(means(fmt.Sprintf("mean of %d", len(outcomes)), outcomes, figures)...)
	}
	return tables, nil
}

// Column picks the outcome at one index from each task's outcomes.
func Column(results [][]Outcome, index int) []Outcome {
	column := make([]Outcome, len(results))
	for i, outcomes := range results {
		column[i] = outcomes[index]
	}
	return column
}

func means(name string, outcomes []Outcome, figures []Figure) []string {
	row := []string{name}
	for _, f := range figures {
		row = append(row, fmt.Sprintf("%.4f", Mean(outcomes, f.Of)))
	}
	return row
}
