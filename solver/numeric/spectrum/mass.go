package spectrum

import (
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/kernel"
)

// Mass is the right-hand matrix of a pencil: a diagonal, plus the Laplacians of some pairs and cliques.
// A product costs O(nodes + pairs + clique members); no clique is ever formed.
type Mass struct {
	// Diagonal may be nil. With one, vectors are kept orthogonal to it, which leaves out the trivial mode.
	Diagonal []float32
	Pairs    []graph.Edge
	Cliques  []Clique
}

// Clique joins every two of its nodes, i and j, with the weight Scale·Weightsᵢ·Weightsⱼ.
// A negative Scale takes a part out of a larger clique.
type Clique struct {
	Nodes   []int32
	Weights []float64
	Scale   float64
}

// renumber moves node i to place(i), in the pairs and cliques.
func (m Mass) renumber(place func(int32) int32) Mass {
	moved := Mass{Pairs: slices.Clone(m.Pairs), Cliques: slices.Clone(m.Cliques)}
	for n, e := range m.Pairs {
		moved.Pairs[n].A, moved.Pairs[n].B = place(e.A), place(e.B)
	}
	for n, clique := range m.Cliques {
		moved.Cliques[n].Nodes = make([]int32, len(clique.Nodes))
		for at, i := range clique.Nodes {
			moved.Cliques[n].Nodes[at] = place(i)
		}
	}
	return moved
}

// contract is the matrix on vectors that are constant on the children of each parent.
func (m Mass) contract(merger graph.Merger) Mass {
	coarse := m.renumber(func(i int32) int32 { return merger.Parent[i] })
	if m.Diagonal != nil {
		coarse.Diagonal = merger.Sum(m.Diagonal)
	}
	return coarse
}

// marked lists the nodes of the pairs and cliques, ascending.
func (m Mass) marked() []int32 {
	var nodes []int32
	for _, e := range m.Pairs {
		nodes = append(nodes, e.A, e.B)
	}
	for _, clique := range m.Cliques {
		nodes = append(nodes, clique.Nodes...)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// MassOperator multiplies by a Mass.
type MassOperator[T kernel.Float] struct {
	diagonal []float32
	marked   []int32
	// couplings has the pairs and cliques, on indices into marked.
	couplings Mass
}

// NewMassOperator prepares products with m.
func NewMassOperator[T kernel.Float](m Mass) MassOperator[T] {
	marked := m.marked()
	return MassOperator[T]{diagonal: m.Diagonal, marked: marked, couplings: m.renumber(func(i int32) int32 {
		at, _ := slices.BinarySearch(marked, i)
		return int32(at)
	})}
}

// Product implements eigen.Operator.
func (m MassOperator[T]) Product(x *block.Block[T]) func(dst []T, lo, hi int) {
	coupled, width := m.couple(x), x.Width
	return func(dst []T, lo, hi int) {
		if m.diagonal != nil {
			kernel.ScaleRows(dst, m.diagonal[lo:hi], x.Rows(lo, hi), width)
		} else {
			clear(dst[:(hi-lo)*width])
		}
		at, _ := slices.BinarySearch(m.marked, int32(lo))
		for ; at < len(m.marked) && int(m.marked[at]) < hi; at++ {
			row := dst[(int(m.marked[at])-lo)*width:][:width]
			for c := range row {
				row[c] += T(coupled[at*width+c])
			}
		}
	}
}

// couple is the product of the pairs and cliques with x, on the marked nodes.
func (m MassOperator[T]) couple(x *block.Block[T]) []float64 {
	width := x.Width
	product, mean := make([]float64, len(m.marked)*width), make([]float64, width)
	row := func(at int32) []T { return x.Row(int(m.marked[at])) }
	for _, e := range m.couplings.Pairs {
		other := row(e.B)
		for c, v := range row(e.A) {
			flow := float64(e.Weight) * float64(v-other[c])
			product[int(e.A)*width+c] += flow
			product[int(e.B)*width+c] -= flow
		}
	}
	for _, clique := range m.couplings.Cliques {
		// Differences from one member keep a clique that is nearly constant from cancelling.
		origin, total := row(clique.Nodes[0]), 0.0
		clear(mean)
		for n, at := range clique.Nodes {
			total += clique.Weights[n]
			for c, v := range row(at) {
				mean[c] += clique.Weights[n] * float64(v-origin[c])
			}
		}
		for n, at := range clique.Nodes {
			for c, v := range row(at) {
				product[int(at)*width+c] += clique.Scale * clique.Weights[n] * (total*float64(v-origin[c]) - mean[c])
			}
		}
	}
	return product
}

// laplacian is a graph's matrix as an eigen.Operator.
type laplacian[T kernel.Float] struct{ kernel.Laplacian }

func (a laplacian[T]) Product(x *block.Block[T]) func(dst []T, lo, hi int) {
	return func(dst []T, lo, hi int) { kernel.Apply(dst, a.Laplacian, x.Data, x.Width, lo, hi) }
}
