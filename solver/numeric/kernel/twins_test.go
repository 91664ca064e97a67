package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"segmentd/solver/graph"
	"segmentd/solver/numeric/kernel/abi"
)

const nodes = 45

func random[T Float](rng *rand.Rand, n int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = T(rng.Float64()*2 - 1)
	}
	return s
}

// scene has rows of every length, empty ones too.
func scene(rng *rand.Rand) (Laplacian, []int32) {
	edges := make([]graph.Edge, 2*nodes)
	for e := range edges {
		edges[e] = graph.Edge{A: rng.Int32N(nodes - 3), B: rng.Int32N(nodes - 3), Weight: rng.Float32()}
	}
	parent := make([]int32, nodes)
	for i := range parent {
		parent[i] = rng.Int32N(nodes)
	}
	return Laplacian{Graph: graph.FromEdges(nodes, edges), Shift: random[float32](rng, nodes)}, parent
}

// compare runs a computation in portable Go and on every instruction set, from the same random numbers.
func compare[T Float](t *testing.T, name string, compute func(*rand.Rand) []T) {
	t.Helper()
	defer func(best *abi.Set) { vector = best }(vector)
	vector = nil
	want := compute(rand.New(rand.NewPCG(1, 2)))
	tolerance := map[int]float64{4: 1e-4, 8: 1e-12}[sizeOf[T]()]
	for _, vector = range supported() {
		for i, got := range compute(rand.New(rand.NewPCG(1, 2))) {
			if !(math.Abs(float64(got-want[i])) <= tolerance*max(1, math.Abs(float64(want[i])))) {
				t.Fatalf("%s, %d lanes: entry %d is %v, and %v in portable Go", name, vector.Lanes, i, got, want[i])
			}
		}
	}
}

func testBlockKernels[T Float](t *testing.T) {
	type inputs struct {
		a                 Laplacian
		parent            []int32
		dst, x, y, matrix []T
		scale             []float32
		w                 int
	}
	order := make([]int32, nodes)
	for n := range order {
		order[n] = int32(7 * n % nodes)
	}
	kernels := map[string]func(inputs){
		"Apply":           func(in inputs) { Apply(in.dst, in.a, in.x, in.w, 3, nodes) },
		"Apply, no shift": func(in inputs) { Apply(in.dst, Laplacian{Graph: in.a.Graph}, in.x, in.w, 0, nodes) },
		"Sweep":           func(in inputs) { Sweep(in.dst, in.a, in.scale, in.y, in.w, Tour{order, 0, nodes, false}) },
		"Sweep backward":  func(in inputs) { Sweep(in.dst, in.a, in.scale, in.y, in.w, Tour{order, 4, nodes - 1, true}) },
		"Restrict":        func(in inputs) { Restrict(in.dst, in.parent, in.a, in.x, in.y, in.w, Tour{order, 2, nodes - 1, false}) },
		"Prolong":         func(in inputs) { Prolong(in.dst, 1.5, in.x, in.parent, in.w) },
		"ScaleRows":       func(in inputs) { ScaleRows(in.dst, in.scale, in.x, in.w) },
		"Mix":             func(in inputs) { Mix(in.dst, in.matrix[:in.w], in.x, in.matrix[1:], in.y, in.matrix[2:]) },
		"Sum":             func(in inputs) { Sum(in.dst[:in.w], in.scale, in.x) },
		"Gram":            func(in inputs) { Gram(in.dst, in.x, in.y, in.w) },
		"Multiply":        func(in inputs) { Multiply(in.dst, in.x, in.matrix, in.w) },
	}
	for name, call := range kernels {
		for _, columns := range []int{2, 4, 8, 12, 16, 24, 32, 40} {
			w := Width[T](columns)
			compare(t, fmt.Sprint(name, ", width ", w), func(rng *rand.Rand) []T {
				in := inputs{w: w, matrix: random[T](rng, w*w), scale: random[float32](rng, nodes)}
				in.a, in.parent = scene(rng)
				in.dst, in.x, in.y = random[T](rng, nodes*w), random[T](rng, nodes*w), random[T](rng, nodes*w)
				call(in)
				return in.dst
			})
		}
	}
}

