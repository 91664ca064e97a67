// Package graph holds the sparse weighted graphs that every method cuts.
package graph

import (
	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
)

// Grain is the number of nodes in one piece of a parallel loop over a graph.
const Grain = 4096

// Graph is an undirected graph in compressed rows. The neighbours of node i are
// Adj[Start[i]:Start[i+1]], with the weights at the same places in Weight.
// Every edge stands in the rows of both its ends, with one positive, finite weight.
// A row names no neighbour twice, and never its own node.
type Graph struct {
	Start  []int32
	Adj    []int32
	Weight []float32
}

// Edge joins nodes A and B.
type Edge struct {
	A, B   int32
	Weight float32
}

// Nodes is the number of nodes.
func (g *Graph) Nodes() int { return len(g.Start) - 1 }

// Row returns the neighbours of node i and the weights of the edges to them.
func (g *Graph) Row(i int) (adj []int32, weight []float32) {
	lo, hi := g.Start[i], g.Start[i+1]
	return g.Adj[lo:hi], g.Weight[lo:hi]
}

// Degrees returns each node's total edge weight.
func (g *Graph) Degrees() []float32 {
	degrees := pages.Scratch[float32](g.Nodes())
	parallel.Ranges(g.Nodes(), Grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			degrees[i] = float32(Total(g.Weight[g.Start[i]:g.Start[i+1]]))
		}
	})
	return degrees
}

// Total adds up weights or degrees in float64.
func Total(values []float32) float64 {
	// Four sums run side by side, where one would wait on each addition.
	var a, b, c, d float64
	for ; len(values) >= 4; values = values[4:] {
		a, b, c, d = a+float64(values[0]), b+float64(values[1]), c+float64(values[2]), d+float64(values[3])
	}
	for _, v := range values {
		a += float64(v)
	}
	return a + b + c + d
}

// FromEdges builds a graph of n nodes from edges that are each listed once, in either direction.
// Repeated edges add up; loops and edges without weight are left out. Each row is ascending.
func FromEdges(n int, edges []Edge) *Graph {
	arcs := make([]Edge, 0, 2*len(edges))
	for _, e := range edges {
		if e.A != e.B && e.Weight != 0 {
			arcs = append(arcs, e, Edge{e.B, e.A, e.Weight})
		}
	}
	// Two stable counting sorts order the arcs by row and then by neighbour.
	keys := make([]int32, len(arcs))
	for at, arc := range arcs {
		keys[at] = arc.B
	}
	_, byEnd := Merger{Parent: keys, Nodes: n}.members()
	for at, arc := range byEnd {
		keys[at] = arcs[arc].A
	}
	first, order := Merger{Parent: keys, Nodes: n}.members()
	g := &Graph{Start: make([]int32, n+1), Adj: make([]int32, 0, len(arcs)), Weight: make([]float32, 0, len(arcs))}
	for i := range n {
		for at := first[i]; at < first[i+1]; at++ {
			arc := arcs[byEnd[order[at]]]
			if at > first[i] && g.Adj[len(g.Adj)-1] == arc.B {
				g.Weight[len(g.Weight)-1] += arc.Weight
			} else {
				g.Adj, g.Weight = append(g.Adj, arc.B), append(g.Weight, arc.Weight)
			}
		}
		g.Start[i+1] = int32(len(g.Adj))
	}
	return g
}
