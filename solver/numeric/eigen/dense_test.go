package eigen

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// withSpectrum is a random symmetric matrix that has these eigenvalues.
func withSpectrum(rng *rand.Rand, values []float64) *mat.Dense {
	n := len(values)
	noise := mat.NewDense(n, n, nil)
	noise.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, noise)
	var factors mat.QR
	var q, m mat.Dense
	factors.Factorize(noise)
	factors.QTo(&q)
	m.Product(&q, mat.NewDiagDense(n, values), q.T())
	return &m
}

func TestLargestFindsKnownSpectra(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, value := range map[string]func(i int) float64{
		"random":   func(int) float64 { return rng.NormFloat64() },
		"repeated": func(i int) float64 { return float64(1 + i%3) },
		"graded":   func(i int) float64 { return 1e150 * math.Pow(0.7, float64(i)) },
		"low rank": func(i int) float64 { return float64(max(0, 45-i)) },
	} {
		for _, n := range []int{1, 2, 3, 24, 130} {
			spectrum := make([]float64, n)
			for i := range spectrum {
				spectrum[i] = value(i)
			}
			m, count := withSpectrum(rng, spectrum), (n+2)/3
			values, vectors := largest(mat.DenseCopyOf(m).RawMatrix(), count)
			slices.Sort(spectrum)
			slices.Reverse(spectrum)
			want := slices.DeleteFunc(spectrum[:count], func(v float64) bool { return v <= 0 })
			if len(values) != len(want) {
				t.Fatalf("%s, n = %d: %d values, want %d", name, n, len(values), len(want))
			}
			if len(want) == 0 {
				continue
			}
			v := mat.NewDense(n, len(want), vectors.Data)
			var projected, gram mat.Dense
			projected.Product(v.T(), m, v)
			projected.Sub(&projected, mat.NewDiagDense(len(want), want))
			gram.Mul(v.T(), v)
			gram.Sub(&gram, mat.NewDiagDense(len(want), slices.Repeat([]float64{1}, len(want))))
			if wrong := mat.Norm(&projected, 1)/want[0] + mat.Norm(&gram, 1) + math.Abs(values[0]/want[0]-1); !(wrong < 1e-11) {
				t.Errorf("%s, n = %d: off by %g", name, n, wrong)
			}
		}
	}
}
