package spectrum

import (
	"context"
	"math"
	"math/rand/v2"

	"segmentd/solver/block"
	"segmentd/solver/eigen"
	"segmentd/solver/kernel"
)

const (
	// nodesPerVector is the least size of a level that tells of the modes.
	nodesPerVector = 64
	// coarseTolerance is loose because a coarse level's modes are only a likeness of the next one's.
	coarseTolerance = 0.1
)

func (d descent[T]) start(ctx context.Context, p *eigen.Pencil[T], warm *block.Block[float32]) (*block.Block[T], error) {
	if d.Mass.Diagonal == nil {
		return d.harmonicStart(*p), nil
	}
	if warm == nil || d.null.modes > 0 {
		masses := d.coarseMasses()
		p.Hint = func(residual *block.Block[T], values []float64) bool {
			if len(masses) > 1 {
				d.carried = values
			}
			return d.hintIslands(masses, residual, values)
		}
		return d.coarseStart(ctx, masses)
	}
	if x, same := any(warm).(*block.Block[T]); same && x.Width == kernel.Width[T](d.columns) {
		return x, nil
	}
	x := d.noise(d.Mass.Diagonal)
	block.Set(x, warm, min(d.vectors, warm.Width))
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
	forces := x.Scratch()
	defer block.Release(forces)
	forces.Assign(p.B.Product(x))
	p.Precondition(x, forces)
	return x
}

// coarseMasses has the mass on each level that is large enough to tell of the modes.
func (d descent[T]) coarseMasses() []Mass {
	masses := []Mass{d.Mass}
	for next := 1; next < d.hierarchy.Levels() && d.null.modes == 0; next++ {
		nodes := d.hierarchy.Matrix(next).Nodes()
		if nodes < nodesPerVector*d.vectors {
			break
		}
		masses = append(masses, masses[next-1].contract(d.hierarchy.Parent(next-1), nodes))
	}
	return masses
}

// coarseStart solves roughly on the coarsest of those levels, from noise, and carries the modes up
// with one iteration on each level between.
func (d descent[T]) coarseStart(ctx context.Context, masses []Mass) (*block.Block[T], error) {
	x := d.noise(masses[len(masses)-1].Diagonal)
	settings := eigen.Settings{Vectors: d.vectors, Tolerance: coarseTolerance, MaxIterations: singleIterations}
	for level := len(masses) - 1; level > 0; level-- {
		pencil := d.pencil(level, masses[level], masses[level].Diagonal)
		pencil.Constrain(x)
		if _, err := eigen.Smallest(ctx, pencil, x, d.wanted, settings); err != nil {
			return nil, err
		}
		settings.MaxIterations = 1
		finer := block.New[T](len(masses[level-1].Diagonal), d.columns)
		d.cycle.Prolong(level-1, finer, 1, x)
		// Two sweeps take out the steps between aggregates, which are half the energy, for a fifth of an iteration.
		zero := finer.Like()
		for range 2 {
			d.cycle.Smooth(level-1, finer, zero)
		}
		block.Release(x, zero)
		x = finer
	}
	return x, nil
}

// lopsided reports whether the coarse levels may have hidden a wanted mode, so that a second search, from
// noise, must check. They overstate a smooth mode about twice per level, but not one that is flat between weak edges.
// Where the second kind fills or ends the block, as with stripes, it may have crowded out the first.
func (s *solve) lopsided(r eigen.Result) bool {
	// A smooth mode loses 4% or more of its energy after the start.
	const leastFall = 0.02
	// A longer search tends to bring a hidden mode out by itself. On a wide stencil every mode falls little.
	const quick, gridDegree = 2, 4
	if len(r.Residuals) > quick || len(s.Graph.Adj) > gridDegree*s.Graph.Nodes() {
		return false
	}
	if !r.Converged || s.Guards == 0 || len(s.carried) != len(r.Values) {
		return false
	}
	flat := func(c int) bool { return r.Values[c] > (1-leastFall)*s.carried[c] }
	var count int
	for c := range s.wanted {
		if flat(c) {
			count++
		}
	}
	return 2*count > s.wanted || flat(len(r.Values)-1)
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
