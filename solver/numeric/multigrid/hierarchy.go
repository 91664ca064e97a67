// Package multigrid approximates the inverse of a graph Laplacian, with or without a diagonal shift.
//
// It is aggregation multigrid (Notay 2010; Napov and Notay 2016). Aggregates follow the weights, so every
// coarse matrix is again a Laplacian with positive weights and no step subtracts large numbers.
// Set-up and each cycle cost O(edges). Graphs of a few dozen nodes are solved exactly.
package multigrid

import (
	"context"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/parallel"
)

// Hierarchy is the set-up for one matrix. It serves any number of cycles, of any width and precision.
type Hierarchy struct {
	levels []level
	exact  *factor
	// scattered is whether some level has a node with no edge.
	scattered bool
}

type level struct {
	kernel.Laplacian
	// inverse is one over the diagonal, or zero where that is zero.
	inverse  []float32
	schedule graph.Schedule
	// order lists the nodes of each chunk as they are relaxed.
	order []int32
	// parent is each node's aggregate. Runs of span nodes share no aggregate with each other.
	parent []int32
	span   int
}

// New coarsens a until it is small enough to factor.
func New(ctx context.Context, a kernel.Laplacian) (*Hierarchy, error) {
	h := &Hierarchy{}
	for a.Nodes() > factorNodes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		l := level{Laplacian: a, schedule: a.Schedule(), order: make([]int32, a.Nodes())}
		parallel.Ranges(a.Nodes(), graph.ChunkSize(a.Nodes()), func(lo, hi int) { kernel.PlanTour(l.order, a.Graph, lo, hi) })
		var strongest []float32
		l.inverse, strongest = survey(a)
		groups := aggregate(a.Graph, strongest)
		l.parent, l.span = groups.parent, groups.span
		h.levels, h.scattered = append(h.levels, l), h.scattered || groups.scattered
		a.Graph = a.Contract(l.parent, groups.count)
		if a.Shift != nil {
			a.Shift = graph.SumBy(a.Shift, l.parent, groups.count)
		}
	}
	h.levels, h.exact = append(h.levels, level{Laplacian: a}), factorize(a)
	return h, nil
}

// survey returns each node's inverse diagonal and heaviest weight.
func survey(a kernel.Laplacian) (inverse, strongest []float32) {
	inverse, strongest = make([]float32, a.Nodes()), make([]float32, a.Nodes())
	parallel.Ranges(a.Nodes(), graph.Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			var diagonal, heaviest float32
			for _, w := range a.Weight[a.Start[i]:a.Start[i+1]] {
				diagonal += w
				heaviest = larger(heaviest, w)
			}
			if a.Shift != nil {
				diagonal += a.Shift[i]
			}
			inverse[i], strongest[i] = reciprocal(float64(diagonal)), heaviest
		}
	})
	return inverse, strongest
}

// Levels is the number of graphs in the hierarchy, the given one included.
func (h *Hierarchy) Levels() int { return len(h.levels) }

// Matrix is the matrix of a level. Level 0 is the given one.
func (h *Hierarchy) Matrix(level int) kernel.Laplacian { return h.levels[level].Laplacian }

// InverseDiagonal is one over the diagonal of a level's matrix, for any level but the last.
func (h *Hierarchy) InverseDiagonal(level int) []float32 { return h.levels[level].inverse }

// Parent maps the nodes of a level to those of the next.
func (h *Hierarchy) Parent(level int) []int32 { return h.levels[level].parent }

// Connected reports whether the graph is in one piece.
func (h *Hierarchy) Connected() bool {
	_, pieces := h.levels[len(h.levels)-1].Components()
	return !h.scattered && pieces == 1
}
