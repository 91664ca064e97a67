package spectrum

import (
	"context"
	"unsafe"

	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/eigen"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/multigrid"
)

// singleIterations is several times what a start from noise needs. A float32 solve that takes more has met its rounding errors.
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
	d := descent[T]{solve: s, cycle: multigrid.NewCycle[T](s.Hierarchy, columns), columns: columns}
	defer d.cycle.Release()
	pencil, deflate := d.pencil(0, s.Mass, s.null.balance), d.deflation()
	pencil.A = laplacian[T]{kernel.Laplacian{Graph: s.Graph, Runs: s.Hierarchy.Matrix(0).Runs}}
	centre := pencil.Constrain
	pencil.Constrain = func(x *block.Block[T]) {
		centre(x)
		deflate(x)
	}
	settings := eigen.Settings{Vectors: s.vectors, Tolerance: s.Tolerance, MaxIterations: s.MaxIterations, Observe: s.Observe}
	if unsafe.Sizeof(T(0)) == 4 {
		settings.MaxIterations = min(s.MaxIterations, singleIterations)
	}
	var x *block.Block[T]
	switch {
	case s.Mass.Diagonal == nil:
		x = d.harmonicStart(pencil)
	case warm != nil && s.null.modes == 0:
		x = d.warmStart(warm)
	default:
		return d.ascend(ctx, pencil, settings)
	}
	result, err := d.search(ctx, pencil, x, settings)
	return x, result, err
}

func (d descent[T]) search(ctx context.Context, p eigen.Pencil[T], x *block.Block[T], s eigen.Settings) (eigen.Result, error) {
	p.Constrain(x)
	return eigen.Smallest(ctx, p, x, d.wanted, s)
}

// pencil is the problem on one level of the hierarchy.
func (d descent[T]) pencil(level int, mass Mass, balance []float32) eigen.Pencil[T] {
	return eigen.Pencil[T]{
		A: laplacian[T]{d.Hierarchy.Matrix(level)}, B: NewMassOperator[T](mass), Shift: d.Shift,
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
