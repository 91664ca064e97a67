package spectrum

import (
	"math"
	"math/rand/v2"
	"sync"

	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/eigen"
	"segmentd/solver/numeric/kernel"
)

// warmStart is an earlier solution, in place if it has the right shape.
func (d descent[T]) warmStart(warm *block.Block[float32]) *block.Block[T] {
	if x, same := any(warm).(*block.Block[T]); same && x.Width == kernel.Width[T](d.columns) {
		return x
	}
	x := d.noise(d.Mass.Diagonal)
	block.Set(x, warm, min(d.vectors, warm.Width))
	return x
}

// harmonicStart is one step of inverse iteration from the sources' indicators, and from noise once they run out.
func (d descent[T]) harmonicStart(p eigen.Pencil[T]) *block.Block[T] {
	x := block.New[T](d.Graph.Nodes(), d.columns)
	rng, marked := rand.New(rand.NewPCG(d.Seed, 1)), sync.OnceValue(d.Mass.marked)
	for c := range d.vectors {
		if c < len(d.Sources) && d.null.modes == 0 {
			for _, i := range d.Sources[c] {
				x.Row(int(i))[c] = 1
			}
			continue
		}
		for _, i := range marked() {
			x.Row(int(i))[c] = T(rng.Float64() - 0.5)
		}
	}
	forces := x.Scratch()
	defer block.Release(forces)
	forces.Assign(p.B.Product(x))
	d.cycle.SolveNested(0, x, forces)
	return x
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
