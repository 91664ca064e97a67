package multigrid

import (
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/kernel"
)

// Cycle applies a hierarchy to blocks of one width. It holds the workspace, so it serves one caller at a time.
// As a map from right-hand side to solution it is linear, symmetric and positive.
type Cycle[T kernel.Float] struct {
	*Hierarchy
	visits []visit[T]
	work   [2]*block.Block[T]
}

// visit is what a level hands down to the next, and what it gets back.
type visit[T kernel.Float] struct{ residual, correction *block.Block[T] }

// NewCycle prepares V-cycles for blocks with so many columns.
func NewCycle[T kernel.Float](h *Hierarchy, columns int) *Cycle[T] {
	c := &Cycle[T]{Hierarchy: h}
	for _, next := range h.levels[1:] {
		c.visits = append(c.visits, visit[T]{block.New[T](next.Nodes(), columns), block.New[T](next.Nodes(), columns)})
	}
	for n := range c.work {
		c.work[n] = block.New[T](h.levels[len(c.visits)].Nodes(), columns)
	}
	return c
}

// Release hands the workspace over for reuse.
func (c *Cycle[T]) Release() {
	for _, v := range c.visits {
		block.Release(v.correction, v.residual)
	}
}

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
	relax(l, x, rhs, l.sweeps, false)
	c.restrict(level, x, rhs)
	c.Solve(level+1, v.correction, v.residual)
	c.Prolong(level, x, v.correction)
	relax(l, x, rhs, l.sweeps, true)
}

// SolveNested is Solve by full multigrid: each level starts from the next one's solution. It costs nearly
// two cycles, and comes much nearer. It is not symmetric, so it makes a start but no preconditioner.
func (c *Cycle[T]) SolveNested(level int, x, rhs *block.Block[T]) {
	if level == len(c.levels)-1 {
		c.Solve(level, x, rhs)
		return
	}
	v := &c.visits[level]
	x.Clear()
	c.restrict(level, x, rhs)
	c.SolveNested(level+1, v.correction, v.residual)
	c.Prolong(level, x, v.correction)
	c.Settle(level, x, rhs)
}

// restrict hands the residual down to the next level.
func (c *Cycle[T]) restrict(level int, x, rhs *block.Block[T]) {
	l, coarse := &c.levels[level], c.visits[level].residual
	coarse.Clear()
	l.aggregates.Runs(func(lo, hi int) {
		kernel.Restrict(coarse.Data, l.aggregates.Parent, l.Laplacian, x.Data, rhs.Data, x.Width, kernel.Tour{Order: l.order, Lo: lo, Hi: hi})
	})
}

// Prolong adds to x, on a level, a block from the next level.
func (c *Cycle[T]) Prolong(level int, x *block.Block[T], coarse *block.Block[T]) {
	l := &c.levels[level]
	x.Ranges(func(lo, hi int) {
		kernel.Prolong(x.Rows(lo, hi), l.boost, coarse.Data, l.aggregates.Parent[lo:hi], x.Width)
	})
}

// Settle is Improve for an x that has just been prolonged, on any level but the last.
// The steps between its aggregates are half its energy, and more than a cycle's own sweep takes out.
func (c *Cycle[T]) Settle(level int, x, rhs *block.Block[T]) {
	relax(&c.levels[level], x, rhs, 3, true)
	c.Improve(level, x, rhs)
}

// relax is Gauss-Seidel. A chunk has all its sweeps in a row, while it is in the cache.
// Backward takes the nodes in exactly the opposite order.
func relax[T kernel.Float](l *level, x, rhs *block.Block[T], sweeps int, backward bool) {
	rounds := l.schedule.Forward
	if backward {
		rounds = l.schedule.Backward
	}
	rounds(func(lo, hi int) {
		for range sweeps {
			kernel.Sweep(x.Data, l.Laplacian, l.inverse, rhs.Data, x.Width, kernel.Tour{Order: l.order, Lo: lo, Hi: hi, Backward: backward})
		}
	})
}
