package embedding

import (
	"slices"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/parallel"
	"segmentd/solver/numeric/spectrum"
)

// repulsion is the share of the graph's volume that the cannot-links weigh together in the
// orthogonality constraint. Much more, and the cheapest way to meet it is to cut out the marked nodes.
const repulsion = 0.1

// Contracted is a problem whose constraints have become part of its matrices, as NCut and CCNCut take them.
// Each must-linked set is one node, so must-links hold exactly and the graph stays sparse. The degrees remain
// the mass, and the cannot-links add a Laplacian to it: parting a pair makes a vector longer at no cost.
type Contracted struct {
	Graph *graph.Graph
	Mass  spectrum.Mass
	// parent maps the problem's nodes to the graph's. It is nil where they are the same.
	parent []int32
}

// Contract applies the constraints of p, if it has any.
func (p Problem) Contract() Contracted {
	c := Contracted{Graph: p.Graph, Mass: spectrum.Mass{Diagonal: p.Graph.Degrees()}}
	if p.Links.Empty() {
		return c
	}
	var nodes int
	c.parent, nodes = p.Links.Sets(p.Graph.Nodes())
	sets := graph.Merger{Parent: c.parent, Nodes: nodes}
	c.Graph, c.Mass.Diagonal = p.Graph.Contract(sets), sets.Sum(c.Mass.Diagonal)
	apart := slices.Clone(p.Links.Cannot)
	for n, group := range p.Links.Groups {
		for _, other := range p.Links.Groups[:n] {
			apart = append(apart, [2]int32{other[0], group[0]})
		}
	}
	weight := float32(repulsion * graph.Total(c.Mass.Diagonal) / float64(len(apart)))
	for _, pair := range apart {
		if a, b := c.parent[pair[0]], c.parent[pair[1]]; a != b && weight > 0 {
			c.Mass.Pairs = append(c.Mass.Pairs, graph.Edge{A: a, B: b, Weight: weight})
		}
	}
	return c
}

// Expand returns the leading columns of y as points of the problem's own nodes. It uses y up.
func (c Contracted) Expand(y *block.Block[float32], dims int) *Rows {
	if c.parent == nil {
		return RowsOf(y, y.Nodes, dims)
	}
	rows := NewRows(len(c.parent), dims)
	parallel.Ranges(rows.Nodes, graph.Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(rows.Row(i), y.Row(int(c.parent[i])))
		}
	})
	return rows
}

// Reduce is the opposite of Expand: a must-linked set takes the mean of its points.
func (c Contracted) Reduce(rows *Rows) *block.Block[float32] {
	y, members := block.New[float32](c.Graph.Nodes(), rows.Dims), make([]float32, c.Graph.Nodes())
	for i := range rows.Nodes {
		node := i
		if c.parent != nil {
			node = int(c.parent[i])
		}
		members[node]++
		mean := y.Row(node)
		for d, v := range rows.Row(i) {
			mean[d] += (v - mean[d]) / members[node]
		}
	}
	return y
}

// RowsOf takes over the first nodes and columns of a block.
func RowsOf(y *block.Block[float32], nodes, dims int) *Rows {
	y.Keep(dims)
	return &Rows{Nodes: nodes, Dims: dims, Stride: y.Width, Data: y.Rows(0, nodes)}
}
