package graph

import (
	"slices"
	"sync"

	"segmentd/solver/numeric/parallel"
)

// Contract merges each node i into node parent[i] of a graph with so many nodes.
// Edges between the same two parents add up, and edges inside one vanish.
func (g *Graph) Contract(parent []int32, nodes int) *Graph {
	first, members := groupBy(parent, nodes)
	coarse := &Graph{Start: make([]int32, nodes+1)}
	grain := Grain / 4
	pieces := make([]Graph, parallel.Pieces(nodes, grain))
	builders := sync.Pool{New: func() any { return &rowBuilder{place: make([]int32, nodes), base: 1} }}
	parallel.Ranges(nodes, grain, func(lo, hi int) {
		b, _ := builders.Get().(*rowBuilder)
		defer builders.Put(b)
		b.reset(g, members[first[lo]:first[hi]])
		for p := lo; p < hi; p++ {
			coarse.Start[p+1] = b.addRow(g, parent, members[first[p]:first[p+1]], int32(p))
		}
		pieces[lo/grain] = Graph{Adj: slices.Clone(b.adj[:b.size]), Weight: slices.Clone(b.weight[:b.size])}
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

// rowBuilder gathers the rows of one piece after another.
type rowBuilder struct {
	adj    []int32
	weight []float32
	size   int32
	// place[q] is base plus where neighbour q was last put. The base only grows, so place needs no clearing.
	place []int32
	base  int32
}

// reset makes room for a piece with these members.
func (b *rowBuilder) reset(g *Graph, members []int32) {
	edges := 1
	for _, i := range members {
		edges += int(g.Start[i+1] - g.Start[i])
	}
	if len(b.adj) < edges {
		b.adj, b.weight = make([]int32, 2*edges), make([]float32, 2*edges)
	}
	clear(b.weight[:b.size])
	b.base, b.size = b.base+b.size, 0
}

// addRow appends the row of parent p, and returns its length. Whether a neighbour is new is as good as
// random, so the loop takes no branch on it; edges inside p collect in a first entry, which is then dropped.
func (b *rowBuilder) addRow(g *Graph, parent, members []int32, p int32) int32 {
	adj, weight, place, base := b.adj, b.weight, b.place, b.base
	begin, end := b.size, b.size+1
	adj[begin], place[p] = p, base+begin
	for _, i := range members {
		neighbours, weights := g.Row(int(i))
		for e, j := range neighbours {
			q := parent[j]
			at := place[q] - base
			fresh := (at - begin) >> 31
			at += (end - at) & fresh
			end -= fresh
			place[q], adj[at] = base+at, q
			weight[at] += weights[e]
		}
	}
	last := end - 1
	adj[begin], weight[begin], weight[last] = adj[last], weight[last], 0
	place[adj[begin]], place[p] = base+begin, 0
	b.size = last
	return last - begin
}
