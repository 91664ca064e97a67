package embedding

import (
	"math"

	"segmentd/solver/numeric/spectrum"
)

// MaxIterations bounds an eigensolve. Photographs need two or three.
const MaxIterations = 300

// Tolerance is on the estimated error before the last step, which leaves each eigenvalue well within 1%.
const Tolerance = 8e-3

// Guards is how many further vectors are iterated. They keep a cluster that straddles the last wanted one from
// slowing it, and hold the modes that a coarse level ranks too high. Among many, that changes the values by little.
func Guards(wanted int) int { return max(2, min(16, wanted/4), wanted/8) }

// Eigenmaps is the problem whose solution is the Laplacian Eigenmaps of c in so many dimensions.
func (c Contracted) Eigenmaps(dims int, seed uint64) spectrum.Problem {
	return spectrum.Problem{
		Graph: c.Graph, Mass: c.Mass, Count: dims, Guards: Guards(dims),
		Tolerance: Tolerance, MaxIterations: MaxIterations, Seed: seed,
	}
}

// Watch turns the residuals of an eigensolve into progress: the share of the digits that it has gained.
func (p Problem) Watch(tolerance float64) func(residual float64) {
	var done float64
	return func(residual float64) {
		if gained := math.Log(residual) / math.Log(tolerance); gained > done {
			done = min(1, gained)
			p.Report(done)
		}
	}
}

// Spectral is the result of a method that is one eigensolve.
func Spectral(rows *Rows, modes spectrum.Modes) Result {
	r := Result{Rows: rows, Eigenvalues: modes.Values, Converged: modes.Converged}
	r.Record(modes.Residuals)
	return r
}

// Record keeps the residual of each iteration.
func (r *Result) Record(residuals []float64) {
	r.Residuals, r.Iterations = residuals, len(residuals)
	if len(residuals) > 0 {
		r.Residual = residuals[len(residuals)-1]
	}
}
