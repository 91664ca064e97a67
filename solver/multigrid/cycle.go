package multigrid

import (
	"segmentd/solver/block"
	"segmentd/solver/kernel"
	"segmentd/solver/parallel"
)

// A correction that is constant on aggregates overstates its own energy, so it comes out too small.
// These factors make up for that: between the two visits to a coarse level, and after them.
var (
	Between = 1.6
	After   = float32(1.4)
	Single  = float32(1.4)
	Budget  = 0.75
	Tile    = 1024
)

// Cycle applies a hierarchy to blocks of one width. It holds the workspace, so it serves one caller at a time.
// As a map from right-hand side to solution it is linear and symmetric.
type Cycle[T kernel.Float] struct {
	*Hierarchy
	x, rhs []*block.Block[T]
	visits []int
	work   [2]*block.Block[T]
}

// NewCycle prepares cycles for blocks with so many columns.
func NewCycle[T kernel.Float](h *Hierarchy, columns int) *Cycle[T] {
	last := len(h.levels) - 1
	c := &Cycle[T]{Hierarchy: h, x: make([]*block.Block[T], last+1), rhs: make([]*block.Block[T], last+1), visits: make([]int, last+1)}
	allowed, repeats := float64(h.levels[0].cost()), 1
	for l := 1; l <= last; l++ {
		c.x[l], c.rhs[l] = block.New[T](h.levels[l].Nodes(), columns), block.New[T](h.levels[l].Nodes(), columns)
		// A level is visited twice where the work per level still falls geometrically.
		allowed *= Budget
		c.visits[l] = 1
		if l < last && float64(2*repeats*h.levels[l].cost()) <= allowed {
			c.visits[l], repeats = 2, 2*repeats
		}
	}
	c.work = [2]*block.Block[T]{block.New[T](h.levels[last].Nodes(), columns), block.New[T](h.levels[last].Nodes(), columns)}
	return c
}

func (l *level) cost() int { return len(l.Adj) + 4*l.Nodes() }

// Solve sets x to about A⁻¹ rhs, for the matrix A of a level.
func (c *Cycle[T]) Solve(level int, x, rhs *block.Block[T]) {
	x.Clear()
	c.Improve(level, x, rhs)
}

// Improve takes x one cycle nearer to A⁻¹ rhs.
func (c *Cycle[T]) Improve(level int, x, rhs *block.Block[T]) {
	if level == len(c.levels)-1 {
		substitute(c.exact, x, rhs, c.work)
		return
	}
	l, next := &c.levels[level], level+1
	correction, residual := c.x[next], c.rhs[next]
	relax(l, x, rhs, 1)
	residual.Clear()
	parallel.Ranges(x.Nodes, l.span, func(lo, hi int) {
		kernel.Restrict(residual.Data, l.parent, l.Laplacian, x.Data, rhs.Data, x.Width, lo, hi)
	})
	c.Solve(next, correction, residual)
	factor := Single
	if c.visits[next] == 2 {
		correction.Mix(T(Between), correction, 0, correction)
		c.Improve(next, correction, residual)
		factor = After
	}
	c.Prolong(level, x, factor, correction)
	relax(l, x, rhs, -1)
}

// Prolong adds to x, on a level, factor times a block from the next level.
func (c *Cycle[T]) Prolong(level int, x *block.Block[T], factor float32, coarse *block.Block[T]) {
	x.Ranges(func(lo, hi int) {
		kernel.Prolong(x.Rows(lo, hi), factor, coarse.Data, c.levels[level].parent[lo:hi], x.Width)
	})
}

// Smooth damps the rough part of the error of x, on any level but the last.
func (c *Cycle[T]) Smooth(level int, x, rhs *block.Block[T]) {
	relax(&c.levels[level], x, rhs, -1)
}

// relax is a Gauss-Seidel sweep; direction -1 takes the nodes in exactly the opposite order to direction 1.
// Within a tile it takes the even nodes and then the odd, so that no node waits for the one just before.
func relax[T kernel.Float](l *level, x, rhs *block.Block[T], direction int) {
	tile := max(64, 8*Tile/x.Width)
	sweep := func(lo, hi int) {
		halves := 2 * parallel.Pieces(hi-lo, tile)
		for n := range halves {
			half := n
			if direction < 0 {
				half = halves - 1 - n
			}
			first := lo + half/2*tile + half%2
			nodes := kernel.Span{First: first, Count: (min(hi, first-half%2+tile) - first + 1) / 2, Step: 2 * direction}
			if direction < 0 {
				nodes.First += 2 * (nodes.Count - 1)
			}
			kernel.Sweep(x.Data, l.Laplacian, l.inverse, rhs.Data, x.Width, nodes)
		}
	}
	if direction > 0 {
		l.schedule.Forward(sweep)
	} else {
		l.schedule.Backward(sweep)
	}
}
