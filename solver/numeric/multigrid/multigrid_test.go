package multigrid_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"segmentd/solver/graph"
	"segmentd/solver/graph/graphtest"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/kernel"
	"segmentd/solver/numeric/multigrid"
)

func noise(nodes int) *block.Block[float64] {
	x, rng := block.New[float64](nodes, 2), rand.New(rand.NewPCG(1, 1))
	for i := range x.Data {
		x.Data[i] = rng.NormFloat64()
	}
	return x
}

func newCycle(t *testing.T, a kernel.Laplacian, use multigrid.Use) *multigrid.Cycle[float64] {
	t.Helper()
	h, err := multigrid.New(t.Context(), a, use)
	if err != nil {
		t.Fatal(err)
	}
	return multigrid.NewCycle[float64](h, 2)
}

type problem struct {
	g *graph.Graph
	// factor bounds what a repeated cycle leaves of the error, and steps the conjugate gradients that gain three digits.
	factor float64
	steps  int
}

func problems() map[string]problem {
	rng := rand.New(rand.NewPCG(1, 1))
	var spokes []graph.Edge
	for i := range int32(12000) {
		spokes = append(spokes, graph.Edge{A: i, B: 20000, Weight: 1e6})
	}
	return map[string]problem{
		"uniform":    {graphtest.Uniform(200, 100), 0.9, 9},
		"large":      {graphtest.Uniform(600, 500), 0.9, 9},
		"photo":      {graphtest.Photo(200, 100, 1), 0.9, 9},
		"hub":        {graphtest.Photo(200, 100, 1).With(20001, spokes), 0.98, 9},
		"wide range": {graphtest.Random(rng, 9000, 3, 1e12), 0.85, 9},
		"exact":      {graphtest.Random(rng, 60, 2, 1e12), 1e-3, 2},
	}
}

func times(a kernel.Laplacian, x *block.Block[float64]) *block.Block[float64] {
	product := x.Like()
	kernel.Apply(product.Data, a, x.Data, x.Width, 0, x.Nodes)
	return product
}

func energy(a kernel.Laplacian, x *block.Block[float64]) float64 {
	return math.Abs(floats.Dot(x.Data, times(a, x).Data))
}

func TestRepeatedCyclesConverge(t *testing.T) {
	for name, p := range problems() {
		a := kernel.Laplacian{Graph: p.g}
		cycle, x := newCycle(t, a, multigrid.Iteration), noise(a.Nodes())
		var factor float64
		for range map[bool]int{true: 1, false: 12}[name == "exact"] {
			before := energy(a, x)
			cycle.Improve(0, x, x.Like())
			factor = math.Sqrt(energy(a, x) / before)
		}
		if !(factor <= p.factor) {
			t.Errorf("%s: a cycle leaves %.2f of the error, above %.2f", name, factor, p.factor)
		}
	}
}

func TestPreconditionedGradientsConverge(t *testing.T) {
	for name, p := range problems() {
		a := kernel.Laplacian{Graph: p.g}
		cycle, residual := newCycle(t, a, multigrid.Preconditioning), noise(a.Nodes())
		degrees := a.Degrees()
		residual.Centre(degrees, graph.Total(degrees))
		residual.ScaleRows(degrees)
		z, direction := residual.Like(), residual.Like()
		first, last, steps := 0.0, 1.0, 0
		for ; steps < 50; steps++ {
			cycle.Solve(0, z, residual)
			size := floats.Dot(residual.Data, z.Data)
			if first = cmp.Or(first, size); size < 1e-6*first {
				break
			}
			direction.Mix(1, z, size/last, direction)
			image := times(a, direction)
			residual.Mix(1, residual, -size/floats.Dot(direction.Data, image.Data), image)
			last = size
		}
		if steps > p.steps {
			t.Errorf("%s: three digits take %d steps, above %d", name, steps, p.steps)
		}
	}
}

func TestNestedSolveBeatsTwoCycles(t *testing.T) {
	g := graphtest.Photo(200, 100, 3)
	a := kernel.Laplacian{Graph: g}
	cycle, rhs := newCycle(t, a, multigrid.Preconditioning), block.New[float64](g.Nodes(), 2)
	rhs.Row(4050)[0], rhs.Row(15150)[0] = 1, -1
	// The solution minimizes this, and any x exceeds the minimum by the energy of its error.
	excess := func(x *block.Block[float64]) float64 { return energy(a, x) - 2*floats.Dot(x.Data, rhs.Data) }
	nested, twice := rhs.Like(), rhs.Like()
	cycle.SolveNested(0, nested, rhs)
	cycle.Improve(0, twice, rhs)
	cycle.Improve(0, twice, rhs)
	if excess(nested) >= excess(twice) {
		t.Errorf("a nested solve reaches %g, and two cycles %g", excess(nested), excess(twice))
	}
}

func TestCycleIsSymmetricAndPositive(t *testing.T) {
	g := graphtest.Photo(150, 100, 2)
	a := kernel.Laplacian{Graph: g, Shift: slices.Repeat([]float32{1e-3}, g.Nodes())}
	for _, use := range []multigrid.Use{multigrid.Iteration, multigrid.Preconditioning} {
		rhs := noise(g.Nodes())
		x := rhs.Like()
		newCycle(t, a, use).Solve(0, x, rhs)
		gram := rhs.Gram(2, func(dst []float64, lo, hi int) { copy(dst, x.Rows(lo, hi)) })
		if !(gram.At(0, 0) > 0 && math.Abs(gram.At(0, 1)-gram.At(1, 0)) < 1e-6*gram.At(0, 0)) {
			t.Errorf("use %d: rᵀB r is\n%v", use, mat.Formatted(gram))
		}
	}
}
