package multigrid_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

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

func newCycle(t *testing.T, a kernel.Laplacian, shape multigrid.Shape) *multigrid.Cycle[float64] {
	t.Helper()
	h, err := multigrid.New(t.Context(), a)
	if err != nil {
		t.Fatal(err)
	}
	return multigrid.NewCycle[float64](h, 2, shape)
}

func TestConvergenceFactor(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var spokes []graph.Edge
	for i := range int32(12000) {
		spokes = append(spokes, graph.Edge{A: i, B: 20000, Weight: 1e6})
	}
	for name, c := range map[string]struct {
		g     *graph.Graph
		bound float64
	}{
		"uniform":    {graphtest.Uniform(200, 100), 0.7},
		"photo":      {graphtest.Photo(200, 100, 1), 0.75},
		"hub":        {graphtest.Photo(200, 100, 1).With(20001, spokes), 0.9},
		"wide range": {graphtest.Random(rng, 9000, 3, 1e12), 0.85},
		"exact":      {graphtest.Random(rng, 60, 2, 1e12), 1e-3},
	} {
		a := kernel.Laplacian{Graph: c.g}
		cycle, x := newCycle(t, a, multigrid.W), noise(a.Nodes())
		energy := func() float64 {
			return mat.Trace(x.Gram(2, func(dst []float64, lo, hi int) { kernel.Apply(dst, a, x.Data, x.Width, lo, hi) }))
		}
		var factor float64
		for range map[bool]int{true: 1, false: 12}[name == "exact"] {
			before := energy()
			cycle.Improve(0, x, x.Like())
			factor = math.Sqrt(math.Abs(energy()) / before)
		}
		if !(factor <= c.bound) {
			t.Errorf("%s: a cycle leaves %.2f of the error, above %.2f", name, factor, c.bound)
		}
	}
}

func TestCycleIsSymmetricAndPositive(t *testing.T) {
	g := graphtest.Photo(150, 100, 2)
	a := kernel.Laplacian{Graph: g, Shift: slices.Repeat([]float32{1e-3}, g.Nodes())}
	for _, shape := range []multigrid.Shape{multigrid.V, multigrid.W} {
		rhs := noise(g.Nodes())
		x := rhs.Like()
		newCycle(t, a, shape).Solve(0, x, rhs)
		gram := rhs.Gram(2, func(dst []float64, lo, hi int) { copy(dst, x.Rows(lo, hi)) })
		if !(gram.At(0, 0) > 0 && math.Abs(gram.At(0, 1)-gram.At(1, 0)) < 1e-6*gram.At(0, 0)) {
			t.Errorf("shape %d: rᵀB r is\n%v", shape, mat.Formatted(gram))
		}
	}
}
