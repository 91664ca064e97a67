package graph

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
)

// Merger says which nodes of a graph become one.
type Merger struct {
	// Parent is each node's place among so many Nodes.
	Parent []int32
	Nodes  int
	// Span, if set, cuts the nodes into runs of that length which share no parent, so that threads can take one each.
	Span int
	// Resistance, if set, lies between each node and its parent. An edge, taken as a conductance,
	// is in series with those at its two ends, but keeps at least 1/mostDamping of its weight.
	Resistance []float32
}

const mostDamping = 2.5

// Contract merges nodes. Edges between the same two parents add up, and edges inside one vanish.
func (g *Graph) Contract(m Merger) *Graph {
	parent, nodes := m.Parent, m.Nodes
	first, members := m.members()
	coarse := &Graph{Start: pages.Zeros[int32](nodes + 1)}
	grain := Grain / 4
	pieces := make([]Graph, parallel.Pieces(nodes, grain))
	builders := sync.Pool{New: func() any { return &rowBuilder{place: make([]int32, nodes), base: 1} }}
	parallel.Ranges(nodes, grain, func(lo, hi int) {
		b, _ := builders.Get().(*rowBuilder)
		defer builders.Put(b)
		b.gather(g, parent, members[first[lo]:first[hi]])
		pieces[lo/grain] = b.merge(g, m.Resistance, parent, coarse.Start[1:])
	})
	coarse.allocateRows()
	parallel.Ranges(nodes, grain, func(lo, _ int) {
		copy(coarse.Adj[coarse.Start[lo]:], pieces[lo/grain].Adj)
		copy(coarse.Weight[coarse.Start[lo]:], pieces[lo/grain].Weight)
	})
	return coarse
}

// Sum adds up the values of the nodes that share a parent.
func (m Merger) Sum(values []float32) []float32 {
	sums := pages.Zeros[float32](m.Nodes)
	m.Runs(func(lo, hi int) {
		for i, p := range m.Parent[lo:hi] {
			sums[p] += values[lo+i]
		}
	})
	return sums
}

// Runs calls body in parallel on runs of nodes that share no parent.
func (m Merger) Runs(body func(lo, hi int)) {
	parallel.Ranges(len(m.Parent), cmp.Or(m.Span, len(m.Parent)+1), body)
}

// members lists the nodes of parent p at members[first[p]:first[p+1]].
func (m Merger) members() (first, members []int32) {
	first, members = pages.Zeros[int32](m.Nodes+2), pages.Scratch[int32](len(m.Parent))
	m.Runs(func(lo, hi int) {
		for _, p := range m.Parent[lo:hi] {
			first[p+2]++
		}
	})
	accumulate(first)
	m.Runs(func(lo, hi int) {
		for i, p := range m.Parent[lo:hi] {
			members[first[p+1]] = int32(lo + i)
			first[p+1]++
		}
	})
	return first, members
}

// accumulate turns counts into running totals.
func accumulate(counts []int32) {
	var total int32
	for i, count := range counts {
		total += count
		counts[i] = total
	}
}

// allocateRows turns the row lengths in Start[1:] into offsets, and makes room for the edges.
func (g *Graph) allocateRows() {
	accumulate(g.Start)
	edges := int(g.Start[g.Nodes()])
	g.Adj, g.Weight = pages.Scratch[int32](edges), pages.Scratch[float32](edges)
}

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
