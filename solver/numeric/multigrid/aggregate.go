package multigrid

import (
	"math"
	"slices"

	"segmentd/solver/graph"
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

type aggregates struct {
	parent      []int32
	count, span int
	scattered   bool
}

// aggregate groups the nodes, chunk by chunk in parallel. Where chunks keep too many nodes from
// their neighbours, as around a hub, it works on the whole graph, which at least halves it.
func aggregate(g *graph.Graph, strongest []float32) aggregates {
	a := aggregateChunks(g, strongest, graph.ChunkSize(g.Nodes()))
	if a.span < g.Nodes() && a.count > g.Nodes()*2/5 {
		a = aggregateChunks(g, strongest, g.Nodes())
	}
	a.scattered = slices.Contains(strongest, 0)
	return a
}

func aggregateChunks(g *graph.Graph, strongest []float32, span int) aggregates {
	n := g.Nodes()
	parent, place := slices.Repeat([]int32{unassigned}, n), make([]int32, n)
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
	return aggregates{parent: parent, count: int(first[len(first)-1]), span: span}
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
	node int32
	tie  float32
}

func (c *chunk) aggregate(size int) (count int32) {
	edgeless := int32(unassigned)
	for i := c.lo; i < c.hi; i++ {
		switch {
		case c.parent[i] != unassigned:
		case c.strongest[i] == 0 && edgeless != unassigned:
			c.parent[i] = edgeless
		case c.strongest[i] == 0:
			c.parent[i], edgeless = count, count
			count++
		case c.grow(i, count, size) > 1 || !c.join(i):
			count++
		}
	}
	return count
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
		for at, f := range frontier {
			if score := f.tie/heft + f.tie/c.strongest[f.node]; score > bestScore {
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
		frontier = append(frontier, candidate{j, weight[e]})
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
