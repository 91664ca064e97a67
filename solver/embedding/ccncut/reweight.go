package ccncut

import (
	"context"
	"math"
	"slices"

	"segmentd/solver/embedding"
	"segmentd/solver/graph"
	"segmentd/solver/rounding/kmeans"
)

// leastEpsilon is a share of the typical size of Y. Below it J₁ falls no further,
// but the weights go on spreading until no precision holds them.
const leastEpsilon = 1e-4

// reweighting is steps (b) and (c) of Algorithm 3.
type reweighting struct {
	space
	// squares is ‖yᵢ - yⱼ‖² at each edge, in both directions.
	squares        []float32
	kappa          int
	epsilon, floor float64
}

// newReweighting chooses κ as in section 5.3.
func newReweighting(ctx context.Context, s space, y points, p embedding.Problem, share float64) (*reweighting, error) {
	rows := y.trimmed()
	part, err := kmeans.Cluster(ctx, embedding.RowsOf(rows.Block, y.Nodes, y.dims), kmeans.Settings{K: min(p.K, y.Nodes), Seed: p.Seed})
	if err != nil {
		return nil, err
	}
	var cut int
	for i, own := range part {
		adj, _ := s.Graph.Row(i)
		for _, j := range adj {
			if part[j] != own {
				cut++
			}
		}
	}
	edges := len(s.Graph.Adj)
	return &reweighting{
		space: s, squares: make([]float32, edges), kappa: min(edges-1, cut+int(share*float64(edges-cut))),
		epsilon: 1, floor: leastEpsilon * math.Sqrt(s.heaviest/s.volume),
	}, nil
}

// next lowers ε by (5.4), and returns the graph with its weights multiplied by those of (5.3).
func (r *reweighting) next() *graph.Graph {
	if r.epsilon > r.floor {
		// Dividing by the root of the weights' unit makes ε scale as the other term of (5.3) does.
		steep := r.steepness() / math.Sqrt(r.heaviest)
		r.epsilon = max(r.floor, min(r.epsilon, steep/float64(r.Graph.Nodes())))
	}
	softening := float32(r.epsilon * r.epsilon)
	return r.Graph.Reweighted(func(e int, w float32) float32 {
		return w / float32(math.Sqrt(float64(w*r.squares[e]+softening)))
	})
}

// steepness is the (κ+1)-th largest of w ‖yᵢ - yⱼ‖. Counting by the leading bits finds the few values to sort.
func (r *reweighting) steepness() float64 {
	const droppedBits = 19
	key := func(e int) uint32 { return math.Float32bits(r.Graph.Weight[e] * r.squares[e] * r.Graph.Weight[e]) }
	var counts [1 << (32 - droppedBits)]int32
	for e := range r.squares {
		counts[key(e)>>droppedBits]++
	}
	bin, rank := uint32(len(counts)-1), r.kappa
	for ; rank >= int(counts[bin]); bin-- {
		rank -= int(counts[bin])
	}
	keys := make([]uint32, 0, counts[bin])
	for e := range r.squares {
		if k := key(e); k>>droppedBits == bin {
			keys = append(keys, k)
		}
	}
	slices.Sort(keys)
	return math.Sqrt(float64(math.Float32frombits(keys[len(keys)-1-rank])))
}
