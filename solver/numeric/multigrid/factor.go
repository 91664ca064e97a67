package multigrid

import (
	"cmp"
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/kernel"
)

// factorNodes is the size at which elimination becomes cheaper than further levels.
const factorNodes = 64

// factor is a Laplacian after Gaussian elimination, with its nodes numbered in the order of elimination.
// Each pivot is a sum of weights, never a difference (Grassmann, Taksar and Heyman 1985),
// so it is accurate however widely the weights range.
type factor struct {
	// order lists the nodes as eliminated, and rank is its inverse.
	order, rank, ascending []int32
	lower, upper           kernel.Laplacian
	pivot, inverse         []float32
}

func factorize(a kernel.Laplacian) *factor {
	n := a.Nodes()
	f := &factor{order: make([]int32, n), rank: make([]int32, n), pivot: make([]float32, n), inverse: make([]float32, n)}
	for i := range f.order {
		f.order[i] = int32(i)
	}
	f.ascending = slices.Clone(f.order)
	// A singular matrix is grounded at its last node, where rounding errors gather: that is the heaviest.
	degrees := a.Degrees()
	slices.SortStableFunc(f.order, func(i, j int32) int { return cmp.Compare(degrees[i], degrees[j]) })
	for r, i := range f.order {
		f.rank[i] = int32(r)
	}
	weights, shift := make([]float64, n*n), make([]float64, n)
	for r, i := range f.order {
		adj, weight := a.Row(int(i))
		for e, j := range adj {
			weights[r*n+int(f.rank[j])] = float64(weight[e])
		}
		if a.Shift != nil {
			shift[r] = float64(a.Shift[i])
		}
	}
	f.eliminate(weights, shift)
	return f
}

// eliminate works on the upper triangle of a dense matrix of weights.
func (f *factor) eliminate(weights, shift []float64) {
	n := len(shift)
	f.lower.Graph, f.upper.Graph = &graph.Graph{Start: []int32{0}}, &graph.Graph{Start: []int32{0}}
	for i := range n {
		row, pivot := weights[i*n:][:n], shift[i]
		for _, w := range row[i+1:] {
			pivot += w
		}
		for j := i + 1; j < n; j++ {
			if row[j] == 0 {
				continue
			}
			share := row[j] / pivot
			shift[j] += share * shift[i]
			for k := j + 1; k < n; k++ {
				weights[j*n+k] += share * row[k]
			}
		}
		f.pivot[i], f.inverse[i] = float32(pivot), reciprocal(pivot)
		appendRow(f.lower.Graph, 0, i, func(j int) float64 { return weights[j*n+i] })
		appendRow(f.upper.Graph, i+1, n, func(j int) float64 { return row[j] })
		f.upper.Shift = append(f.upper.Shift, float32(shift[i]))
	}
}

func appendRow(g *graph.Graph, lo, hi int, weight func(j int) float64) {
	for j := lo; j < hi; j++ {
		if w := float32(weight(j)); w > 0 {
			g.Adj, g.Weight = append(g.Adj, int32(j)), append(g.Weight, w)
		}
	}
	g.Start = append(g.Start, int32(len(g.Adj)))
}

// substitute solves for x. On a triangular matrix one Gauss-Seidel sweep is exact.
func substitute[T kernel.Float](f *factor, x, rhs *block.Block[T], work [2]*block.Block[T]) {
	n, width := x.Nodes, x.Width
	b, z := work[0].Data, work[1].Data
	clear(b)
	clear(z)
	kernel.Prolong(b, 1, rhs.Data, f.order, width)
	kernel.Sweep(z, f.lower, f.inverse, b, width, kernel.Tour{Order: f.ascending, Hi: n})
	kernel.ScaleRows(b, f.pivot, z, width)
	kernel.Sweep(z, f.upper, f.inverse, b, width, kernel.Tour{Order: f.ascending, Hi: n, Backward: true})
	clear(x.Data)
	kernel.Prolong(x.Data, 1, z, f.rank, width)
}
