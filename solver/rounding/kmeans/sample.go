package kmeans

import (
	"context"
	"math/rand/v2"
	"slices"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/parallel"
)

// sample is a set of weighted points whose k-means cost stands for that of all nodes.
type sample struct {
	*embedding.Rows
	weights []float32
}

// draw takes about size nodes, with half the chance spread evenly and half by squared distance from the mean.
func draw(rows *embedding.Rows, weights []float32, size int, random *rand.Rand) sample {
	weight := func(i int) float32 {
		if weights == nil {
			return 1
		}
		return weights[i]
	}
	if rows.Nodes <= 2*size {
		all := sample{rows, make([]float32, rows.Nodes)}
		for i := range all.weights {
			all.weights[i] = weight(i)
		}
		return all
	}
	spread, total := spreadOf(rows)
	even, far := float64(size)/2/float64(rows.Nodes), 0.0
	if total > 0 {
		far = float64(size) / 2 / total
	}
	s := sample{Rows: &embedding.Rows{Dims: rows.Dims, Stride: rows.Stride, Data: make([]float32, 0, (size+1)*rows.Stride)}}
	// One node is drawn from each unit of the running sum, at a random place so that no column is favoured.
	sum, unit, next := 0.0, 0.0, random.Float64()
	for i, d := range spread {
		chance, hits := even+far*float64(d), 0
		for sum += chance; next < sum; next = unit + random.Float64() {
			hits, unit = hits+1, unit+1
		}
		if hits > 0 {
			s.Data = append(s.Data, rows.Data[i*rows.Stride:][:rows.Stride]...)
			s.weights = append(s.weights, weight(i)*float32(float64(hits)/chance))
			s.Nodes++
		}
	}
	return s
}

// spreadOf returns each node's squared distance from the mean of some thousand nodes, and their sum.
func spreadOf(rows *embedding.Rows) (spread []float32, total float64) {
	var some []int32
	for i := 0; i < rows.Nodes; i += rows.Nodes/1021 + 1 {
		some = append(some, int32(i))
	}
	mean := means(rows, [][]int32{some})
	spread = make([]float32, rows.Nodes)
	totals := make([]float64, parallel.Pieces(rows.Nodes, graph.Grain))
	parallel.Ranges(rows.Nodes, graph.Grain, func(lo, hi int) {
		nearest(make([]int32, hi-lo), spread[lo:hi], rows.Data[lo*rows.Stride:hi*rows.Stride], mean.Data, rows.Stride)
		var sum float64
		for _, d := range spread[lo:hi] {
			sum += float64(d)
		}
		totals[lo/graph.Grain] = sum
	})
	for _, sum := range totals {
		total += sum
	}
	return spread, total
}

// seed adds centres to the anchors until there are k, each the best of a few drawn by squared distance.
func (s sample) seed(ctx context.Context, anchors *embedding.Rows, k int, random *rand.Rand) *embedding.Rows {
	const candidates = 3
	centres := embedding.NewRows(k, s.Dims)
	copy(centres.Data, anchors.Data)
	part, gap := make([]int32, s.Nodes), slices.Repeat([]float32{1}, s.Nodes)
	placed := anchors.Nodes
	if placed == 0 {
		copy(centres.Row(0), s.Row(s.pick(gap, s.cost(gap), random)))
		placed++
	}
	nearest(part, gap, s.Data, centres.Data[:placed*s.Stride], s.Stride)
	cost, trial, best := s.cost(gap), make([]float32, s.Nodes), make([]float32, s.Nodes)
	for ; placed < k && ctx.Err() == nil; placed++ {
		before := cost
		for attempt := range candidates {
			node := s.pick(gap, before, random)
			nearest(part, trial, s.Data, s.Data[node*s.Stride:][:s.Stride], s.Stride)
			for i, d := range gap {
				trial[i] = min(trial[i], d)
			}
			if after := s.cost(trial); attempt == 0 || after < cost {
				cost, trial, best = after, best, trial
				copy(centres.Row(placed), s.Row(node))
			}
		}
		gap, best = best, gap
	}
	return centres
}

func (s sample) cost(distance []float32) (sum float64) {
	for i, d := range distance {
		sum += float64(d * s.weights[i])
	}
	return sum
}

// pick draws a point by its share of the cost.
func (s sample) pick(distance []float32, cost float64, random *rand.Rand) int {
	left := random.Float64() * cost
	for i, d := range distance {
		if left -= float64(d * s.weights[i]); left < 0 {
			return i
		}
	}
	return random.IntN(s.Nodes)
}
