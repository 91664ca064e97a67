package neural

import (
	"math"

	"gonum.org/v1/gonum/blas/blas32"

	"segmentd/solver/numeric/kernel"
)

// Step moves the weights against the batch's gradient by Muon (Jordan et al. 2024): Nesterov momentum,
// made orthogonal so that every direction learns at one rate. The weights shrink by rate×decay.
func (t *Trainer) Step(rate, decay float32) {
	const momentum = 0.93
	for i, l := range t.network.layers {
		if l.operation != convolve {
			continue
		}
		update := t.gradients[i]
		for j, g := range update {
			t.momenta[i][j] = momentum*t.momenta[i][j] + g
			update[j] = g + momentum*t.momenta[i][j]
		}
		size := len(update) - l.channels
		orthogonalize(update[:size], l.channels)
		normalize(update[size:])
		for j, u := range update {
			l.weights[j] -= rate * (u + decay*l.weights[j])
		}
		clear(update)
	}
	t.mirror()
}

func normalize(x []float32) {
	v := blas32.Vector{N: len(x), Inc: 1, Data: x}
	blas32.Scal(float32(1/(math.Sqrt(blas32.DDot(v, v))+1e-12)), v)
}

// orthogonalize brings the singular values of x near 1 by the Newton-Schulz steps X ← X(aI + bG + cG²), G = XᵀX.
func orthogonalize(x []float32, columns int) {
	const a, b, c = 3.4445, -4.7750, 2.0315
	rows := len(x) / columns
	zeros, next := make([]float32, columns), make([]float32, len(x))
	gram, factor := make([]float32, columns*columns), make([]float32, columns*columns)
	multiply := func(dst, left, right []float32, rows, steps, aRow, aStep int) {
		kernel.Product(dst, zeros, left, right, kernel.Layout{
			Rows: rows, Runs: 1, Steps: steps, ARow: aRow, AStep: aStep, Columns: columns, Floor: noFloor,
		})
	}
	normalize(x)
	for range 5 {
		multiply(gram, x, x, columns, rows, 1, columns)
		multiply(factor, gram, gram, columns, columns, columns, 1)
		for i, g := range gram {
			factor[i] = b*g + c*factor[i]
		}
		for i := range columns {
			factor[i*columns+i] += a
		}
		multiply(next, x, factor, rows, columns, columns, 1)
		copy(x, next)
	}
}
