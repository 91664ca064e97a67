// Package eigen finds the smallest eigenpairs of a large symmetric pencil.
package eigen

import (
	"context"
	"math"

	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/kernel"
)

// Operator is a symmetric linear map, applied to a block of vectors at once.
type Operator[T kernel.Float] interface {
	// Product returns a function that writes rows lo to hi of the product with x to dst.
	// The solver takes the rows a tile at a time, from many threads, and never stores them all.
	Product(x *block.Block[T]) func(dst []T, lo, hi int)
}

// Pencil is the problem A x = λ B x. A and B are positive semi-definite, and A is definite on the
// space where the search runs: that of the starting block, and of all that Constrain leaves.
type Pencil[T kernel.Float] struct {
	A, B Operator[T]
	// Precondition sets all of dst to about A⁻¹ r. The error estimate is only as good as this is.
	Precondition func(dst, r *block.Block[T])
	// Constrain, if set, projects a block on to the space of the search, as when null vectors are left out.
	Constrain func(x *block.Block[T])
	// Hint, if set, sees the first residuals and Ritz values. It may overwrite columns with forces towards
	// eigenvectors that the start is blind to, and reports whether it did.
	Hint func(residual *block.Block[T], values []float64) bool
	// Shift is μ in the definite form of the pencil, -B x = σ (A + μB) x, where σ = -1/(λ + μ).
	// Every μ gives the same eigenvectors. One far above λ would cancel it, so it is capped at the least λ found.
	Shift float64
}

// Settings control the search.
type Settings struct {
	// Vectors is how many columns are iterated. Those beyond the wanted ones guard the end of a cluster.
	Vectors int
	// Tolerance bounds the estimated relative error of each wanted eigenvalue, however small that is.
	Tolerance     float64
	MaxIterations int
	// Reject, if set, sees the Ritz values of the start, and may end the search there.
	Reject func(values []float64) bool
	// Observe, if set, is told the largest of those errors in each iteration.
	Observe func(residual float64)
}

// Result accounts for a search.
type Result struct {
	// Values are ascending, one for each leading column of the block, the guards included.
	Values []float64
	// Residuals has the largest estimated error in each iteration.
	Residuals []float64
	Converged bool
	// Rejected is whether Settings.Reject ended the search.
	Rejected bool
}

// refreshEvery bounds the drift of the projected matrices, which are otherwise updated, not measured.
const refreshEvery = 10

// Smallest finds the k smallest eigenpairs by LOBPCG (Knyazev 2001). It starts from x, and leaves
// the B-orthonormal eigenvectors in it. An iteration costs O(m·nnz + m²·n) for m vectors.
// If it stops short of the tolerance, the result says so and holds the best pairs found.
func Smallest[T kernel.Float](ctx context.Context, p Pencil[T], x *block.Block[T], k int, s Settings) (Result, error) {
	search := newSearch(p, x, s.Vectors)
	defer search.release()
	var result Result
	if search.restart(); s.Reject != nil && s.Reject(search.values) {
		return Result{Values: search.values, Rejected: true}, nil
	}
	for iteration := range s.MaxIterations {
		hinted, err := search.expand(ctx, iteration)
		if err != nil {
			return result, err
		}
		residual := search.worst(k)
		result.Residuals = append(result.Residuals, residual)
		if s.Observe != nil {
			s.Observe(residual)
		}
		if math.IsNaN(residual) {
			break
		}
		before, stirring := search.values, search.watchGuards(k, s.Tolerance)
		if hinted {
			search.advance(0, 0)
			continue
		}
		search.advance(k, s.Tolerance)
		// A first estimate has no second to bear it out, so it needs a margin.
		accurate := residual <= s.Tolerance/2 || residual <= s.Tolerance && iteration > 0
		result.Converged = accurate && !stirring && settled(before, search.values, k, s.Tolerance)
		if result.Converged {
			break
		}
	}
	result.Values = search.values
	return result, nil
}

// expand adds new directions to the search space.
func (s *search[T]) expand(ctx context.Context, iteration int) (hinted bool, err error) {
	if iteration > 0 && iteration%refreshEvery == 0 || s.drifted() {
		s.restart()
	}
	s.findResiduals()
	hinted = iteration == 0 && s.Hint != nil && s.Hint(s.residual, s.values)
	if err := ctx.Err(); err != nil {
		return false, err
	}
	s.findDirections()
	if err := ctx.Err(); err != nil {
		return false, err
	}
	s.project()
	return hinted, ctx.Err()
}

// drifted reports whether a value has fallen so far since it was measured that the rounding errors
// of that measurement may now be much of it.
func (s *search[T]) drifted() bool {
	for c := range min(len(s.values), len(s.measured)) {
		if s.measured[c] > s.small.amplification*s.values[c] {
			return true
		}
	}
	return false
}

// settled reports whether the last step left the wanted values where they were.
// Small residuals alone would miss a guard that has just passed a wanted pair.
func settled(before, after []float64, k int, tolerance float64) bool {
	if len(before) < k || len(after) < k {
		return false
	}
	for c := range k {
		if math.Abs(before[c]-after[c]) > tolerance*after[c] {
			return false
		}
	}
	return true
}
