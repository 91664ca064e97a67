// Package thesis repeats the experiments of chapter 6 of Hayes (2017), Compassionately Conservative
// Normalized Cuts for Image Segmentation. Every setting that the thesis leaves open is the solver's default.
package thesis

import (
	"context"
	"fmt"

	"segmentd/eval"
	"segmentd/eval/table"
	"segmentd/solver"
)

// method is a row of Tables 4 and 5.
type method struct{ name, method, init string }

var (
	ncut  = method{"NCut", "ncut", ""}
	socL  = method{"C-SOC-L", "ccncut-soc", "le"}
	socG  = method{"C-SOC-G", "ccncut-soc", "gmm"}
	irrqL = method{"C-IRRQ", "ccncut-irrq", "le"}
	irrqG = method{"C-IRRQ-G", "ccncut-irrq", "gmm"}

	methods    = []method{ncut, socL, socG, irrqL, irrqG}
	affinities = []string{"intensity", "gpb"}
)

func (m method) options(affinity string) solver.Options {
	return solver.Options{Method: m.method, Init: m.init, Graph: "pixels", Affinity: affinity, Rounding: "kmeans", Downsample: 4}
}

// Run gives the tables of one part: "dynamic" or "fixed" for that scheme's half of Tables 4 to 7,
// with Figure 10 in the first; "long" for SOC with 200 outer iterations; "time" for Figure 9.
func Run(ctx context.Context, r eval.Runner, part string) ([]*table.Table, error) {
	switch part {
	case dynamic, fixed:
		return compareMethods(ctx, r, part)
	case "long":
		return longSOC(ctx, r)
	case "time":
		return timeAgainstK(ctx, r)
	}
	return nil, fmt.Errorf("unknown part %q of the thesis: choose among dynamic, fixed, long, time", part)
}

// probe takes one outcome from a trial.
type probe func(context.Context, *eval.Trial) (eval.Outcome, error)

// plan gathers probes, so that one pass over the pictures serves many tables.
type plan struct {
	probes  []probe
	results [][]eval.Outcome
}

// column gives a probe's outcome on each task, once the plan has run.
type column func() []eval.Outcome

func (p *plan) add(measure probe) column {
	index := len(p.probes)
	p.probes = append(p.probes, measure)
	return func() []eval.Outcome { return eval.Column(p.results, index) }
}

func (p *plan) run(ctx context.Context, r eval.Runner) (err error) {
	p.results, err = eval.Each(ctx, r, func(ctx context.Context, t *eval.Trial) (outcomes []eval.Outcome, err error) {
		outcomes = make([]eval.Outcome, len(p.probes))
		for i := 0; i < len(outcomes) && err == nil; i++ {
			outcomes[i], err = p.probes[i](ctx, t)
		}
		return outcomes, err
	})
	return err
}

const dynamic, fixed = "dynamic", "fixed"

func scored(scheme string, o solver.Options) probe {
	return func(ctx context.Context, t *eval.Trial) (eval.Outcome, error) {
		if scheme == fixed {
			return t.Fixed(ctx, o)
		}
		return t.Dynamic(ctx, o)
	}
}

// agreement compares the labels from the two starts, as the mean over the dynamic scheme's k.
func agreement(le solver.Options) probe {
	return func(ctx context.Context, t *eval.Trial) (eval.Outcome, error) {
		var outcomes []eval.Outcome
		for _, k := range eval.DynamicK {
			from := le
			from.K = solver.Count(k)
			gmm := from
			gmm.Init = "gmm"
			outcome, err := t.Agreement(ctx, from, gmm)
			if err != nil {
				return eval.Outcome{}, err
			}
			outcomes = append(outcomes, outcome)
		}
		return eval.Outcome{Scores: eval.MeanScores(outcomes)}, nil
	}
}

func meanCells(outcomes []eval.Outcome) []string {
	var cells []string
	for _, measure := range eval.Measures {
		cells = append(cells, fmt.Sprintf("%.3f", eval.Mean(outcomes, measure.Of)))
	}
	return cells
}