func TestBlockKernelsMatchTheirTwins(t *testing.T) {
	t.Run("float32", testBlockKernels[float32])
	t.Run("float64", testBlockKernels[float64])
}

// A grid with a stray edge has runs of several lengths, and gaps between them.
func testGridKernels[T Float](t *testing.T) {
	const side, n = 90, 90 * 90
	a := Laplacian{Graph: grid(side).With(n, []graph.Edge{{A: 3*side + 40, B: 70*side + 10, Weight: 1}})}
	a.Runs = slices.Concat(FindRuns(a.Graph, 0, n/2+45), FindRuns(a.Graph, n/2+45, n))
	// The inner rows have one each, but for those cut in two by the stray edge's first end and by the seam.
	if len(a.Runs) != side-2+2 {
		t.Fatalf("%d runs", len(a.Runs))
	}
	order, parent := make([]int32, n), make([]int32, n)
	PlanTour(order, a, 0, n)
	for i := range parent {
		parent[i] = int32(i / 3)
	}
	for _, columns := range []int{2, 8, 16, 24, 32} {
		w := Width[T](columns)
		compare(t, fmt.Sprint("width ", w), func(rng *rand.Rand) []T {
			a.Weight, a.Shift = random[float32](rng, len(a.Adj)), random[float32](rng, n)
			x, rhs, product, coarse := random[T](rng, n*w), random[T](rng, n*w), make([]T, n*w), make([]T, n*w)
			inverse := slices.Repeat([]float32{0.1}, n)
			Apply(product, a, x, w, side+7, n-side-9)
			Restrict(coarse, parent, a, x, rhs, w, Tour{order, 0, n, false})
			Sweep(x, a, inverse, rhs, w, Tour{order, 0, n, false})
			Sweep(x, a, inverse, rhs, w, Tour{order, 0, n, true})
			return slices.Concat(product, coarse, x)
		})
	}
}

func TestGridKernelsMatchTheirTwins(t *testing.T) {
	t.Run("float32", testGridKernels[float32])
	t.Run("float64", testGridKernels[float64])
}

func TestEdgeKernelsMatchTheirTwins(t *testing.T) {
	for _, w := range []int{4, 8, 16, 24, 32, 56} {
		compare(t, fmt.Sprint("Shrink, width ", w), func(rng *rand.Rand) []float32 {
			a, _ := scene(rng)
			s := Bregman{Edges: a.Graph, B: random[float32](rng, len(a.Adj)*w), Lambda: 3, Width: w}
			rhs := random[float32](rng, nodes*w)
			total := s.Shrink(rhs, random[float32](rng, nodes*w), 1, nodes)
			return append(append(rhs, s.B...), total)
		})
		compare(t, fmt.Sprint("Distances, width ", w), func(rng *rand.Rand) []float32 {
			a, _ := scene(rng)
			squares := random[float32](rng, len(a.Adj))
			total := Distances(squares, a.Graph, random[float32](rng, nodes*w), random[float32](rng, w), 1, nodes)
			return append(squares, total)
		})
	}
}

func TestNearestMatchesItsTwin(t *testing.T) {
	for _, k := range []int{1, 5, 17, MaxCentres} {
		compare(t, fmt.Sprint("Nearest of ", k), func(rng *rand.Rand) []float32 {
			centres := make([][]float32, k)
			for n := range centres {
				centres[n] = random[float32](rng, 5)
			}
			matches := make([]Match, nodes)
			Nearest(matches, random[float32](rng, nodes*8), 8, centres)
			var out []float32
			for _, m := range matches {
				out = append(out, float32(m.Centre()), m.Distance())
			}
			return out
		})
	}
}
