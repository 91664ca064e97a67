package graph

import (
	"math"
	"slices"
	"sync"

	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
)

// Contract merges each node i into node parent[i] of a graph with so many nodes.
// Edges between the same two parents add up, and edges inside one vanish.
func (g *Graph) Contract(parent []int32, nodes int) *Graph {
	return g.ContractThrough(parent, nodes, nil)
}

// ContractThrough is Contract with each edge, taken as a conductance, in series with a resistance at either end.
// That leaves it at least 1/mostDamping of its weight. Nil stands for no resistance.
func (g *Graph) ContractThrough(parent []int32, nodes int, resistance []float32) *Graph {
	first, members := groupBy(parent, nodes)
	coarse := &Graph{Start: pages.Make[int32](nodes + 1)}
	grain := Grain / 4
	pieces := make([]Graph, parallel.Pieces(nodes, grain))
	builders := sync.Pool{New: func() any { return &rowBuilder{place: make([]int32, nodes), base: 1} }}
	parallel.Ranges(nodes, grain, func(lo, hi int) {
		b, _ := builders.Get().(*rowBuilder)
		defer builders.Put(b)
		b.gather(g, parent, members[first[lo]:first[hi]])
		pieces[lo/grain] = b.merge(g, resistance, parent, coarse.Start[1:])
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
	first, members = pages.Make[int32](nodes+2), pages.Make[int32](len(parent))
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
	edges := int(g.Start[g.Nodes()])
	g.Adj, g.Weight = pages.Make[int32](edges), pages.Make[float32](edges)
}

const mostDamping = 2.5

// rowBuilder gathers the rows of one piece after another. Whether an arc leaves its parent, and whether it
// meets a new neighbour, is as good as random, so neither loop takes a branch on that.
type rowBuilder struct {
	arcs   []arc
	adj    []int32
	weight []float32
	// place[q] is base plus where neighbour q was last put. The base only grows, so place needs no clearing.
	place []int32
	base  int32
}

// arc is an entry of the row of a node.
type arc struct{ node, entry int32 }

// gather lists the arcs by which the members leave their parents.
func (b *rowBuilder) gather(g *Graph, parent, members []int32) {
	var size int
	arcs, start := b.arcs[:cap(b.arcs)], g.Start
	for _, i := range members {
		lo, p := start[i], parent[i]
		row := g.Adj[lo:start[i+1]]
		if size+len(row) > len(arcs) {
			arcs = append(arcs, make([]arc, size+len(row))...)
		}
		for e, j := range row {
			arcs[size] = arc{i, lo + int32(e)}
			size += int(uint32(-(parent[j] ^ p)) >> 31)
		}
	}
	b.arcs = arcs[:size]
}

// merge adds up the arcs between the same parents, and notes the length of each parent's row.
func (b *rowBuilder) merge(g *Graph, resistance []float32, parent, lengths []int32) Graph {
	b.adj, b.weight = slices.Grow(b.adj[:0], len(b.arcs)), append(b.weight[:0], make([]float32, len(b.arcs))...)
	adj, weight, place, base := b.adj[:len(b.arcs)], b.weight, b.place, b.base
	var row, begin, end int32
	for _, a := range b.arcs {
		j, w, p := g.Adj[a.entry], g.Weight[a.entry], parent[a.node]
		if resistance != nil {
			w /= math.Float32frombits(min(math.Float32bits(mostDamping), math.Float32bits(1+w*(resistance[a.node]+resistance[j]))))
		}
		begin += (end - begin) & (-(p ^ row) >> 31)
		q := parent[j]
		at := place[q] - base
		fresh := (at - begin) >> 31
		at += (end - at) & fresh
		end -= fresh
		place[q], adj[at] = base+at, q
		weight[at] += w
		row, lengths[p] = p, end-begin
	}
	b.base += end
	return Graph{Adj: slices.Clone(adj[:end]), Weight: slices.Clone(weight[:end])}
}
