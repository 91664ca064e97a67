package kmeans

import (
	"context"
	"math"
	"slices"

	"segmentd/solver/embedding"
	"segmentd/solver/numeric/kernel"
)

type fit struct {
	centres *embedding.Rows
	cost    float64
}

// iterate runs Lloyd's steps until the cost stalls, or a step would take an anchor from its cluster.
func (s sample) iterate(ctx context.Context, centres, anchors *embedding.Rows, steps int) fit {
	const stall = 1e-4
	f := fit{centres, math.Inf(1)}
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		matches := assign(ctx, s.Rows, list(f.centres))
		before := f.cost
		if f.cost = s.cost(matches); f.cost >= before*(1-stall) {
			break
		}
		moved := s.recentre(f.centres, matches)
		if !holds(ctx, moved, anchors) {
			break
		}
		f.centres = moved
	}
	return f
}

func (s sample) recentre(centres *embedding.Rows, matches []kernel.Match) *embedding.Rows {
	sums, mass := make([]float64, centres.Nodes*s.Dims), make([]float64, centres.Nodes)
	for i, match := range matches {
		cluster := match.Centre()
		accumulate(sums[cluster*s.Dims:], s.Row(i), float64(s.weights[i]))
		mass[cluster] += float64(s.weights[i])
	}
	moved := *centres
	moved.Data = slices.Clone(centres.Data)
	for cluster, weight := range mass {
		if weight > 0 {
			setMean(moved.Row(cluster), sums[cluster*s.Dims:], weight)
		}
	}
	return &moved
}

func holds(ctx context.Context, centres, anchors *embedding.Rows) bool {
	for anchor, match := range assign(ctx, anchors, list(centres)) {
		if match.Centre() != anchor {
			return false
		}
	}
	return true
}
