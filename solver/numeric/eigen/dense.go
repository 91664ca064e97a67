package eigen

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
)

// largest returns up to count positive eigenvalues of a symmetric matrix, descending, and their vectors as columns.
// It overwrites the matrix. gonum's EigenSym rotates all n vectors down their columns; this notes the rotations, and
// then applies them along the rows of the wanted vectors alone, which is several times faster.
func largest(symmetric blas64.General, count int) (values []float64, vectors blas64.General) {
	n, lapack := symmetric.Rows, gonum.Implementation{}
	if total := floats.Sum(symmetric.Data); math.IsNaN(total - total) {
		return nil, vectors
	}
	const lapackBlock = 64
	t := tridiagonal{diagonal: make([]float64, n), beside: make([]float64, n)}
	reflectors, work := make([]float64, n), make([]float64, lapackBlock*(n+lapackBlock+1))
	lapack.Dsytrd(blas.Lower, n, symmetric.Data, symmetric.Stride, t.diagonal, t.beside, reflectors, work, len(work))
	if !t.diagonalize() {
		return nil, vectors
	}
	var chosen []int
	for i, value := range t.diagonal {
		if value > 0 {
			chosen = append(chosen, i)
		}
	}
	slices.SortStableFunc(chosen, func(i, j int) int { return cmp.Compare(t.diagonal[j], t.diagonal[i]) })
	if count = min(count, len(chosen)); count == 0 {
		return nil, vectors
	}
	vectors = blas64.General{Rows: n, Cols: count, Stride: count, Data: make([]float64, n*count)}
	for c, i := range chosen[:count] {
		values, vectors.Data[i*count+c] = append(values, t.diagonal[i]), 1
	}
	for _, r := range slices.Backward(t.rotations) {
		rows := vectors.Data[r.row*count:]
		blas64.Implementation().Drot(count, rows, 1, rows[count:], 1, r.cos, r.sin)
	}
	if n > 1 {
		lapack.Dormqr(blas.Left, blas.NoTrans, n-1, count, n-1, symmetric.Data[symmetric.Stride:], symmetric.Stride,
			reflectors[:n-1], vectors.Data[count:], count, work, len(work))
	}
	return values, vectors
}

// tridiagonal is a symmetric matrix, and the rotations that it has been through. beside[i] joins rows i and i+1.
type tridiagonal struct {
	diagonal, beside []float64
	rotations        []rotation
}

// rotation mixes a row with the next.
type rotation struct {
	row      int
	cos, sin float64
}

// diagonalize is the implicit QL algorithm (Martin and Wilkinson 1968). It reports whether it converged.
func (t *tridiagonal) diagonalize() bool {
	const epsilon, stepsPerValue = 0x1p-53, 30
	d, e, n := t.diagonal, t.beside, len(t.diagonal)
	t.rotations = make([]rotation, 0, n*n)
	// Rounding in the reduction was already this large, so smaller entries mean nothing.
	floor := epsilon * epsilon * max(floats.Norm(d, math.Inf(1)), floats.Norm(e, math.Inf(1)))
	for first, steps := 0, stepsPerValue*n; first < n-1; {
		last := first
		for last < n-1 && math.Abs(e[last]) > floor+epsilon*(math.Abs(d[last])+math.Abs(d[last+1])) {
			last++
		}
		if last == first {
			first++
		} else if steps--; steps < 0 {
			return false
		} else {
			t.chase(first, last)
		}
	}
	return true
}

// chase is one step with Wilkinson's shift, on the rows from first to last.
func (t *tridiagonal) chase(first, last int) {
	d, e := t.diagonal, t.beside
	slope := (d[first+1] - d[first]) / (2 * e[first])
	pivot := d[last] - d[first] + e[first]/(slope+math.Copysign(math.Hypot(slope, 1), slope))
	cos, sin, moved := 1.0, 1.0, 0.0
	for i := last - 1; i >= first; i-- {
		bulge, kept := sin*e[i], cos*e[i]
		length := math.Hypot(bulge, pivot)
		if e[i+1] = length; length == 0 {
			d[i+1], e[last] = d[i+1]-moved, 0
			return
		}
		sin, cos = bulge/length, pivot/length
		lower := d[i+1] - moved
		mixed := (d[i]-lower)*sin + 2*cos*kept
		moved = sin * mixed
		d[i+1], pivot = lower+moved, cos*mixed-kept
		t.rotations = append(t.rotations, rotation{i, cos, sin})
	}
	d[first], e[first], e[last] = d[first]-moved, pivot, 0
}
