package spectrum

import (
	"context"
	"math"
	"math/rand/v2"

	"segmentd/solver/block"
	"segmentd/solver/eigen"
	"segmentd/solver/kernel"
	"segmentd/solver/multigrid"
)

// singleIterations is twice what photographs need. A float32 solve that takes more has met its rounding errors.
const singleIterations = 40

var (
	StartNodes      = 64
	CoarseTolerance = 0.02
	MidIterations   = 1
	Sweeps          = 1
	Trace           func(level int, r eigen.Result)
)

// descent is a solve in one precision.
type descent[T kernel.Float] struct {
	*solve
	cycle   *multigrid.Cycle[T]
	columns int
}

func iterate[T kernel.Float](ctx context.Context, s *solve, warm *block.Block[float32]) (*block.Block[T], eigen.Result, error) {
	// The zero modes are projected out with the same kernels, so they need room in the same width.
	columns := max(s.vectors, s.null.modes)
	d := descent[T]{solve: s, cycle: multigrid.NewCycle[T](s.hierarchy, columns), columns: columns}
	pencil, deflate := d.pencil(0, s.Mass, s.null.balance), d.deflation()
	precondition := pencil.Precondition
	pencil.Precondition = func(dst, r *block.Block[T]) {
		precondition(dst, r)
		deflate(dst)
	}
	x, err := d.start(ctx, pencil, warm)
	if err != nil {
		return nil, eigen.Result{}, err
	}
	deflate(x)
	settings := eigen.Settings{Vectors: s.vectors, Tolerance: s.Tolerance, MaxIterations: s.MaxIterations, Observe: s.Observe}
	if _, single := any(x).(*block.Block[float32]); single {
		settings.MaxIterations = min(s.MaxIterations, singleIterations)
	}
	result, err := eigen.Smallest(ctx, pencil, x, s.wanted, settings)
	return x, result, err
}

// pencil is the problem on one level of the hierarchy.
func (d descent[T]) pencil(level int, mass Mass, balance []float32) eigen.Pencil[T] {
	return eigen.Pencil[T]{
		A: laplacian[T]{d.hierarchy.Matrix(level)}, B: NewMassOperator[T](mass), Shift: d.Shift,
		Precondition: func(dst, r *block.Block[T]) {
			d.cycle.Solve(level, dst, r)
			dst.Centre(balance, d.null.total)
		},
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

func (d descent[T]) start(ctx context.Context, p eigen.Pencil[T], warm *block.Block[float32]) (*block.Block[T], error) {
	if d.Mass.Diagonal == nil {
		return d.harmonicStart(p), nil
	}
	if warm == nil || d.null.modes > 0 {
		x, _, err := d.coarseStart(ctx, 0, d.Mass)
		return x, err
	}
	if x, same := any(warm).(*block.Block[T]); same && x.Width == kernel.Width[T](d.columns) {
		return x, nil
	}
	x := d.noise(d.Mass.Diagonal)
	block.Set(x, warm, min(d.vectors, warm.Width))
	x.Centre(d.null.balance, d.null.total)
	return x, nil
}

// harmonicStart is one step of inverse iteration from the sources' indicators, and from noise once they run out.
func (d descent[T]) harmonicStart(p eigen.Pencil[T]) *block.Block[T] {
	x := block.New[T](d.Graph.Nodes(), d.columns)
	rng := rand.New(rand.NewPCG(d.Seed, 1))
	for c := range d.vectors {
		if c < len(d.Sources) && d.null.modes == 0 {
			for _, i := range d.Sources[c] {
				x.Row(int(i))[c] = 1
			}
			continue
		}
		for _, i := range d.Mass.marked() {
			x.Row(int(i))[c] = T(rng.Float64() - 0.5)
		}
	}
	forces := x.Like()
	forces.Assign(p.B.Product(x))
	p.Precondition(x, forces)
	return x
}

// coarseStart guesses the modes of a level from those of the next, and those of a small level from noise.
// It reports whether the guess is noise.
func (d descent[T]) coarseStart(ctx context.Context, level int, mass Mass) (*block.Block[T], bool, error) {
	next := level + 1
	if next == d.hierarchy.Levels() || d.hierarchy.Matrix(next).Nodes() < StartNodes*d.vectors || d.null.component != nil {
		x := d.noise(mass.Diagonal)
		x.Centre(mass.Diagonal, d.null.total)
		return x, true, nil
	}
	coarseMass := mass.contract(d.hierarchy.Parent(level), d.hierarchy.Matrix(next).Nodes())
	coarse, fromNoise, err := d.coarseStart(ctx, next, coarseMass)
	if err != nil {
		return nil, false, err
	}
	settings := eigen.Settings{Vectors: d.vectors, Tolerance: CoarseTolerance, MaxIterations: MidIterations}
	if fromNoise {
		settings.MaxIterations = singleIterations
	}
	result, err := eigen.Smallest(ctx, d.pencil(next, coarseMass, coarseMass.Diagonal), coarse, d.wanted, settings)
	if err != nil {
		return nil, false, err
	}
	if Trace != nil {
		Trace(next, result)
	}
	x := block.New[T](len(mass.Diagonal), d.columns)
	d.cycle.Prolong(level, x, 1, coarse)
	if Sweeps > 0 {
		zero := x.Like()
		for range Sweeps {
			d.cycle.Smooth(level, x, zero)
		}
		x.Centre(mass.Diagonal, d.null.total)
	}
	return x, false, nil
}

// noise is white in the norm of the mass, which keeps its vectors independent however the weights range.
func (d descent[T]) noise(mass []float32) *block.Block[T] {
	x := block.New[T](len(mass), d.columns)
	x.Ranges(func(lo, hi int) {
		rng := rand.NewPCG(d.Seed, uint64(lo))
		for i := lo; i < hi; i++ {
			if mass[i] == 0 {
				continue
			}
			scale := 0x1p-63 / math.Sqrt(float64(mass[i]))
			for c := range d.vectors {
				x.Row(i)[c] = T(scale * float64(int64(rng.Uint64())))
			}
		}
	})
	return x
}
