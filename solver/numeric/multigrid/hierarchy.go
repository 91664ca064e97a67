// Package multigrid approximates the inverse of a graph Laplacian, with or without a diagonal shift.
//
// It is aggregation multigrid (Notay 2010; Napov and Notay 2016). Aggregates follow the weights, so every
// coarse matrix is again a Laplacian with positive weights and no step subtracts large numbers.
// Set-up and each cycle cost O(edges). Graphs of a few dozen nodes are solved exactly.
package multigrid

import (
	"context"
	"errors"
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/pages"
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
	// aggregates are the nodes of the next level.
	aggregates graph.Merger
	// sweeps is how often a cycle relaxes the level, on its way down and again on its way up.
	sweeps int
	// boost multiplies the correction that comes from the next level.
	boost float32
}

// Use is what a hierarchy's cycles are for.
type Use int

const (
	// Iteration has cycles that converge when they are repeated. Its coarse matrices are exactly PᵀA P,
	// which overstates the energy of a smooth mode about twice at each level.
	Iteration Use = iota
	// Preconditioning has coarse matrices that give each low mode about its true energy. Its cycles are as good on
	// many levels as on few, but may overshoot, so they need a solver round them that chooses the length of each step.
	Preconditioning
)

// New coarsens a until it is small enough to factor.
func New(ctx context.Context, a kernel.Laplacian, use Use) (*Hierarchy, error) {
	h := &Hierarchy{}
	for a.Nodes() > factorNodes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		l := level{Laplacian: a, schedule: a.Schedule(graph.Pull), sweeps: 1, boost: 1}
		l.plan(len(h.levels) == 0)
		var strongest []float32
		l.inverse, strongest = survey(a)
		l.aggregates = aggregate(a.Graph, strongest)
		merger := l.aggregates
		if merger.Nodes == a.Nodes() {
			return nil, errors.New("multigrid: no two nodes can be joined, as when the weights have overflowed")
		}
		switch {
		case use == Preconditioning:
			// Small levels cost little, and more sweeps there keep their errors from adding up.
			merger.Resistance, l.sweeps = resistances(merger, len(a.Adj), l.inverse), min(3, max(1, len(h.levels)))
		case len(h.levels) == 0:
			// This makes up for some of the overstatement, and is far from the 2 at which repeated cycles diverge.
			l.boost = 1.3
		}
		h.levels, h.scattered = append(h.levels, l), h.scattered || slices.Contains(strongest, 0)
		a.Graph = a.Contract(merger)
		if a.Shift != nil {
			a.Shift = merger.Sum(a.Shift)
		}
	}
	h.levels, h.exact = append(h.levels, level{Laplacian: a}), factorize(a)
	return h, nil
}

// plan finds the order of the sweeps, and the runs of a level that may be a picture's grid.
func (l *level) plan(finest bool) {
	nodes, size := l.Nodes(), graph.ChunkSize(l.Nodes())
	l.order = pages.Scratch[int32](nodes)
	runs := make([][]kernel.Run, parallel.Pieces(nodes, size))
	parallel.Ranges(nodes, size, func(lo, hi int) {
		if finest {
			runs[lo/size] = kernel.FindRuns(l.Graph, lo, hi)
		}
		kernel.PlanTour(l.order, kernel.Laplacian{Graph: l.Graph, Runs: runs[lo/size]}, lo, hi)
	})
	l.Runs = slices.Concat(runs...)
}

// survey returns each node's inverse diagonal and heaviest weight.
func survey(a kernel.Laplacian) (inverse, strongest []float32) {
	inverse, strongest = pages.Scratch[float32](a.Nodes()), pages.Scratch[float32](a.Nodes())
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

// Aggregates maps the nodes of a level to those of the next.
func (h *Hierarchy) Aggregates(level int) graph.Merger { return h.levels[level].aggregates }

// Connected reports whether the graph is in one piece.
func (h *Hierarchy) Connected() bool {
	_, pieces := h.levels[len(h.levels)-1].Components()
	return !h.scattered && pieces == 1
}
