package spectrum

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/eigen"
	"segmentd/solver/numeric/kernel"
)

const (
	// nodesPerVector is the least size of a level that tells of the modes.
	nodesPerVector = 64
	// coarseTolerance is loose because a coarse level's modes are only a likeness of the next one's.
	coarseTolerance = 0.1
)

// ascend solves roughly on a coarse level, from noise, and carries the modes up to the graph itself, with a
// Rayleigh-Ritz step on each level between. A level that cannot trust what it is handed starts from noise again.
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
			x = d.carry(level, pencil.B, x, result.Values)
			if result, err = d.refine(ctx, pencil, x, settings, masses[level:], result.Values); !result.Rejected {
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
func (d descent[T]) refine(ctx context.Context, p eigen.Pencil[T], x *block.Block[T], s eigen.Settings, masses []Mass, coarse []float64) (eigen.Result, error) {
	s.Reject = func(values []float64) bool { return !alike(coarse, values) }
	if x.Nodes < d.Graph.Nodes() {
		s.MaxIterations = 0
	} else {
		p.Hint = func(residual *block.Block[T], values []float64) bool { return d.hintIslands(masses, residual, values) }
	}
	return d.search(ctx, p, x, s)
}

// coarseMasses has the mass on each level that is large enough to tell of the modes.
func (d descent[T]) coarseMasses() []Mass {
	masses := []Mass{d.Mass}
	for next := 1; next < d.Hierarchy.Levels() && d.null.modes == 0; next++ {
		aggregates := d.Hierarchy.Aggregates(next - 1)
		if aggregates.Nodes < nodesPerVector*d.vectors {
			break
		}
		masses = append(masses, masses[next-1].contract(aggregates))
	}
	return masses
}

// carry brings modes up to a level from the next, and uses them up. It takes them a step towards A x = B x Λ,
// which gains nearly as much as an iteration of the eigensolver, at half the cost.
func (d descent[T]) carry(level int, mass eigen.Operator[T], coarse *block.Block[T], values []float64) *block.Block[T] {
	x := block.New[T](d.Hierarchy.Matrix(level).Nodes(), d.columns)
	forces := x.Scratch()
	defer block.Release(coarse, forces)
	d.cycle.Prolong(level, x, coarse)
	product, lambda, zero := mass.Product(x), x.PerColumn(1, values), x.Fill(0)
	x.Tiles(0, func(t block.Tile[T]) {
		rows := forces.Rows(t.Lo, t.Hi)
		product(rows, t.Lo, t.Hi)
		kernel.Mix(rows, lambda, rows, zero, rows, zero)
	})
	d.cycle.Settle(level, x, forces)
	return x
}

// alike reports whether the upper values agree between two levels, as they do within a tenth on photographs.
// Where they do not, the coarse level misjudges this graph's energies, and may have left out a wanted mode.
func alike(coarse, fine []float64) bool {
	const leastRatio = 0.75
	if len(fine) != len(coarse) {
		return false
	}
	before, after := floats.Sum(coarse[len(fine)/2:]), floats.Sum(fine[len(fine)/2:])
	return min(before, after) >= leastRatio*max(before, after)
}
