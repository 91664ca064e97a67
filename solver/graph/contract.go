package graph

import (
	"slices"
	"sync"

	"segmentd/solver/parallel"
)

// Contract merges each node i into node parent[i] of a graph with so many nodes.
// Edges between the same two parents add up, and edges inside one vanish.
func (g *Graph) Contract(parent []int32, nodes int) *Graph {
	first, members := groupBy(parent, nodes)
	coarse := &Graph{Start: make([]int32, nodes+1)}
	grain := Grain / 4
	pieces := make([]Graph, parallel.Pieces(nodes, grain))
	builders := sync.Pool{New: func() any { return &rowBuilder{place: make([]int32, nodes)} }}
	parallel.Ranges(nodes, grain, func(lo, hi int) {
		b, _ := builders.Get().(*rowBuilder)
		defer builders.Put(b)
		b.adj, b.weight = b.adj[:0], b.weight[:0]
		for p := lo; p < hi; p++ {
			coarse.Start[p+1] = b.addRow(g, parent, members[first[p]:first[p+1]], int32(p))
		}
		pieces[lo/grain] = Graph{Adj: slices.Clone(b.adj), Weight: slices.Clone(b.weight)}
	})
	coarse.allocateRows()
	parallel.Ranges(nodes, grain, func(lo, _ int) {
		copy(coarse.Adj[coarse.Start[lo]:], pieces[lo/grain].Adj)
		copy(coarse.Weight[coarse.Start[lo]:], pieces[lo/grain].Weight)
	})
	return coarse
}

// SumBy adds up the values of the nodes that share a parent.
func SumBy(values []float32, parent []int32, nodes int) []float32 {
	sums := make([]float32, nodes)
	for i, v := range values {
		sums[parent[i]] += v
	}
	return sums
}

// groupBy lists the nodes of parent p at members[first[p]:first[p+1]].
func groupBy(parent []int32, nodes int) (first, members []int32) {
	first, members = make([]int32, nodes+2), make([]int32, len(parent))
	for _, p := range parent {
		first[p+2]++
	}
	for p := range nodes {
		first[p+2] += first[p+1]
	}
	for i, p := range parent {
		members[first[p+1]] = int32(i)
		first[p+1]++
	}
	return first, members
}

// allocateRows turns the row lengths in Start[1:] into offsets, and makes room for the edges.
func (g *Graph) allocateRows() {
	for i := range g.Nodes() {
		g.Start[i+1] += g.Start[i]
	}
	edges := g.Start[g.Nodes()]
	g.Adj, g.Weight = make([]int32, edges), make([]float32, edges)
}

type rowBuilder struct {
	adj    []int32
	weight []float32
	// place[q] is where neighbour q was last put. It is checked against adj, so it needs no clearing.
	place []int32
}

// addRow appends the row of parent p, and returns its length.
func (b *rowBuilder) addRow(g *Graph, parent, members []int32, p int32) int32 {
	adj, weight, place := b.adj, b.weight, b.place
	begin := int32(len(adj))
	for _, i := range members {
		neighbours, weights := g.Row(int(i))
		for e, j := range neighbours {
			q := parent[j]
			if q == p {
				continue
			}
			if at := place[q]; at >= begin && int(at) < len(adj) && adj[at] == q {
				weight[at] += weights[e]
				continue
			}
			place[q] = int32(len(adj))
			adj, weight = append(adj, q), append(weight, weights[e])
		}
	}
	b.adj, b.weight = adj, weight
	return int32(len(adj)) - begin
}
