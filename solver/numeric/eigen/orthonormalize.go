package eigen

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// orthonormalize gives up P, and makes W orthonormal and orthogonal to X, in the inner product of A.
// Only a nearly dependent basis needs it (Duersch, Shao, Yang and Gu 2018): the first pass brings out
// what is new in W, and the second keeps the part of that which was not rounding error.
func (s *search[T]) orthonormalize() {
	x, w, a, width := s.basis[iterates], s.basis[directions], s.small.a, s.small.width
	s.moving = false
	for pass := range 2 {
		overlap := mat.NewDense(width, width, nil)
		for r := range s.values {
			for c := range width {
				overlap.Set(r, c, -a.At(r, width+c)/a.At(r, r))
			}
		}
		w.AddProduct(x, overlap)
		s.constrain(w)
		gram := w.Gram(width, s.A.Product(w))
		w.Transform(whitening(gram, pass == 0))
		s.measure(directions, iterates, directions)
	}
}

// whitening turns vectors with the given Gram matrix into orthonormal ones, and zeros.
// If generous it keeps all that it can; otherwise only the directions that still have some of their unit length.
func whitening(gram *mat.Dense, generous bool) *mat.Dense {
	n, _ := gram.Dims()
	scales, least := make([]float64, n), 1e-2
	for c := range scales {
		scales[c] = 1
		if square := gram.At(c, c); generous && square > 0 {
			scales[c], least = 1/math.Sqrt(square), 1e-14
		}
	}
	gram.Apply(func(r, c int, v float64) float64 { return v * scales[r] * scales[c] }, gram)
	values, vectors := largest(gram.RawMatrix(), n)
	transform := mat.NewDense(n, n, nil)
	for c, value := range values {
		for r := 0; r < n && value > least; r++ {
			transform.Set(r, c, scales[r]*vectors.Data[r*vectors.Stride+c]/math.Sqrt(value))
		}
	}
	return transform
}
