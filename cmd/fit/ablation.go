package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"gonum.org/v1/gonum/stat"

	"segmentd/eval"
	"segmentd/solver/affinity/contour"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/rounding/merge"
	"segmentd/solver/score"
)

// ablate prints a Markdown table of the built-in models' scores under each embedding.
// The gain is in dynamic covering over no embedding, with its standard error over the photos.
func ablate(ctx context.Context, w io.Writer, photos []photo) error {
	scenes := makeScenes(photos, 1, contour.Fitted(), 0)
	fmt.Fprintln(w, "| Embedding | Covering | PRI | VI | Covering, `k=auto` | Gain over none |\n|---|---|---|---|---|---|")
	var none []score.Scores
	for _, m := range methods {
		dynamic, auto := make([]score.Scores, len(scenes)), make([]score.Scores, len(scenes))
		failures := make([]error, len(scenes))
		parallel.Each(len(scenes), func(i int) { dynamic[i], auto[i], failures[i] = scenes[i].score(ctx, m, photos[i].truths) })
		if err := errors.Join(failures...); err != nil {
			return err
		}
		if none == nil {
			none = dynamic
		}
		gains := make([]float64, len(scenes))
		for i := range gains {
			gains[i] = dynamic[i].Covering - none[i].Covering
		}
		gain, spread := stat.MeanStdDev(gains, nil)
		best := score.Mean(dynamic)
		fmt.Fprintf(w, "| %s | %.3f | %.3f | %.3f | %.3f | %+.3f ± %.3f |\n", m.name, best.Covering, best.PRI, best.VI,
			score.Mean(auto).Covering, gain, stat.StdErr(spread, float64(len(gains))))
	}
	return nil
}

// score gives the best of each measure over eval.DynamicK, and the measures at the automatic level.
func (s *scene) score(ctx context.Context, m method, truths [][]uint16) (dynamic, auto score.Scores, err error) {
	problem, err := s.embedded(ctx, m)
	if err != nil {
		return dynamic, auto, err
	}
	tree, err := merge.Build(ctx, problem)
	if err != nil {
		return dynamic, auto, err
	}
	dynamic.VI = math.Inf(1)
	for i, k := range append([]int{tree.Auto}, eval.DynamicK...) {
		parts, err := tree.Cut(k)
		if err != nil {
			return dynamic, auto, err
		}
		labels := make([]uint16, len(parts))
		for node, part := range parts {
			labels[node] = uint16(part + 1)
		}
		at := score.Compare(s.regions.Paint(labels), truths)
		if i == 0 {
			auto = at
			continue
		}
		dynamic = score.Scores{Covering: max(dynamic.Covering, at.Covering), PRI: max(dynamic.PRI, at.PRI), VI: min(dynamic.VI, at.VI)}
	}
	return dynamic, auto, nil
}
