package multigrid

import (
	"math"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
)

const (
	// affinity is the least weight that ties a node to an aggregate, as a share of the harmonic sum of the
	// heaviest weights on the two sides. A weaker tie would hide a smooth mode from the coarse graph.
	affinity = float32(0.5)
	// usualSize makes squares of a grid. Larger aggregates cost more iterations than they save work.
	usualSize  = 4
	unassigned = -1
)

// aggregate groups the nodes, chunk by chunk in parallel. Where chunks keep too many nodes from
// their neighbours, as around a hub, it works on the whole graph, which at least halves it.
func aggregate(g *graph.Graph, strongest []float32) graph.Merger {
	m := aggregateChunks(g, strongest, graph.ChunkSize(g.Nodes()))
	if m.Span < g.Nodes() && m.Nodes > g.Nodes()*2/5 {
		m = aggregateChunks(g, strongest, g.Nodes())
	}
	return m
}

func aggregateChunks(g *graph.Graph, strongest []float32, span int) graph.Merger {
	n := g.Nodes()
	parent, place := pages.Scratch[int32](n), pages.Zeros[int32](n)
	first := make([]int32, parallel.Pieces(n, span)+1)
	// A wide stencil smooths over more nodes, and can afford larger aggregates.
	size := min(16, max(usualSize, len(g.Adj)/n/3))
	parallel.Ranges(n, span, func(lo, hi int) {
		c := chunk{Graph: g, lo: int32(lo), hi: int32(hi), parent: parent, place: place, strongest: strongest}
		first[lo/span+1] = c.aggregate(size)
	})
	for piece := 1; piece < len(first); piece++ {
		first[piece] += first[piece-1]
	}
	parallel.Ranges(n, span, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			parent[i] += first[lo/span]
		}
	})
	return graph.Merger{Parent: parent, Nodes: int(first[len(first)-1]), Span: span}
}

// resistances estimates the resistance between each node and the middle of its aggregate. A vector that is constant
// on aggregates takes all of each step at a border, and so has about twice the energy of the smooth one that it stands for.
// With these in series with the edges, a coarse graph gives smooth modes and flat ones alike about their true energy.
func resistances(m graph.Merger, arcs int, inverseDiagonal []float32) []float32 {
	// On any regular stencil in the plane, that takes (size - 1)/degree times a constant, which is 2/3 for squares.
	// Aggregates are less compact, the more so the more neighbours they grow among. This was fitted on BSDS500 train.
	stretch := min(1.5, 0.65+0.05*float32(arcs)/float32(len(m.Parent)))
	sizes, resistances := pages.Zeros[float32](m.Nodes), pages.Scratch[float32](len(m.Parent))
	m.Runs(func(lo, hi int) {
		for _, p := range m.Parent[lo:hi] {
			sizes[p]++
		}
		for i := lo; i < hi; i++ {
			resistances[i] = stretch * (sizes[m.Parent[i]] - 1) * inverseDiagonal[i]
		}
	})
	return resistances
}

// chunk aggregates nodes lo to hi among themselves.
type chunk struct {
	*graph.Graph
	lo, hi    int32
	parent    []int32
	strongest []float32
	// frontier is the free neighbours of the growing aggregate; place[j] is where j was last put in it.
	frontier []candidate
	place    []int32
}

type candidate struct {
	node              int32
	tie, perStrongest float32
}

func (c *chunk) aggregate(size int) (count int32) {
	for i := c.lo; i < c.hi; i++ {
		c.parent[i] = unassigned
	}
	edgeless := int32(unassigned)
	for i := c.lo; i < c.hi; i++ {
		switch {
		case c.parent[i] != unassigned:
		case c.strongest[i] == 0 && edgeless != unassigned:
			c.parent[i] = edgeless
		case c.strongest[i] == 0:
			c.parent[i], edgeless = count, count
			count++
		case size == usualSize && c.square(i, count), c.grow(i, count, size) > 1 || !c.join(i):
			count++
		}
	}
	return count
}

// square makes an aggregate of seed and the three nodes to its right and below, if it is in a grid and all four
// ties are strong. That is what grow would mostly find in a picture, at several times the cost.
func (c *chunk) square(seed, id int32) bool {
	start, adj, weight, parent, strongest := c.Start, c.Adj, c.Weight, c.parent, c.strongest
	end := start[seed+1]
	if end-start[seed] < 2 || adj[end-2] != seed+1 {
		return false
	}
	right, below := seed+1, adj[end-1]
	across := below + 1
	if below <= right || across >= c.hi || parent[right]&parent[below]&parent[across] != unassigned {
		return false
	}
	down, along := start[right+1]-1, max(start[below], start[across]-2)
	if adj[down] != across || adj[along] != across {
		return false
	}
	least := affinity * larger(larger(strongest[seed], strongest[right]), larger(strongest[below], strongest[across]))
	if weight[end-2] < least || weight[end-1] < least || weight[down] < least || weight[along] < least {
		return false
	}
	parent[seed], parent[right], parent[below], parent[across] = id, id, id, id
	return true
}

// grow starts an aggregate at seed, adds its best-tied free neighbours one by one, and returns its size.
func (c *chunk) grow(seed, id int32, limit int) int {
	frontier, heft := c.frontier[:0], float32(0)
	size := 1
	for i := seed; ; size++ {
		c.parent[i] = id
		if size == limit {
			break
		}
		heft += c.strongest[i]
		frontier = c.extend(frontier, i)
		best, bestScore := -1, affinity
		perHeft := 1 / heft
		for at, f := range frontier {
			if score := f.tie * (perHeft + f.perStrongest); score > bestScore {
				best, bestScore = at, score
			}
		}
		if best < 0 {
			break
		}
		i, frontier[best].tie = frontier[best].node, 0
	}
	c.frontier = frontier
	return size
}

func (c *chunk) extend(frontier []candidate, i int32) []candidate {
	adj, weight := c.Row(int(i))
	for e, j := range adj {
		if j < c.lo || j >= c.hi || c.parent[j] != unassigned {
			continue
		}
		if at := c.place[j]; int(at) < len(frontier) && frontier[at].node == j {
			frontier[at].tie += weight[e]
			continue
		}
		c.place[j] = int32(len(frontier))
		frontier = append(frontier, candidate{j, weight[e], 1 / c.strongest[j]})
	}
	return frontier
}

// join moves a lone node to the aggregate of its strongest neighbour in the chunk, if that is strong enough.
func (c *chunk) join(i int32) bool {
	adj, weight := c.Row(int(i))
	best, bestWeight := i, affinity*c.strongest[i]
	for e, j := range adj {
		if weight[e] > bestWeight && j >= c.lo && j < c.hi && c.parent[j] != unassigned {
			best, bestWeight = j, weight[e]
		}
	}
	c.parent[i] = c.parent[best]
	return best != i
}

// larger compares the bits, which order as non-negative numbers do: max on floats pays for NaN.
func larger(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a), math.Float32bits(b)))
}

func reciprocal(diagonal float64) float32 {
	if diagonal < 1/math.MaxFloat32 {
		return 0
	}
	return float32(1 / diagonal)
}
