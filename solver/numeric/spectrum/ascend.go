package spectrum

import (
	"context"

	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/eigen"
)

const (
	// nodesPerVector is the least size of a level that tells of the modes.
	nodesPerVector = 64
	// coarseTolerance is loose because a coarse level's modes are only a likeness of the next one's.
	coarseTolerance = 0.1
)

// ascend solves roughly on a coarse level, from noise, and carries the modes up to the graph itself, with one
// iteration on each level between. A level that cannot trust what it is handed starts from noise again.
// After two such in a row, the levels that are left would fare no better, and are passed over.
func (d descent[T]) ascend(ctx context.Context, fine eigen.Pencil[T], final eigen.Settings) (x *block.Block[T], result eigen.Result, err error) {
	masses, distrusted := d.coarseMasses(), 0
	for level := len(masses) - 1; level >= 0 && err == nil; level-- {
		pencil, settings := fine, final
		if level > 0 {
			pencil = d.pencil(level, masses[level], masses[level].Diagonal)
			settings = eigen.Settings{Vectors: d.vectors, Tolerance: coarseTolerance, MaxIterations: singleIterations}
		}
		if x != nil {
			x = d.carry(level, x)
			if result, err = d.refine(ctx, pencil, x, settings, masses[level:], result.Values); len(result.Residuals) > 0 || err != nil {
				distrusted = 0
				continue
			}
			block.Release(x)
			if distrusted++; distrusted == 2 {
				level, pencil, settings = 0, fine, final
			}
		}
		x = d.noise(masses[level].Diagonal)
		result, err = d.search(ctx, pencil, x, settings)
	}
	return x, result, err
}

// refine searches from modes that were carried up to the level of masses[0], and had the coarse values.
// If it does not trust them, its result has no iterations.
func (d descent[T]) refine(ctx context.Context, p eigen.Pencil[T], x *block.Block[T], s eigen.Settings, masses []Mass, coarse []float64) (eigen.Result, error) {
	s.Reject = func(values []float64) bool { return crowded(coarse, values) }
	if x.Nodes < d.Graph.Nodes() {
		s.MaxIterations = 1
	} else {
		p.Hint = func(residual *block.Block[T], values []float64) bool { return d.hintIslands(masses, residual, values) }
	}
	return d.search(ctx, p, x, s)
}

// coarseMasses has the mass on each level that is large enough to tell of the modes.
func (d descent[T]) coarseMasses() []Mass {
	masses := []Mass{d.Mass}
	for next := 1; next < d.Hierarchy.Levels() && d.null.modes == 0; next++ {
		nodes := d.Hierarchy.Matrix(next).Nodes()
		if nodes < nodesPerVector*d.vectors {
			break
		}
		masses = append(masses, masses[next-1].contract(d.Hierarchy.Parent(next-1), nodes))
	}
	return masses
}

// carry brings modes up to a level from the next, and uses them up.
func (d descent[T]) carry(level int, coarse *block.Block[T]) *block.Block[T] {
	x := block.New[T](d.Hierarchy.Matrix(level).Nodes(), d.columns)
	zero := x.Like()
	defer block.Release(coarse, zero)
	d.cycle.Prolong(level, x, 1, coarse)
	// Two sweeps take out the steps between aggregates, which are half the energy, for a fifth of an iteration.
	for range 2 {
		d.cycle.Smooth(level, x, zero)
	}
	return x
}

// crowded reports whether a coarse level may have left out a wanted mode. Each level overstates the energy of a
// smooth mode about twice, but not that of one which is flat between weak edges, as stripes have. Where the upper
// values fall little from one level to the next, flat modes have filled the block, and may have pushed smooth ones out.
func crowded(coarse, fine []float64) bool {
	// Most photographs fall by 1.7 to 2. Of 900 regular patterns, none skipped a mode above this.
	const leastFall = 1.65
	if len(fine) != len(coarse) {
		return true
	}
	var before, after float64
	for c := len(fine) / 2; c < len(fine); c++ {
		before, after = before+coarse[c], after+fine[c]
	}
	return before < leastFall*after
}
