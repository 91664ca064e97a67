package eigen

import (
	"math"
	"slices"

	"segmentd/solver/numeric/parallel"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// projection is the pencil as seen from the three blocks of the search space.
type projection struct {
	a, b  *mat.Dense
	width int
	// amplification is how far the terms of a squared norm may exceed their sum.
	amplification float64
}

func newProjection(width int, amplification float64) projection {
	size := blocks * width
	return projection{a: mat.NewDense(size, size, nil), b: mat.NewDense(size, size, nil), width: width, amplification: amplification}
}

func (p projection) clear() {
	p.a.Zero()
	p.b.Zero()
}

// store puts the product of two blocks, and its transpose, in one of the matrices.
func (p projection) store(m *mat.Dense, left, right int, product []float64) {
	for r := range p.width {
		for c := range p.width {
			i, j, v := left*p.width+r, right*p.width+c, product[r*p.width+c]
			if left == right {
				v = (v + product[c*p.width+r]) / 2
			}
			m.Set(i, j, v)
			m.Set(j, i, v)
		}
	}
}

// ritzPairs are the best approximations to eigenpairs in a space.
type ritzPairs struct {
	// coefficients has a column for each of count B-normalized vectors.
	coefficients *mat.Dense
	count        int
	// sound is false where the basis was too near dependent for the result to be trusted.
	sound bool
}

// ritz finds up to count smallest Ritz pairs in the span of some columns. The first needed columns of W
// must take part; the rest of W, and P, only speed the search.
// It solves B c = θ (A + shift·B) c, which is definite even where B is singular.
func (p projection) ritz(columns []int, needed, count int, shift float64) ritzPairs {
	pairs := ritzPairs{coefficients: mat.NewDense(blocks*p.width, p.width, nil), sound: true}
	kept, lower := p.independent(columns, p.width+needed, shift)
	for _, i := range columns {
		if i >= p.width && i < p.width+needed && p.a.At(i, i) > 0 && !slices.Contains(kept, i) {
			pairs.sound = false
		}
	}
	n := len(kept)
	if n == 0 {
		return pairs
	}
	reduced := blas64.General{Rows: n, Cols: n, Stride: n, Data: make([]float64, n*n)}
	for r, i := range kept {
		for c, j := range kept {
			reduced.Data[r*n+c] = p.b.At(i, j)
		}
	}
	blas64.Trsm(blas.Left, blas.NoTrans, 1, lower, reduced)
	blas64.Trsm(blas.Right, blas.Trans, 1, lower, reduced)
	thetas, vectors := largest(reduced, count)
	if len(thetas) > 0 {
		blas64.Trsm(blas.Left, blas.Trans, 1, lower, vectors)
	}
	for c, theta := range thetas {
		var terms float64
		for r, i := range kept {
			entry := vectors.Data[r*vectors.Stride+c]
			pairs.coefficients.Set(i, c, entry/math.Sqrt(theta))
			terms += entry * entry * (p.a.At(i, i) + p.b.At(i, i)/theta) / 2
		}
		pairs.sound = pairs.sound && terms <= p.amplification
	}
	pairs.count = len(thetas)
	return pairs
}

// adopt makes the projection describe the new X and P, and returns the Ritz values.
func (p projection) adopt(pairs ritzPairs) []float64 {
	parallel.Each(2, func(n int) { p.follow([]*mat.Dense{p.a, p.b}[n], pairs.coefficients) })
	values := make([]float64, pairs.count)
	for c := range values {
		values[c] = p.a.At(c, c) / p.b.At(c, c)
	}
	return values
}

// independent is a Cholesky factorization of A + shift·B that passes over each column that lies too
// near the span of those before it. From column optional on, it is quicker to do so.
func (p projection) independent(columns []int, optional int, shift float64) (kept []int, lower blas64.Triangular) {
	stride := len(columns)
	data := make([]float64, stride*stride)
	metric := func(i, j int) float64 { return p.a.At(i, j) + shift*p.b.At(i, j) }
	for _, i := range columns {
		row := data[len(kept)*stride:][:len(kept)+1]
		for c, j := range kept {
			above := data[c*stride:]
			row[c] = (metric(i, j) - floats.Dot(row[:c], above[:c])) / above[c]
		}
		known, least := row[:len(kept)], metric(i, i)/p.amplification/30
		if i >= optional {
			least *= 100
		}
		if rest := metric(i, i) - floats.Dot(known, known); rest > 0 && rest > least {
			row[len(kept)], kept = math.Sqrt(rest), append(kept, i)
		}
	}
	return kept, blas64.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, N: len(kept), Stride: stride, Data: data}
}

// follow changes the basis of m to the new X = [X W P] C and P = [0 W P] C.
func (p projection) follow(m, coefficients *mat.Dense) {
	w := p.width
	var ofStep, ofX mat.Dense
	step := coefficients.Slice(w, blocks*w, 0, w)
	ofStep.Mul(m.Slice(0, blocks*w, w, blocks*w), step)
	ofX.Mul(m.Slice(0, blocks*w, 0, w), coefficients.Slice(0, w, 0, w))
	ofX.Add(&ofX, &ofStep)
	var xx, px, pp mat.Dense
	xx.Mul(coefficients.T(), &ofX)
	px.Mul(step.T(), ofX.Slice(w, blocks*w, 0, w))
	pp.Mul(step.T(), ofStep.Slice(w, blocks*w, 0, w))
	m.Zero()
	p.store(m, iterates, iterates, xx.RawMatrix().Data)
	p.store(m, steps, iterates, px.RawMatrix().Data)
	p.store(m, steps, steps, pp.RawMatrix().Data)
}
