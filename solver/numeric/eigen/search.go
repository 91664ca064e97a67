package eigen

import (
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"segmentd/solver/numeric/block"
	"segmentd/solver/numeric/kernel"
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
	// values are the Ritz values now, and measured those at the last restart.
	values, measured []float64
	// unrest is each guard's squared residual in the last iteration.
	unrest []float64
	// moving is whether P holds anything.
	moving bool
}

func newSearch[T kernel.Float](p Pencil[T], x *block.Block[T], vectors int) *search[T] {
	s := &search[T]{Pencil: p, basis: [blocks]*block.Block[T]{x, x.Scratch()}, vectors: vectors}
	// Sums that cancel by this factor keep five digits in float32, and eight in float64.
	amplification := 300.0
	if unsafe.Sizeof(T(0)) == 8 {
		amplification = 1e8
	}
	s.small = newProjection(x.Width, amplification)
	return s
}

func (s *search[T]) release() { block.Release(s.basis[directions], s.basis[steps], s.residual) }

// restart measures the pencil on X alone, and turns X into its Ritz vectors.
func (s *search[T]) restart() {
	s.moving = false
	for range 3 {
		s.small.clear()
		s.measure(iterates, iterates)
		pairs := s.ritz(nil, 0)
		s.values = s.small.adopt(pairs)
		s.measured = s.values
		x := s.basis[iterates]
		x.Transform(pairs.coefficients.Slice(0, x.Width, 0, x.Width))
		if pairs.sound {
			return
		}
		s.constrain(x)
	}
}

func (s *search[T]) constrain(x *block.Block[T]) {
	if s.Constrain != nil {
		s.Constrain(x)
	}
}

// findResiduals is R = A X - B X Λ.
func (s *search[T]) findResiduals() {
	x := s.basis[iterates]
	if s.residual == nil {
		s.residual = x.Scratch()
	}
	a, b := s.A.Product(x), s.B.Product(x)
	one, lambda, zero := x.Fill(1), x.PerColumn(-1, s.values), x.Fill(0)
	x.Tiles(1, func(t block.Tile[T]) {
		r, bx := s.residual.Rows(t.Lo, t.Hi), t.Scratch(0)
		a(r, t.Lo, t.Hi)
		b(bx, t.Lo, t.Hi)
		kernel.Mix(r, one, r, lambda, bx, zero)
	})
}

func (s *search[T]) findDirections() {
	s.Precondition(s.basis[directions], s.residual)
	s.constrain(s.basis[directions])
}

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

// advance is the Rayleigh-Ritz step: P = W C₁ + P C₂, then X = X C₀ + P.
// The directions of pairs that are well inside the tolerance are left out of the small problem.
func (s *search[T]) advance(needed int, tolerance float64) {
	x, width := s.basis[iterates], s.small.width
	active := make([]bool, width)
	for c := range s.values {
		active[c] = s.estimate(c) >= tolerance/20
	}
	pairs := s.ritz(active, needed)
	if !pairs.sound {
		s.orthonormalize()
		pairs = s.ritz(slices.Repeat([]bool{true}, width), needed)
	}
	s.values = s.small.adopt(pairs)
	if s.basis[steps] == nil {
		// The residuals are used up, and a search that ends here never needs another block.
		s.basis[steps], s.residual = s.residual, nil
	}
	var squares [blocks][]T
	for n := range squares {
		squares[n] = x.Square(pairs.coefficients.Slice(n*width, (n+1)*width, 0, width))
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

// ritz solves the small problem on X and the active columns of W and P.
func (s *search[T]) ritz(active []bool, needed int) ritzPairs {
	var columns []int
	for n := range blocks {
		for c := range s.small.width {
			if n == iterates || active != nil && active[c] && (n == directions || s.moving) {
				columns = append(columns, n*s.small.width+c)
			}
		}
	}
	var shift float64
	if len(s.values) > 0 {
		shift = min(s.Shift, s.values[0])
	}
	return s.small.ritz(columns, needed, s.vectors, shift)
}
