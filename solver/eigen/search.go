package eigen

import (
	"math"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"segmentd/solver/block"
	"segmentd/solver/kernel"
)

// The search space is spanned by three blocks, in this order.
const (
	iterates = iota
	directions
	steps
	blocks
)

// search holds the iterates X, the preconditioned residuals W and the last steps P,
// and the pencil projected on to [X W P].
type search[T kernel.Float] struct {
	Pencil[T]
	basis    [blocks]*block.Block[T]
	residual *block.Block[T]
	small    projection
	vectors  int
	values   []float64
	// moving is whether P holds anything.
	moving bool
}

func newSearch[T kernel.Float](p Pencil[T], x *block.Block[T], vectors int) *search[T] {
	s := &search[T]{Pencil: p, basis: [blocks]*block.Block[T]{x, x.Like(), x.Like()}, residual: x.Like(), vectors: vectors}
	// A vector nearer than this to the span of the others would be mostly rounding error once they are taken out.
	independence := 1e-4
	if unsafe.Sizeof(T(0)) == 8 {
		independence = 1e-10
	}
	s.small = newProjection(x.Width, independence)
	return s
}

// restart measures the pencil on X alone, and turns X into its Ritz vectors.
func (s *search[T]) restart() {
	s.small.clear()
	s.measure(iterates, iterates)
	s.moving = false
	s.basis[iterates].Transform(s.rotate(func(int) bool { return false }).Slice(0, s.small.width, 0, s.small.width))
}

// findResiduals is R = A X - B X Λ.
func (s *search[T]) findResiduals() {
	x := s.basis[iterates]
	a, b := s.A.Product(x), s.B.Product(x)
	one, lambda, zero := x.Fill(1), x.Fill(0), x.Fill(0)
	for c, value := range s.values {
		lambda[c] = T(-value)
	}
	x.Tiles(1, func(t block.Tile[T]) {
		r, bx := s.residual.Rows(t.Lo, t.Hi), t.Scratch(0)
		a(r, t.Lo, t.Hi)
		b(bx, t.Lo, t.Hi)
		kernel.Mix(r, one, r, lambda, bx, zero)
	})
}

func (s *search[T]) findDirections() { s.Precondition(s.basis[directions], s.residual) }

// project measures what is new in the projected pencil: the products with W.
func (s *search[T]) project() {
	if s.moving {
		s.measure(directions, iterates, directions, steps)
	} else {
		s.measure(directions, iterates, directions)
	}
}

// measure finds UᵀA V and UᵀB V, for one block V and several blocks U, in one pass.
func (s *search[T]) measure(right int, lefts ...int) {
	v := s.basis[right]
	products := []func(dst []T, lo, hi int){s.A.Product(v), s.B.Product(v)}
	size := v.Width * v.Width
	sums := v.Reduce(len(products)*len(lefts)*size, 1, func(t block.Tile[T]) {
		sums, image := t.Sums, t.Scratch(0)
		for _, product := range products {
			product(image, t.Lo, t.Hi)
			for _, left := range lefts {
				kernel.Gram(sums, s.basis[left].Rows(t.Lo, t.Hi), image, v.Width)
				sums = sums[size:]
			}
		}
	})
	for _, matrix := range []*mat.Dense{s.small.a, s.small.b} {
		for _, left := range lefts {
			s.small.store(matrix, left, right, sums[:size])
			sums = sums[size:]
		}
	}
}

// estimate is the relative error of value c: wᵀr / λ, or the energy that a step along w would
// remove if that is more, as it is where the preconditioner falls short.
func (s *search[T]) estimate(c int) float64 {
	w, lambda := s.small.width+c, s.values[c]
	slope := math.Abs(s.small.a.At(c, w) - lambda*s.small.b.At(c, w))
	if curvature := s.small.a.At(w, w); curvature > 0 {
		slope = max(slope, slope*slope/curvature)
	}
	return slope / lambda
}

func (s *search[T]) worst(k int) float64 {
	var worst float64
	for c := range min(k, len(s.values)) {
		worst = max(worst, s.estimate(c))
	}
	return worst
}

// advance is the Rayleigh-Ritz step: P = W C₁ + P C₂, then X = X C₀ + P.
// The directions of pairs that are well inside the tolerance are left out of the small problem.
func (s *search[T]) advance(tolerance float64) {
	x, width := s.basis[iterates], s.small.width
	coefficients := s.rotate(func(c int) bool { return c < len(s.values) && s.estimate(c) > tolerance/30 })
	var squares [blocks][]T
	for n := range squares {
		squares[n] = x.Square(coefficients.Slice(n*width, (n+1)*width, 0, width))
	}
	x.Tiles(1, func(t block.Tile[T]) {
		sum := t.Scratch(0)
		clear(sum)
		add := func(n int) { kernel.Multiply(sum, s.basis[n].Rows(t.Lo, t.Hi), squares[n], width) }
		add(directions)
		if s.moving {
			add(steps)
		}
		copy(s.basis[steps].Rows(t.Lo, t.Hi), sum)
		add(iterates)
		copy(x.Rows(t.Lo, t.Hi), sum)
	})
	s.moving = true
}

// rotate solves the small problem on X and the active columns of W and P.
func (s *search[T]) rotate(active func(c int) bool) *mat.Dense {
	var columns []int
	for n := range blocks {
		for c := range s.small.width {
			if n == iterates || active(c) && (n == directions || s.moving) {
				columns = append(columns, n*s.small.width+c)
			}
		}
	}
	var shift float64
	if len(s.values) > 0 {
		shift = min(s.Shift, s.values[0])
	}
	var coefficients *mat.Dense
	s.values, coefficients = s.small.ritz(columns, s.vectors, shift)
	return coefficients
}
