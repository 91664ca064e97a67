package spectrum

import (
	"context"

	"segmentd/solver/block"
	"segmentd/solver/eigen"
	"segmentd/solver/kernel"
	"segmentd/solver/multigrid"
)

// singleIterations is twice what photographs need. A float32 solve that takes more has met its rounding errors.
const singleIterations = 40

// descent is a solve in one precision.
type descent[T kernel.Float] struct {
	*solve
	cycle   *multigrid.Cycle[T]
	columns int
}

func iterate[T kernel.Float](ctx context.Context, s *solve, warm *block.Block[float32]) (*block.Block[T], eigen.Result, error) {
	// The zero modes are projected out with the same kernels, so they need room in the same width.
	columns := max(s.vectors, s.null.modes)
	d := descent[T]{solve: s, cycle: multigrid.NewCycle[T](s.hierarchy, columns, multigrid.W), columns: columns}
	defer d.cycle.Release()
	pencil, deflate := d.pencil(0, s.Mass, s.null.balance), d.deflation()
	centre := pencil.Constrain
	pencil.Constrain = func(x *block.Block[T]) {
		centre(x)
		deflate(x)
	}
	x, err := d.start(ctx, &pencil, warm)
	if err != nil {
		return nil, eigen.Result{}, err
	}
	pencil.Constrain(x)
	settings := eigen.Settings{Vectors: s.vectors, Tolerance: s.Tolerance, MaxIterations: s.MaxIterations, Observe: s.Observe}
	if _, single := any(x).(*block.Block[float32]); single {
		settings.MaxIterations = min(s.MaxIterations, singleIterations)
	}
	result, err := eigen.Smallest(ctx, pencil, x, s.wanted, settings)
	if err != nil || !s.lopsided(result) {
		return x, result, err
	}
	fresh := d.noise(d.Mass.Diagonal)
	pencil.Hint = nil
	pencil.Constrain(fresh)
	check, err := eigen.Smallest(ctx, pencil, fresh, s.wanted, settings)
	// Ritz values are upper bounds, so a clearly lower one proves a skip. Otherwise the first result stands.
	for c := range min(s.wanted, len(check.Values)) {
		if check.Values[c] < (1-s.Tolerance)*result.Values[c] {
			block.Release(x)
			check.Residuals = append(result.Residuals, check.Residuals...)
			return fresh, check, err
		}
	}
	block.Release(fresh)
	return x, result, err
}

// pencil is the problem on one level of the hierarchy.
func (d descent[T]) pencil(level int, mass Mass, balance []float32) eigen.Pencil[T] {
	return eigen.Pencil[T]{
		A: laplacian[T]{d.hierarchy.Matrix(level)}, B: NewMassOperator[T](mass), Shift: d.Shift,
		Precondition: func(dst, r *block.Block[T]) { d.cycle.Solve(level, dst, r) },
		Constrain:    func(x *block.Block[T]) { x.Centre(balance, d.null.total) },
	}
}

// deflation makes a block B-orthogonal to the modes with λ = 0.
func (d descent[T]) deflation() func(*block.Block[T]) {
	if d.null.modes == 0 {
		return func(*block.Block[T]) {}
	}
	modes, mass := zeroModes[T](&d.null, d.columns), NewMassOperator[T](d.Mass)
	return func(x *block.Block[T]) {
		overlap := modes.Gram(x.Width, mass.Product(x))
		overlap.Scale(-1, overlap)
		x.AddProduct(modes, overlap)
	}
}
