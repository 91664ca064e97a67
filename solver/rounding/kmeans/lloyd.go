package kmeans

import (
	"context"
	"math"
	"slices"

	"segmentd/solver/embedding"
)

type fit struct {
	centres *embedding.Rows
	cost    float64
}

// iterate runs Lloyd's steps until the cost stalls, or a step would take an anchor from its cluster.
func (s sample) iterate(ctx context.Context, centres, anchors *embedding.Rows) fit {
	const steps, stall = 100, 1e-4
	part, distance := make([]int32, s.Nodes), make([]float32, s.Nodes)
	f := fit{centres, math.Inf(1)}
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		assign(ctx, part, distance, s.Rows, f.centres)
		before := f.cost
		if f.cost = s.cost(distance); f.cost >= before*(1-stall) {
			break
		}
		moved := s.recentre(f.centres, part)
		if !holds(moved, anchors) {
			break
		}
		f.centres = moved
	}
	return f
}

func (s sample) recentre(centres *embedding.Rows, part []int32) *embedding.Rows {
	sums, mass := make([]float64, centres.Nodes*s.Dims), make([]float64, centres.Nodes)
	for i, cluster := range part {
		accumulate(sums[int(cluster)*s.Dims:], s.Row(i), float64(s.weights[i]))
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

func holds(centres, anchors *embedding.Rows) bool {
	owner := make([]int32, anchors.Nodes)
	nearest(owner, make([]float32, anchors.Nodes), anchors.Data, centres.Data, centres.Stride)
	for anchor, cluster := range owner {
		if int(cluster) != anchor {
			return false
		}
	}
	return true
}
