package multigrid

import (
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/parallel"
)

// Shape is the course that a cycle takes through the levels.
type Shape int

const (
	// V visits each level once. It is the cheapest, and enough to follow a solution that moves slowly.
	V Shape = iota
	// W visits a level twice where it can afford to. Its quality does not fall with the number of levels.
	W
)

const (
	// A correction that is constant on aggregates overstates its own energy, and so comes out too small.
	// A cycle enlarges it, but only so far that no eigenvalue of B A exceeds overshoot.
	overshoot = 1.3
	// thinning is how fast the work per level must fall for a second visit to be affordable.
	thinning = 0.75
)

// Cycle applies a hierarchy to blocks of one width. It holds the workspace, so it serves one caller at a time.
// As a map B from right-hand side to solution it is linear, symmetric and positive.
type Cycle[T kernel.Float] struct {
	*Hierarchy
	visits []visit[T]
	work   [2]*block.Block[T]
}

// visit is how a level gets its correction from the next: a cycle there, then, if between is not zero,
// a second from that multiple of the first; all times after.
type visit[T kernel.Float] struct {
	correction, residual *block.Block[T]
	between, after       float64
}

// NewCycle prepares cycles for blocks with so many columns.
func NewCycle[T kernel.Float](h *Hierarchy, columns int, shape Shape) *Cycle[T] {
	last := len(h.levels) - 1
	c := &Cycle[T]{Hierarchy: h, visits: make([]visit[T], last)}
	affordable, repeats := float64(h.levels[0].cost()), 1
	for l := range c.visits {
		next, v := &h.levels[l+1], &c.visits[l]
		v.correction, v.residual = block.New[T](next.Nodes(), columns), block.New[T](next.Nodes(), columns)
		v.after, affordable = 1, thinning*affordable
		switch {
		case shape == V && l == 0, shape == W && l+1 == last:
			v.after = overshoot
		case shape == W && float64(2*repeats*next.cost()) <= affordable:
			// Two cycles turn an eigenvalue t into after·t·(1 + between - between·t): positive up to
			// a margin beyond the overshoot, and at most the overshoot.
			const margin = 1.2
			v.between, repeats = 1/(margin*overshoot-1), 2*repeats
			v.after = overshoot * 4 * v.between / ((1 + v.between) * (1 + v.between))
		}
	}
	for n := range c.work {
		c.work[n] = block.New[T](h.levels[last].Nodes(), columns)
	}
	return c
}

// Release hands the workspace over for reuse.
func (c *Cycle[T]) Release() {
	for _, v := range c.visits {
		block.Release(v.correction, v.residual)
	}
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
	l, v := &c.levels[level], &c.visits[level]
	relax(l, x, rhs, false)
	v.residual.Clear()
	parallel.Ranges(x.Nodes, l.span, func(lo, hi int) {
		kernel.Restrict(v.residual.Data, l.parent, l.Laplacian, x.Data, rhs.Data, x.Width, kernel.Tour{Order: l.order, Lo: lo, Hi: hi})
	})
	c.Solve(level+1, v.correction, v.residual)
	if v.between != 0 {
		v.correction.Mix(T(v.between), v.correction, 0, v.correction)
		c.Improve(level+1, v.correction, v.residual)
	}
	c.Prolong(level, x, float32(v.after), v.correction)
	relax(l, x, rhs, true)
}

// Prolong adds to x, on a level, factor times a block from the next level.
func (c *Cycle[T]) Prolong(level int, x *block.Block[T], factor float32, coarse *block.Block[T]) {
	x.Ranges(func(lo, hi int) {
		kernel.Prolong(x.Rows(lo, hi), factor, coarse.Data, c.levels[level].parent[lo:hi], x.Width)
	})
}

// Smooth damps the rough part of the error of x, on any level but the last.
func (c *Cycle[T]) Smooth(level int, x, rhs *block.Block[T]) {
	relax(&c.levels[level], x, rhs, true)
}

// relax is a Gauss-Seidel sweep. A backward one takes the nodes in exactly the opposite order.
func relax[T kernel.Float](l *level, x, rhs *block.Block[T], backward bool) {
	rounds := l.schedule.Forward
	if backward {
		rounds = l.schedule.Backward
	}
	rounds(func(lo, hi int) {
		kernel.Sweep(x.Data, l.Laplacian, l.inverse, rhs.Data, x.Width, kernel.Tour{Order: l.order, Lo: lo, Hi: hi, Backward: backward})
	})
}
