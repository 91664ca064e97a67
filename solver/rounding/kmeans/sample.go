package kmeans

import (
	"context"
	"math/rand/v2"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/parallel"
)

// sample is a set of weighted points whose k-means cost stands for that of all nodes.
type sample struct {
	*embedding.Rows
	weights []float32
}

// draw takes about size nodes, with half the chance spread evenly and half by squared distance from the mean.
func draw(ctx context.Context, rows *embedding.Rows, weights []float32, size int, random *rand.Rand) sample {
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
	spread, total := spreadOf(ctx, rows)
	even, far := float64(size)/2/float64(rows.Nodes), 0.0
	if total > 0 {
		far = float64(size) / 2 / total
	}
	s := sample{Rows: &embedding.Rows{Dims: rows.Dims, Stride: rows.Stride, Data: make([]float32, 0, (size+1)*rows.Stride)}}
	// One node is drawn from each unit of the running sum, at a random place so that no column is favoured.
	sum, unit, next := 0.0, 0.0, random.Float64()
	for i, match := range spread {
		chance, hits := even+far*float64(match.Distance()), 0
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

// spreadOf matches each node to the mean of some thousand nodes, and sums the squared distances.
func spreadOf(ctx context.Context, rows *embedding.Rows) (spread []kernel.Match, total float64) {
	var some []int32
	for i := 0; i < rows.Nodes; i += rows.Nodes/1021 + 1 {
		some = append(some, int32(i))
	}
	spread = assign(ctx, rows, list(means(rows, [][]int32{some})))
	for _, match := range spread {
		total += float64(match.Distance())
	}
	return spread, total
}

// seed adds centres to the anchors until there are k, each the best of a few drawn by squared distance.
func (s sample) seed(ctx context.Context, anchors *embedding.Rows, k int, random *rand.Rand) *embedding.Rows {
	const candidates = 3
	centres := embedding.NewRows(k, s.Dims)
	copy(centres.Data, anchors.Data)
	if anchors.Nodes == 0 {
		copy(centres.Row(0), s.Row(random.IntN(s.Nodes)))
	}
	placed := max(1, anchors.Nodes)
	gap := assign(ctx, s.Rows, list(centres)[:placed])
	cost, trial, best := s.cost(gap), make([]kernel.Match, s.Nodes), make([]kernel.Match, s.Nodes)
	for ; placed < k && ctx.Err() == nil; placed++ {
		before := cost
		for attempt := range candidates {
			candidate := s.Row(s.pick(gap, before, random))
			parallel.Ranges(s.Nodes, graph.Grain, func(lo, hi int) {
				kernel.Nearest(trial[lo:hi], s.Data[lo*s.Stride:], s.Stride, [][]float32{candidate})
				for i := lo; i < hi; i++ {
					trial[i] = min(trial[i], gap[i])
				}
			})
			if after := s.cost(trial); attempt == 0 || after < cost {
				cost, trial, best = after, best, trial
				copy(centres.Row(placed), candidate)
			}
		}
		gap, best = best, gap
	}
	return centres
}

func (s sample) cost(matches []kernel.Match) (sum float64) {
	for i, match := range matches {
		sum += float64(match.Distance() * s.weights[i])
	}
	return sum
}

// pick draws a point by its share of the cost.
func (s sample) pick(matches []kernel.Match, cost float64, random *rand.Rand) int {
	left := random.Float64() * cost
	for i, match := range matches {
		if left -= float64(match.Distance() * s.weights[i]); left < 0 {
			return i
		}
	}
	return random.IntN(s.Nodes)
}
