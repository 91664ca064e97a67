package eigen_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"segmentd/solver/graph/graphtest"
	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/eigen"
)

const size, wanted = 80, 5

type dense struct{ *mat.Dense }

func (d dense) Product(x *block.Block[float64]) func(dst []float64, lo, hi int) {
	product := graphtest.Product(d.Dense, mat.NewDense(x.Nodes, x.Width, x.Data))
	return func(dst []float64, lo, hi int) { copy(dst, product.RawMatrix().Data[lo*x.Width:hi*x.Width]) }
}

func random(rng *rand.Rand, rows, columns int) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
	return m
}

// smallest solves a pencil of two full matrices, the second of the given rank, with a diagonal preconditioner.
func smallest(t *testing.T, rank, iterations int) (result eigen.Result, want []float64) {
	t.Helper()
	rng := rand.New(rand.NewPCG(uint64(rank), 0))
	first, second := random(rng, 2*size, size), random(rng, rank, size)
	a, b := graphtest.Product(first.T(), first), graphtest.Product(second.T(), second)
	inverses, _ := graphtest.Pencil(b, a)
	for c := range wanted {
		want = append(want, 1/inverses[size-1-c])
	}
	x := block.New[float64](size, 8)
	copy(x.Data, random(rng, size, 8).RawMatrix().Data)
	pencil := eigen.Pencil[float64]{A: dense{a}, B: dense{b}, Precondition: func(dst, r *block.Block[float64]) {
		for at, v := range r.Data {
			dst.Data[at] = v / a.At(at/r.Width, at/r.Width)
		}
	}}
	result, err := eigen.Smallest(t.Context(), pencil, x, wanted, eigen.Settings{Vectors: 8, Tolerance: 1e-7, MaxIterations: iterations})
	if err != nil {
		t.Fatal(err)
	}
	return result, want
}

func TestGeneralPencilsAgainstDense(t *testing.T) {
	for _, rank := range []int{10, size / 2, 2 * size} {
		result, want := smallest(t, rank, 200)
		if !result.Converged || !slices.EqualFunc(result.Values[:wanted], want, func(g, w float64) bool { return math.Abs(g/w-1) < 1e-5 }) {
			t.Errorf("rank %d: converged %v, with %g for %g", rank, result.Converged, result.Values, want)
		}
	}
}

func TestStoppingShortIsReported(t *testing.T) {
	if result, _ := smallest(t, size, 3); result.Converged || len(result.Residuals) != 3 {
		t.Errorf("got %+v", result)
	}
}

// The start is rough, and all but lacks one wanted mode, as a start from coarse levels can on a page of text.
func TestAFaintModeIsNotSkipped(t *testing.T) {
	const k, faint = 6, 5
	a, b := mat.NewDense(size, size, nil), mat.NewDense(size, size, nil)
	for i := range size {
		a.Set(i, i, math.Pow(1.08, float64(i)))
		b.Set(i, i, 1)
	}
	pencil := eigen.Pencil[float64]{A: dense{a}, B: dense{b}, Precondition: func(dst, r *block.Block[float64]) {
		for at, v := range r.Data {
			dst.Data[at] = v / a.At(at/r.Width, at/r.Width)
		}
	}}
	for seed := range uint64(3) {
		rng, x := rand.New(rand.NewPCG(seed, 0)), block.New[float64](size, 8)
		for c, mode := range []int{0, 1, 2, 3, 4, 6, 7, 8} {
			for i := 9; i < size; i++ {
				x.Row(i)[c] = 0.08 * rng.NormFloat64() / math.Sqrt(a.At(i, i))
			}
			x.Row(mode)[c] = 1
		}
		x.Row(faint)[7] = 0.1
		result, err := eigen.Smallest(t.Context(), pencil, x, k, eigen.Settings{Vectors: 8, Tolerance: 8e-3, MaxIterations: 40})
		if err != nil || !result.Converged || result.Values[faint] > 1.01*a.At(faint, faint) {
			t.Errorf("seed %d: error %v, converged %v, values %.3f", seed, err, result.Converged, result.Values)
		}
	}
}
